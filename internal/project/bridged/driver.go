package bridged

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
)

type driver struct {
	pkg project.Package
	pin pin
	// statedVersion is the config's word on a pin that is at no release.
	statedVersion string
}

// Schema returns the schema that the repository has committed.
func (d *driver) Schema(_ context.Context, ws project.Workspace, _ upstream.Release) (project.Schema, error) {
	data, err := project.ReadSchema(ws.Files(), d.schemaFile())
	if errors.Is(err, fs.ErrNotExist) {
		return project.Schema{}, fault.Input("%w", err).Hint("run make tfgen and commit the schema")
	}
	return project.Schema{Data: data, Options: regen.Options{Download: ws.Catalog.ReferencedSchema}}, err
}

func (d *driver) schemaFile() string {
	return path.Join(d.pkg.Dir, config.UsualSchemaPath(d.pkg.Name))
}

// Upgrade moves the pin and runs the repository's own generator.
func (d *driver) Upgrade(ctx context.Context, ws project.Workspace, pinned *semver.Version, to upstream.Release) (project.Outcome, error) {
	if d.pin.isFork(d.pkg.Upstream.GitHub) {
		return project.Outcome{}, d.forkError(to)
	}
	to, err := ws.Catalog.Tagged(ctx, d.pkg.Upstream, to)
	if err != nil {
		return project.Outcome{}, err
	}
	root, err := os.OpenRoot(ws.Root)
	if err != nil {
		return project.Outcome{}, err
	}
	defer root.Close()

	u := &upgrade{driver: d, ws: ws, files: root.FS(), from: pinned, to: to}
	if err := u.run(ctx); err != nil {
		return project.Outcome{}, u.explain(err)
	}
	return u.outcome, nil
}

// upgrade is one move of the pin, in one checkout.
type upgrade struct {
	*driver
	ws    project.Workspace
	files fs.FS
	from  *semver.Version
	to    upstream.Release

	// targets are the make targets that write the schema and the SDKs.
	targets []string
	// env is what every program gets, and toolEnv what mise adds to it.
	env, toolEnv []string
	usesMise     bool
	// commit is the release's, once a submodule has moved there.
	commit  string
	outcome project.Outcome
}

func (u *upgrade) run(ctx context.Context) (err error) {
	if len(u.pkg.Commands.Generate) == 0 {
		if u.targets, err = u.generateTargets(); err != nil {
			return err
		}
	}
	if u.from != nil && u.to.Version.Major() > u.from.Major() {
		u.notice("This is a new major version of the upstream. The provider's own major version is unchanged: " +
			"whether to raise it before the next release is the maintainer's decision.")
	}
	move := u.moveModule
	if u.pin.submodule != "" {
		move = u.moveSubmodule
	}
	for _, step := range []func(context.Context) error{u.prepareTools, move, u.refreshTools, u.joinWorkspace, u.generate, u.collect} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// notice adds a sentence to the outcome. Each name goes into it as code.
func (u *upgrade) notice(format string, names ...string) {
	var args []any
	for _, name := range names {
		args = append(args, prbody.Code(name))
	}
	u.outcome.Notices = append(u.outcome.Notices, fmt.Sprintf(format, args...))
}

// explain says how to go on by hand after a program failed, unless err says so already.
func (u *upgrade) explain(err error) error {
	_, explained := fault.KindOf(err)
	if _, failedProgram := errors.AsType[*proc.Error](err); explained || !failedProgram {
		return err
	}
	return fault.Failed("%w", err).Hint("%s", u.byHand("mend the cause"))
}

// byHand is the way to finish the upgrade in a checkout, around the step that needs a person.
func (u *upgrade) byHand(step string) string {
	generate := "make " + strings.Join(u.targets, " ")
	if len(u.targets) == 0 {
		generate = strings.Join(u.pkg.Commands.Generate, " && ")
	}
	return fmt.Sprintf("in the checkout where `sdkregen run --local` stops, %s, run `go mod tidy` in each module, and finish with `%s`", step, generate)
}
