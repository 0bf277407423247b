package project

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
)

// Driver reads and moves the pin of one package.
type Driver interface {
	// Pinned returns the upstream version in use, or nil when there is none yet. It runs nothing.
	Pinned(ctx context.Context, catalog *upstream.Catalog, pin Pin) (*semver.Version, error)
	// Schema returns a release's schema, or for the zero Release the one that the repository's
	// files ask for. It changes no file of the repository.
	Schema(ctx context.Context, ws Workspace, release upstream.Release) (Schema, error)
	// Upgrade moves the pin and writes the SDK. It undoes nothing, as a failed copy is thrown away.
	// After a *BuildError the copy is fit for a draft.
	// The caller runs Commands.Before and Commands.After around it; Commands.Generate is the driver's to run.
	Upgrade(ctx context.Context, ws Workspace, move Move) (Outcome, error)
}

// StagedDriver is a Driver whose upgrade starts with long work that changes no file, so that other work can go on beside it.
type StagedDriver interface {
	// Stage does that work, and returns the rest of Upgrade.
	Stage(ctx context.Context, ws Workspace, move Move) (finish func() (Outcome, error), err error)
}

// Workspace is the checkout that a driver works in, with what it may use.
type Workspace struct {
	// Root is the repository's top folder: for an upgrade, always a scratch copy.
	Root string
	// Tree stands in for Root where there is no checkout, and nothing is written.
	Tree    fs.FS
	Catalog *upstream.Catalog
	// Runner is set up with the package's Commands.Env and Commands.Timeout.
	Runner *proc.Runner
	// Getenv reads sdkregen's own environment, for settings such as PULUMI_HOME.
	Getenv func(name string) string
	Log    progress.Log
	// RemoteTags lists the repository's own tags, for a checkout that has none. It may be nil.
	RemoteTags func(context.Context) ([]string, error)
}

// Files returns the checkout's files, through no symlink that leaves it.
func (ws Workspace) Files() fs.FS {
	if ws.Root == "" {
		return ws.Tree
	}
	return textfile.Folder(ws.Root)
}

// RunScripts runs the scripts of a config key, such as commands.after, in dir, a slash path from the top.
func (ws Workspace) RunScripts(ctx context.Context, key string, scripts []string, dir string, env []string) error {
	for i, script := range scripts {
		step := key
		if len(scripts) > 1 {
			step = fmt.Sprintf("%s (%d of %d)", key, i+1, len(scripts))
		}
		if err := ws.Runner.Shell(ctx, step, filepath.Join(ws.Root, dir), script, env...); err != nil {
			return err
		}
	}
	return nil
}

// Schema is a provider's schema with the options that make this package's SDK from it.
type Schema struct {
	Data    []byte
	Options regen.Options
}

// ErrNoPin is a Driver's answer when it is asked for the pinned schema of a package with no pin.
var ErrNoPin = fault.Input("it has no pinned version").Hint("run `sdkregen run --local` first")

// NeedsBuild is a Driver's answer when only the repository's own build can make a release's schema.
func NeedsBuild(release upstream.Release) error {
	return fault.Input("only an upgrade builds the schema of %s", release.Version).Hint("run `sdkregen run --local --to %s`", release.Version)
}

// ReadSchema reads a schema of the repository. For a missing file the error matches fs.ErrNotExist.
func ReadSchema(repository fs.FS, name string) ([]byte, error) {
	return textfile.ReadBytes(repository, name, regen.MaxSchemaSize)
}

// Outcome is what an upgrade did.
type Outcome struct {
	// Generated are files to commit even where .gitignore covers them. Never build output.
	Generated []string
	// Schema is the new schema, where it is at hand.
	Schema []byte
	// Reproducible are uncommitted files of the old checkout that the repository's own build had made.
	Reproducible []string
	// OtherSDKs are the folders of other languages' SDKs, which get one line each in the summary.
	OtherSDKs []string
	// Notices are sentences of safe Markdown for the top of the pull request, or warnings with --local.
	Notices []string
	// Unfinished makes the pull request a draft. A notice says what is left to do.
	Unfinished bool
	// Mends are in the order in which they were made. The checkout has them all.
	Mends []Mend
	// OwnMajor is the provider's own new major version, or 0 where that stays.
	OwnMajor uint64
}
