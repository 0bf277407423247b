// Package project is what the three kinds of repository have in common: a package with a pin
// to read and to move. Each kind lives in a folder below.
package project

import (
	"context"
	"io/fs"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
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
	// Inputs are the files and folders that the SDK is made from, the pin's file among them.
	Inputs []string
	// Upstream has the config's settings laid over what was detected. AllowMajor is never nil.
	Upstream config.Upstream
	Commands config.Commands
	// Reviewers and Assignees are what the repository's own files add to the config's.
	Reviewers, Assignees []string
	// RunsCode is whether an upgrade runs commands or provider plugins.
	RunsCode bool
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

// Driver reads and moves the pin of one package.
type Driver interface {
	// Pinned returns the upstream version in use, or nil when there is none yet. It runs nothing.
	Pinned(ctx context.Context, catalog *upstream.Catalog) (*semver.Version, error)
	// Schema returns the pinned release's schema. It changes no file of the repository.
	Schema(ctx context.Context, ws Workspace, pinned upstream.Release) (Schema, error)
	// Upgrade moves the pin and writes the SDK. The caller runs Commands.Before and
	// Commands.After around it; Commands.Generate is the driver's to run. pinned may be nil.
	Upgrade(ctx context.Context, ws Workspace, pinned *semver.Version, to upstream.Release) (Outcome, error)
}

// Workspace is the checkout that a driver works in, with what it may use.
type Workspace struct {
	// Root is the repository's top folder: a scratch clone, or the user's own with --local.
	Root    string
	Catalog *upstream.Catalog
	// Runner is set up with the package's Commands.Env and Commands.Timeout.
	Runner *proc.Runner
	// Getenv reads sdkregen's own environment, for settings such as PULUMI_HOME.
	Getenv func(name string) string
	Log    progress.Log
}

// Files returns the checkout's files, through no symlink that leaves it.
func (ws Workspace) Files() fs.FS { return textfile.Folder(ws.Root) }

// Schema is a provider's schema with the options that make this package's SDK from it.
type Schema struct {
	Data    []byte
	Options regen.Options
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
	// OtherSDKs are the folders of other languages' SDKs, which get one line each in the summary.
	OtherSDKs []string
	// Notices are sentences of safe Markdown for the top of the pull request, or warnings with --local.
	Notices []string
	// Unfinished makes the pull request a draft. A notice says what is left to do.
	Unfinished bool
}

// Search is what a kind needs to find its packages.
type Search struct {
	Tree Tree
	// Dir is the folder to search in and below, "." for the top.
	Dir    string
	Config config.Config
	Log    progress.Log
}
