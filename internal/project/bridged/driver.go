package bridged

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

type driver struct {
	pkg project.Package
	pin pin
	// goMod is the provider's.
	goMod *modfile.File
	// statedVersion is the version that the config gives for a pin that is at no release.
	statedVersion string
}

// Schema returns the schema that the repository has committed.
func (d *driver) Schema(ctx context.Context, ws project.Workspace, release upstream.Release) (project.Schema, error) {
	if release.Version != nil {
		pinned, err := d.Pinned(ctx, ws.Catalog, d.pkg.Pin())
		if err != nil || !pinned.Equal(release.Version) {
			return project.Schema{}, cmp.Or(err, project.NeedsBuild(release))
		}
	}
	data, err := project.ReadSchema(ws.Files(), d.pkg.SchemaFile)
	if errors.Is(err, fs.ErrNotExist) {
		return project.Schema{}, fault.Input("%w", err).Hint("run make tfgen and commit the schema")
	}
	return project.Schema{Data: data, Options: regen.Options{Download: ws.Catalog.ReferencedSchema}}, err
}

// Upgrade moves the pin and runs the repository's own generator.
func (d *driver) Upgrade(ctx context.Context, ws project.Workspace, move project.Move) (_ project.Outcome, err error) {
	if move.Pin.Name == "" && d.pin.isFork(d.pkg.Upstream.GitHub) {
		return project.Outcome{}, d.forkError(move.To)
	}
	move.To, err = ws.Catalog.Tagged(ctx, move.Pin.Upstream, move.To)
	if err != nil {
		return project.Outcome{}, err
	}
	root, err := os.OpenRoot(ws.Root)
	if err != nil {
		return project.Outcome{}, err
	}
	defer root.Close()
	temp, err := os.MkdirTemp("", "sdkregen-index-")
	if err != nil {
		return project.Outcome{}, err
	}
	defer os.RemoveAll(temp)

	// A go.work of the developer's would keep go mod tidy from seeing what CI sees.
	b := &build{pkg: d.pkg, pin: d.pin, ws: ws, files: root.FS(), move: move, temp: temp, env: []string{"GOWORK=off"}}
	if d.goMod.Module != nil {
		b.basePath = d.goMod.Module.Mod.Path
	}
	if err := b.run(ctx); err != nil {
		return project.Outcome{}, explain(err)
	}
	return b.outcome, nil
}

// build is one move of the pin, with the repository's own generator, in one checkout.
type build struct {
	pkg   project.Package
	pin   pin
	ws    project.Workspace
	files fs.FS
	move  project.Move
	// temp is a folder outside the checkout, for git's spare index files.
	temp string
	// basePath is the provider's module path on the base branch. A person's commit may have changed it in the checkout.
	basePath string

	// targets are the make targets that write the schema and the SDKs.
	targets []string
	// makefile is its text with the files that it includes. recipes are the commands that the
	// targets run, or "" where they are unknown.
	makefile, recipes string
	// env is what every program gets, and toolEnv what mise adds to it.
	env, toolEnv []string
	usesMise     bool
	// commit is where a submodule must be after the build.
	commit  string
	outcome project.Outcome
}

func (b *build) run(ctx context.Context) error {
	movePin := b.moveModule
	if b.move.Pin.Name == project.BridgePin {
		movePin = b.moveBridge
	} else if b.pin.submodule != "" {
		movePin = b.moveSubmodule
	}
	for _, step := range []func(context.Context) error{
		b.readMakefile, b.prepareMise, movePin, b.raiseOwnMajor, b.refreshTools,
		b.joinWorkspace, b.tagHead, b.installPlugins, b.generateAndMend, b.collect,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// notice adds a sentence to the outcome. Each name goes into it as code.
func (b *build) notice(format string, names ...string) {
	var args []any
	for _, name := range names {
		args = append(args, summarize.MarkdownCode(name))
	}
	b.outcome.Notices = append(b.outcome.Notices, fmt.Sprintf(format, args...))
}

// generateStep says how a person writes the schema and the SDKs.
func (b *build) generateStep() string {
	if len(b.targets) == 0 {
		return "commands.generate"
	}
	return "`make " + strings.Join(b.targets, " ") + "`"
}
