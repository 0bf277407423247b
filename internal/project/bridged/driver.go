package bridged

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

type driver struct {
	pkg project.Package
	pin pin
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
	if d.pin.isFork(d.pkg.Upstream.GitHub) {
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

	b := &build{pkg: d.pkg, pin: d.pin, ws: ws, files: root.FS(), move: move}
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

	// targets are the make targets that write the schema and the SDKs.
	targets []string
	// env is what every program gets, and toolEnv what mise adds to it.
	env, toolEnv []string
	usesMise     bool
	// commit is the release's, once a submodule has moved there.
	commit  string
	outcome project.Outcome
}

func (b *build) run(ctx context.Context) (err error) {
	if len(b.pkg.Commands.Generate) == 0 {
		if b.targets, err = b.generateTargets(); err != nil {
			return err
		}
	}
	if b.move.From != nil && b.move.To.Version.Major() > b.move.From.Major() {
		b.notice("This is a new major version of the upstream. The provider's own major version is unchanged: " +
			"whether to raise it before the next release is the maintainer's decision.")
	}
	movePin := b.moveModule
	if b.pin.submodule != "" {
		movePin = b.moveSubmodule
	}
	for _, step := range []func(context.Context) error{b.prepareTools, movePin, b.refreshTools, b.joinWorkspace, b.generate, b.collect} {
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

// explain adds to a program's failure what its output shows and the way to go on, unless err says so already.
func explain(err error) error {
	_, explained := fault.KindOf(err)
	program, failedProgram := errors.AsType[*proc.Error](err)
	if explained || !failedProgram {
		return err
	}
	return fault.Failed("%w%s", err, indented(factsIn(program.Tail))).
		Hint("mend the cause in a checkout, and run `sdkregen run --local` there; the mend need not be committed first")
}

// indented puts each item on a line of its own, below an error's first.
func indented(items []string) string {
	return strings.Join(slices.Insert(items, 0, ""), "\n    ")
}

// generateStep says how a person writes the schema and the SDKs.
func (b *build) generateStep() string {
	if len(b.targets) == 0 {
		return "commands.generate"
	}
	return "`make " + strings.Join(b.targets, " ") + "`"
}
