package pydeps

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

var errNoSchema = errors.New("no schema was found")

// Schemas gets the schemas of releases from their providers' GitHub repositories. A wheel has no
// schema, and only a schema shows which inputs force a replacement.
type Schemas struct {
	Index   *pypi.Client
	Catalog *upstream.Catalog
	// WebURL is any address on the run's own GitHub, whose repositories count beside those of github.com.
	WebURL string
}

// Of returns a release's schema. describedBy is an opened release of the same package, whose
// metadata names the repository. An error's first line is safe to publish.
func (s Schemas) Of(ctx context.Context, release pypi.Release, describedBy fs.FS) ([]byte, error) {
	repository := s.repositoryIn(pypi.ReadMetadata(describedBy))
	if repository == "" {
		return nil, errors.New("the package's metadata leads to no GitHub repository")
	}
	plugin := strings.TrimPrefix(release.Name, "pulumi-")
	if recorded, _ := project.ReadPluginFile(describedBy, "."); recorded != nil && config.CheckName(recorded.Plugin) == nil {
		plugin = recorded.Plugin
	}
	schema, err := s.Index.Derived(release, "schema", func() ([]byte, error) { return s.download(ctx, repository, plugin, release.Version) })
	switch {
	case errors.Is(err, errNoSchema):
		return nil, fmt.Errorf("%s has no schema for %s in the usual places", repository, release.Version)
	case err != nil:
		return nil, fmt.Errorf("the schema of %s could not be downloaded from %s\n%w", release.Version, repository, err)
	}
	return schema, nil
}

// repositoryIn returns the first OWNER/NAME among a package's addresses, or "".
func (s Schemas) repositoryIn(metadata *pypi.Metadata) string {
	if metadata == nil {
		return ""
	}
	hosts := []string{"github.com", "www.github.com"}
	if own, err := url.Parse(s.WebURL); err == nil {
		hosts = append(hosts, own.Host)
	}
	for _, text := range metadata.URLs {
		address, err := url.Parse(text)
		if err != nil || address.Host == "" || !slices.Contains(hosts, strings.ToLower(address.Host)) {
			continue
		}
		parts := strings.Split(strings.Trim(address.Path, "/"), "/")
		if repository, err := ghclient.ParseRepo(strings.Join(parts[:min(2, len(parts))], "/")); err == nil && parts[0] != "sponsors" {
			return repository.String()
		}
	}
	return ""
}

// download guesses the tag, because listing a large provider's releases takes ten requests.
func (s Schemas) download(ctx context.Context, repository, plugin, version string) ([]byte, error) {
	parsed, err := semver.NewVersion(version)
	if err != nil {
		return nil, errNoSchema
	}
	for _, tag := range []string{"v" + parsed.String(), parsed.String()} {
		for _, file := range []string{config.UsualSchemaPath(plugin), "schema.json", "schema.yaml"} {
			schema, err := s.Catalog.Schema(ctx, config.Upstream{GitHub: repository}, config.Schema{Path: file}, upstream.Release{Version: parsed, Tag: tag})
			if kind, _ := fault.KindOf(err); kind != fault.BadInput {
				return schema, err
			}
		}
	}
	return nil, errNoSchema
}
