package scaffold

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/detect"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// configFromFlags builds the config that the flags stand for, with the package that it is about.
func (r setupRequest) configFromFlags(ctx context.Context) (config.Config, []project.Package, error) {
	settings, err := config.Config{}.With(r.Dir, r.Settings)
	if err != nil {
		return settings, nil, err
	}
	if len(settings.Packages) == 0 {
		settings.Packages = []config.Package{{}}
	}
	entry := &settings.Packages[0]
	if r.Version != "" {
		version, err := config.ParseVersion(r.Version)
		if err != nil {
			return settings, nil, fault.Input("--version: %w", err)
		}
		entry.Version = version.String()
	}
	packages, err := detect.Packages(r.search(settings))
	if errors.Is(err, detect.ErrNoPackage) {
		return settings, nil, whatIsMissing(*entry)
	} else if err != nil {
		return settings, nil, err
	}
	if entry.Name == "" && len(packages) > 1 {
		return settings, nil, fault.Input("there are %d packages, and the flags do not say which they are for", len(packages)).
			Hint("add --name, such as --name %s", packages[0].Name)
	}
	entry.Name = cmp.Or(entry.Name, packages[0].Name)
	for _, pkg := range packages {
		// With no version in the config yet, this is the one that the SDK records.
		if entry.Version == "" && pkg.PinnedInConfig && pkg.Name == entry.Name {
			pinned, err := pkg.Pinned(ctx, nil)
			if err != nil {
				return settings, nil, err
			}
			if pinned != nil {
				entry.Version = pinned.String()
			} else if exists(r.Tree, pkg.SDK) {
				r.Log.Warnf("%s does not say which version it is, so the first pull request brings the highest; pass --version to pin it", pkg.SDK)
			}
		}
	}
	return settings, packages, nil
}

// whatIsMissing is the error for a repository in which nothing was detected or defined.
func whatIsMissing(entry config.Package) error {
	if upstream := entry.Upstream.GitHub; upstream != "" {
		if provider, ok := strings.CutPrefix(path.Base(upstream), "terraform-provider-"); ok {
			return fault.Input("%s is a Terraform provider, which has no Pulumi schema", upstream).
				Hint("pass --registry %s/%s in place of --upstream", path.Dir(upstream), provider)
		}
		return fault.Input("cannot tell where %s keeps its schema", upstream).
			Hint("add --schema-path, --schema-asset or --schema-url; the usual place is --schema-path %s",
				config.UsualSchemaPath(strings.TrimPrefix(path.Base(upstream), "pulumi-")))
	}
	return fault.Input("found no bridged or native provider, no Pulumi project in Python or with packages, and no %s, so the upstream has to be named", config.FileName).
		Hint("for a Pulumi provider, pass --upstream OWNER/NAME --schema-path PATH; for a Terraform provider, --registry NAMESPACE/TYPE")
}

// renderConfig writes the keys that the flags can set.
func renderConfig(entry config.Package) string {
	line := func(key, value string) string {
		if value == "" {
			return ""
		}
		return key + ": " + quote(value) + "\n"
	}
	section := func(key, lines string) string {
		if lines == "" {
			return ""
		}
		return key + ":\n" + lines
	}
	upstream, schema := entry.Upstream, entry.Schema
	if upstream.GitHubHost != "" {
		upstream.GitHub = "https://" + upstream.GitHubHost + "/" + upstream.GitHub
	}
	return "packages:\n" + line("  - name", entry.Name) + line("    version", entry.Version) +
		section("    upstream", line("      github", upstream.GitHub)+line("      registry", upstream.Registry)+line("      tag-prefix", upstream.TagPrefix)) +
		section("    schema", line("      path", schema.Path)+line("      asset", schema.Asset)+line("      url", schema.URL)) +
		line("    sdk", entry.SDK)
}
