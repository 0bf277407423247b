package impact

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/command/compare"
	"github.com/sdkregen/sdkregen/internal/command/inventory"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/upgrade"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
	"github.com/sdkregen/sdkregen/regen"
)

// source is an SDK that the project uses, with the place that its releases come from.
type source interface {
	// pin says which version the project has, and where.
	pin(ctx context.Context) (pin, error)
	// candidates returns the versions to consider, highest first: to, or for "" the latest, and then
	// those between it and the pin. It is empty where there is nothing to move to.
	candidates(ctx context.Context, to string) ([]string, error)
	// open returns a release that pin or candidates has named.
	open(ctx context.Context, version string) (*compare.Side, error)
	// installed returns the SDK that the program imports today.
	installed(ctx context.Context) (*compare.Side, error)
	// users narrows a tree to the code that runs with this SDK.
	users(tree fs.FS) fs.FS
	// mayMend tells which files of a tree no project with another copy of this SDK may import.
	mayMend(tree fs.FS) func(name string) bool
	// howToMove is a sentence on moving the pin to a version.
	howToMove(version string) string
}

// pin is the version of an SDK that the project has now.
type pin struct {
	Package string `json:"package"`
	// Place is the file that states the version, or a generated SDK's folder.
	Place   string `json:"place"`
	Current string `json:"current"`
	// FromRange is set where the project gives only a range, in which Current is the highest release.
	FromRange bool `json:"from_range,omitempty"`
}

// indexSource is an SDK from a package index.
type indexSource struct {
	sdk    pydeps.SDK
	client *pypi.Client
}

func (s indexSource) pin(context.Context) (pin, error) {
	return pin{Package: inventory.ID(s.sdk), Place: s.sdk.File, Current: s.sdk.Current.Version, FromRange: s.sdk.FromRange}, nil
}

func (s indexSource) candidates(_ context.Context, to string) ([]string, error) {
	target := s.sdk.Latest
	if to != "" {
		var err error
		if target, err = s.sdk.Releases.Find(to); err != nil {
			return nil, err
		}
	}
	if target.Version == s.sdk.Current.Version {
		return nil, nil
	}
	versions := []string{target.Version}
	for _, release := range s.sdk.Newer() {
		if pypi.Compare(release.Version, target.Version) < 0 {
			versions = append(versions, release.Version)
		}
	}
	return versions, nil
}

func (s indexSource) open(ctx context.Context, version string) (*compare.Side, error) {
	if version == s.sdk.Current.Version {
		return s.installed(ctx)
	}
	release, err := s.sdk.Releases.Find(version)
	if err != nil {
		return nil, err
	}
	return compare.OpenRelease(ctx, s.client, release)
}

func (s indexSource) installed(ctx context.Context) (*compare.Side, error) {
	return compare.OpenRelease(ctx, s.client, s.sdk.Current)
}

func (s indexSource) users(tree fs.FS) fs.FS { return s.sdk.Program(tree) }

func (s indexSource) mayMend(tree fs.FS) func(string) bool {
	reader := pydeps.NewReader(tree)
	isElsewhereToo := slices.ContainsFunc(pydeps.Projects(tree, "."), func(other pydeps.Project) bool {
		declared, _ := reader.Declared(other.Dir)
		return other.Home != s.sdk.Dir && declared != nil &&
			slices.ContainsFunc(declared.Dependencies, func(d pydeps.Dependency) bool { return d.Name == s.sdk.Name })
	})
	return func(name string) bool { return !isElsewhereToo || reader.Home(path.Dir(name)) == s.sdk.Dir }
}

func (s indexSource) howToMove(version string) string {
	return fmt.Sprintf("Move %s to %s in %s.", s.sdk.Name, version, s.sdk.File)
}

// generatedSource is an SDK that the repository generates. Both sides of an upgrade are generated
// in memory, so that hand-written modules, which an upgrade keeps, do not seem to go.
type generatedSource struct {
	pkg project.Package
	bot *bot.Bot
	ws  project.Workspace
	// pinned is set by pin, and releases by candidates.
	pinned   *semver.Version
	releases map[string]upstream.Release
}

func (s *generatedSource) pin(ctx context.Context) (_ pin, err error) {
	s.pinned, err = s.pkg.Pinned(ctx, s.bot.Catalog)
	if err == nil && s.pinned == nil {
		err = project.ErrNoPin
	}
	return pin{Package: s.pkg.ID(), Place: s.pkg.SDK, Current: project.VersionText(s.pinned)}, err
}

func (s *generatedSource) candidates(ctx context.Context, to string) ([]string, error) {
	status, err := s.bot.Status(ctx, s.pkg, s.pkg.Pin())
	if err != nil {
		return nil, err
	}
	releases := status.Newer
	if to != "" {
		target, err := s.bot.Catalog.Resolve(ctx, s.pkg.Upstream, to)
		if err != nil || target.Version.Equal(s.pinned) {
			return nil, err
		}
		below := slices.DeleteFunc(releases, func(r upstream.Release) bool { return upstream.CompareVersions(r.Version, target.Version) >= 0 })
		releases = append([]upstream.Release{target}, below...)
	}
	var versions []string
	s.releases = map[string]upstream.Release{}
	for _, release := range releases {
		versions, s.releases[release.Version.String()] = append(versions, release.Version.String()), release
	}
	return versions, nil
}

func (s *generatedSource) open(ctx context.Context, version string) (*compare.Side, error) {
	// The pinned version is not among the releases, and the zero Release stands for it.
	schema, err := s.pkg.Driver.Schema(ctx, s.ws, s.releases[version])
	if err != nil {
		return nil, err
	}
	return compare.Generate(ctx, s.ws.Log, s.pkg.Name, version, schema)
}

func (s *generatedSource) installed(ctx context.Context) (*compare.Side, error) {
	if !upgrade.HasSDK(s.ws.Files(), s.pkg) {
		return s.open(ctx, s.pinned.String())
	}
	return compare.OpenFolder(filepath.Join(s.ws.Root, s.pkg.SDK), s.pinned.String())
}

func (s *generatedSource) users(tree fs.FS) fs.FS {
	if files := upgrade.ProgramOf(tree, s.pkg).Files; files != nil {
		return files
	}
	return regen.Files{}.FS()
}

func (s *generatedSource) mayMend(tree fs.FS) func(string) bool {
	return upgrade.ProgramOf(tree, s.pkg).MayMend
}

func (s *generatedSource) howToMove(version string) string {
	return fmt.Sprintf("Run `sdkregen run --local --package %s --to %s`.", s.pkg.ID(), version)
}
