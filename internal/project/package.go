// Package project is what the kinds of repository have in common: a package with a pin
// to read and to move. Each kind lives in a folder below.
package project

import (
	"context"
	"io/fs"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// Tree is a repository's files from its top folder: a working tree, a commit, or a commit read
// through GitHub's API. Listing is cheap, but each file read may cost a request.
type Tree interface {
	fs.FS
	// Submodule returns the commit that the submodule at path is pinned to, or "" for none.
	Submodule(path string) (string, error)
}

// Kind is the kind of repository that a package was found in.
type Kind string

// The kinds.
const (
	KindSchema  Kind = "schema"
	KindBridged Kind = "bridged"
	KindPulumi  Kind = "pulumi-project"
)

// Package is one SDK that the bot keeps current. Paths are slash paths from the repository's top.
type Package struct {
	Name string
	Kind Kind
	// Dir is the project's folder, "." for the top.
	Dir string
	// SDK is the Python SDK's folder.
	SDK string
	// SchemaFile is where the repository commits the pinned schema, or "".
	SchemaFile string
	// Declared is the exact version that the repository's files name, or nil. The SDK may lag behind it.
	Declared *semver.Version
	// Inputs are the files and folders that the SDK is made from, the pin's file among them.
	Inputs []string
	// Upstream has the config's settings laid over what was detected. AllowMajor is never nil.
	Upstream config.Upstream
	// OtherPins are the versions besides the provider's that the config asks to keep current.
	OtherPins []Pin
	// Source says where the plugin and the provider are downloaded from, without their versions.
	// It is only for comparing, and "" where an upgrade downloads no program.
	Source   string
	Commands config.Commands
	// Reviewers and Assignees are what the repository's own files add to the config's.
	Reviewers, Assignees []string
	// RunsCode is whether an upgrade runs commands or provider plugins.
	RunsCode bool
	// RunsCommands is whether it runs the repository's own commands, and not a plugin alone.
	RunsCommands bool
	// Programs must be installed to build the provider. Only a package that builds one has any.
	Programs []string
	// PinnedInConfig is whether the config's version is the pin. Reading it then needs no catalog.
	PinnedInConfig bool
	// NeedsNoTag is whether the version alone names a release, as it does a plugin.
	NeedsNoTag bool
	// Embedded is whether the embedded generator writes the SDK.
	Embedded bool
	Driver   Driver
}

// ID is the package's name for --package: NAME, or PATH:NAME in a subfolder.
func (p Package) ID() string {
	if p.Dir == "." {
		return p.Name
	}
	return p.Dir + ":" + p.Name
}

// Pin returns the pin of the provider's own version.
func (p Package) Pin() Pin { return Pin{Upstream: p.Upstream} }

// Pins returns every pin that is kept current, the provider's first.
func (p Package) Pins() []Pin { return append([]Pin{p.Pin()}, p.OtherPins...) }

// PinNamed returns one of Pins.
func (p Package) PinNamed(name string) (Pin, bool) {
	for _, pin := range p.Pins() {
		if pin.Name == name {
			return pin, true
		}
	}
	return Pin{}, false
}

// Pinned returns the provider's version in use, or nil when there is none yet.
func (p Package) Pinned(ctx context.Context, catalog *upstream.Catalog) (*semver.Version, error) {
	return p.Driver.Pinned(ctx, catalog, p.Pin())
}

// Runner starts the package's programs, with the part of environ that they may see.
func (p Package) Runner(environ []string, log progress.Log) *proc.Runner {
	return proc.NewRunner(proc.Options{Environ: environ, Allow: p.Commands.Env, Timeout: p.Commands.Timeout, Log: log})
}
