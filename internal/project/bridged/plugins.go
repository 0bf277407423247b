package bridged

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/upstream/plugin"
)

var (
	pluginInstall = regexp.MustCompile(`\bplugin install (resource|converter) ([\w-]+) v?(\d+\.\d+\.\d+[\w.+-]*)([^\n;&|]*)`)
	serverFlag    = regexp.MustCompile(`--server[ =]["']?([^\s"']+)`)
	ownPulumiHome = regexp.MustCompile(`(?m)^[^#\n]*\bPULUMI_HOME\s*:?=.*/\.pulumi\b`)
)

// pluginsIn returns the plugins that shell commands install at an exact version.
func pluginsIn(commands string) (specs []plugin.Spec) {
	for _, match := range pluginInstall.FindAllStringSubmatch(commands, -1) {
		version, err := semver.StrictNewVersion(match[3])
		if err != nil {
			continue
		}
		spec := plugin.Spec{Kind: match[1], Name: match[2], Version: version}
		if server := serverFlag.FindStringSubmatch(match[4]); server != nil {
			spec.Server = server[1]
		}
		specs = append(specs, spec)
	}
	return specs
}

// installPlugins fetches the plugins that make is about to install, which Pulumi then skips. make has
// no token, and a runner shares GitHub's anonymous rate limit with others.
func (b *build) installPlugins(ctx context.Context) error {
	cache := plugin.Cache{Getenv: b.pulumiSetting, Log: b.ws.Log, OpenAsset: plugin.AssetsOf(b.ws.Catalog)}
	for _, spec := range pluginsIn(b.recipes) {
		if _, err := cache.Install(ctx, spec); err != nil && ctx.Err() == nil {
			b.ws.Log.Warnf("leaving the plugin %s to the Makefile: %v", spec, err)
		}
	}
	return ctx.Err()
}

// pulumiSetting returns a variable as Pulumi will see it when make runs it.
func (b *build) pulumiSetting(name string) string {
	if name == "PULUMI_HOME" && ownPulumiHome.MatchString(b.makefile) {
		return filepath.Join(b.ws.Root, b.pkg.Dir, ".pulumi")
	}
	for _, entry := range slices.Backward(b.toolEnv) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return b.ws.Getenv(name)
}
