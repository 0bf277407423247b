// Package bot is one pass over a repository: detect, obtain the schema, generate, compare and plan.
// It writes nothing to GitHub; pullreq publishes the plan.
package bot

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/detect"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// Bot holds what passes share. It is safe for concurrent passes.
type Bot struct {
	Catalog *upstream.Catalog
	Log     progress.Log
	// Environ and Getenv are sdkregen's own environment.
	Environ []string
	Getenv  func(name string) string
	// RefuseCode leaves out every upgrade that would run a repository's commands or a plugin.
	RefuseCode bool
	// CheckPackage, if set, can fail a package of a pass before anything is asked about it.
	CheckPackage func(project.Package, config.Config) error
}

// Scope is the part of a repository to work on.
type Scope struct {
	// Dir is the project's folder and ConfigPath a config file, both from the repository's top.
	Dir, ConfigPath string
	// Settings are laid over the config file.
	Settings map[string]string
	// Packages are names for --package, each perhaps with @PIN. None means all.
	Packages []string
	// To is a version to move to, whatever the config accepts.
	To string
}

// Config reads the scope's config from a tree.
func (s Scope) Config(tree project.Tree) (config.Config, error) {
	loaded, err := config.Load(tree, s.Dir, s.ConfigPath)
	if err != nil {
		return config.Config{}, err
	}
	return loaded.With(s.Dir, s.Settings)
}

// packages returns those in scope, of all that find detects. Beside an error it returns those that are not broken.
func (b *Bot) packages(find func(project.Search) ([]project.Package, error), tree project.Tree, scope Scope, settings config.Config) ([]project.Package, error) {
	found, searchErr := find(project.Search{Tree: tree, Dir: scope.Dir, Config: settings, Log: b.Log})
	if len(scope.Packages) > 0 {
		chosen, err := detect.Select(found, scope.PackageIDs()...)
		if err != nil {
			return nil, errors.Join(searchErr, err)
		}
		found, searchErr = chosen, nil // what is broken was not asked for
	}
	if scope.To != "" && len(found) > 1 {
		return nil, fault.Input("a version was given, but there are %d packages", len(found)).
			Hint("name one with --package (the input package), such as %s", found[0].ID())
	}
	return found, searchErr
}

// candidates are the releases that a package could move to. The lists have the highest version first.
type candidates struct {
	pinned    *semver.Version
	published []upstream.Release
	eligible  []upstream.Release
	// heldBack are releases of a new major version, which the package does not allow.
	heldBack []upstream.Release
}

func (b *Bot) candidates(ctx context.Context, pkg project.Package, pin project.Pin) (found candidates, err error) {
	if found.pinned, err = pkg.Driver.Pinned(ctx, b.Catalog, pin); err != nil {
		return found, err
	}
	source, err := b.Catalog.Source(pin.Upstream)
	if err != nil {
		return found, err
	}
	if found.published, err = source.Releases(ctx); err != nil {
		return found, err
	}
	found.eligible, err = upstream.Eligible(ctx, source, found.published, pin.Upstream, found.pinned, time.Now())
	for !*pin.Upstream.AllowMajor && found.pinned != nil && len(found.eligible) > 0 && found.eligible[0].Version.Major() > found.pinned.Major() {
		found.heldBack, found.eligible = append(found.heldBack, found.eligible[0]), found.eligible[1:]
	}
	return found, err
}

func (b *Bot) mentionHeldBack(pkg project.Package, pin project.Pin, found candidates) {
	if len(found.heldBack) > 0 && pin.Name != "" {
		b.Log.Warnf("%s: %s is a new major version, which is only reported", pinID(pkg, pin), found.heldBack[0].Version)
	} else if len(found.heldBack) > 0 {
		b.Log.Warnf("%s: %s is a new major version, which is only reported; set allow-major, or pass --to %[2]s", pkg.ID(), found.heldBack[0].Version)
	}
}

// Workspace returns what the driver of pkg works with, in the checkout at root.
func (b *Bot) Workspace(root string, pkg project.Package) project.Workspace {
	return project.Workspace{Root: root, Catalog: b.Catalog, Runner: pkg.Runner(b.Environ, b.Log), Getenv: b.Getenv, Log: b.Log}
}

func upstreamName(pin project.Pin) string { return cmp.Or(pin.Upstream.Registry, pin.Upstream.GitHub) }
