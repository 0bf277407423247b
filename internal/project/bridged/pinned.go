package bridged

import (
	"context"
	"errors"
	"slices"

	"github.com/Masterminds/semver/v3"
	"golang.org/x/mod/module"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// Pinned returns the release that a pin stands for.
func (d *driver) Pinned(ctx context.Context, catalog *upstream.Catalog, asked project.Pin) (*semver.Version, error) {
	pin := d.pin
	switch {
	case asked.Name == project.BridgePin:
		return pinnedBridge(d.goMod)
	case pin.submodule != "":
		return d.versionOfCommit(ctx, catalog, pin.commit, module.Version{})
	case pin.isFork(d.pkg.Upstream.GitHub):
		return d.versionOfFork(ctx, catalog)
	case pin.replacement.Version != "":
		return d.versionOfModule(ctx, catalog, pin.replacement)
	default:
		return d.versionOfModule(ctx, catalog, pin.required)
	}
}

func (d *driver) versionOfModule(ctx context.Context, catalog *upstream.Catalog, mod module.Version) (*semver.Version, error) {
	if commit, err := module.PseudoVersionRev(mod.Version); err == nil {
		return d.versionOfCommit(ctx, catalog, commit, mod)
	}
	return parseModuleVersion(mod.Version)
}

// versionOfCommit maps a commit back to its tag. pseudo is the pseudo-version that it came from, if any.
func (d *driver) versionOfCommit(ctx context.Context, catalog *upstream.Catalog, commit string, pseudo module.Version) (*semver.Version, error) {
	release, untagged := catalog.TagOfCommit(ctx, d.pkg.Upstream, commit)
	if !errors.Is(untagged, upstream.ErrUntagged) {
		return release.Version, untagged
	}
	if d.statedVersion != "" {
		return config.ParseVersion(d.statedVersion)
	}
	if base, err := d.releaseBefore(ctx, catalog, pseudo); base != nil || err != nil {
		return base, err
	}
	return nil, fault.Input("cannot tell which release the provider is built on: %w", untagged).
		Hint("pin a released commit, or give the last release before it as version in the entry for %s in %s", d.pkg.Name, config.FileName)
}

// releaseBefore returns the release that a pseudo-version counts from, or nil where that may
// mislead: under a module path without its major version, Go sees no tag above v1.
func (d *driver) releaseBefore(ctx context.Context, catalog *upstream.Catalog, pseudo module.Version) (*semver.Version, error) {
	tag, _ := module.PseudoVersionBase(pseudo.Version)
	if tag == "" {
		return nil, nil
	}
	base, err := parseModuleVersion(tag)
	if err != nil || base.Major() > 1 {
		return base, err
	}
	releases, err := catalog.Releases(ctx, d.pkg.Upstream)
	if err != nil || slices.ContainsFunc(releases, func(r upstream.Release) bool { return r.Version.Major() > 1 }) {
		return nil, err
	}
	return base, nil
}

// parseModuleVersion drops +incompatible, which is Go's and not part of the release's name.
func parseModuleVersion(text string) (*semver.Version, error) {
	version, err := config.ParseVersion(text)
	if err != nil {
		return nil, err
	}
	return semver.New(version.Major(), version.Minor(), version.Patch(), version.Prerelease(), ""), nil
}
