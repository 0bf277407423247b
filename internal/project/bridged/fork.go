package bridged

import (
	"context"
	"path"
	"strings"

	"github.com/Masterminds/semver/v3"
	"golang.org/x/mod/module"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// isFork reports whether the provider is built from other code than that of the upstream's repository.
func (p pin) isFork(upstream string) bool {
	if p.submodule != "" || p.replacement.Path == "" || p.replacement.Path == p.required.Path {
		return false
	}
	repository, _, _ := config.ParseGitHub(p.replacement.Path)
	return p.replacement.Version == "" || !strings.EqualFold(repository, upstream)
}

// versionOfFork is a best guess, since nothing records which release a fork started from.
func (d *driver) versionOfFork(ctx context.Context, catalog *upstream.Catalog) (*semver.Version, error) {
	if d.statedVersion != "" {
		return config.ParseVersion(d.statedVersion)
	}
	fork := d.pin.replacement.Version
	if tag, err := semver.NewVersion(fork); err == nil && !module.IsPseudoVersion(fork) {
		return semver.New(tag.Major(), tag.Minor(), tag.Patch(), "", ""), nil
	}
	// Go ignores the version of a requirement that is replaced, so it is often years old.
	if committed, err := module.PseudoVersionTime(fork); err == nil {
		releases, err := catalog.Releases(ctx, d.pkg.Upstream)
		if err != nil {
			return nil, err
		}
		for _, release := range releases {
			if !release.IsPrerelease() && !release.Published.IsZero() && release.Published.Before(committed) {
				return release.Version, nil
			}
		}
	}
	return d.versionOfModule(ctx, catalog, d.pin.required)
}

func (d *driver) forkNeedsAPerson() string {
	return path.Join(d.pkg.Dir, "provider", "go.mod") + " replaces the upstream with a fork, " +
		strings.TrimSpace(d.pin.replacement.Path+" "+d.pin.replacement.Version) + ", so a person has to upgrade it"
}

func (d *driver) forkError(to upstream.Release) error {
	return fault.Failed("%s", d.forkNeedsAPerson()).
		Hint("bring the fork up to %s, move the replace and the require, and regenerate the SDKs. If it is there already, "+
			"say so with version in %s; if that repository is the upstream itself, name it with upstream.github", to.Version, config.FileName)
}
