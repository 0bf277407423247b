// Package impact is the command that says which lines of a program an upgrade breaks, and mends them.
package impact

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/compare"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/regen/safewrite"
	"github.com/sdkregen/sdkregen/summarize"
)

// Options are the command's flags.
type Options struct {
	Compare     compare.Options
	Fix, DryRun bool
	// Packages, To and Current are for the project's own SDKs, where no sides are given.
	Packages []string
	To       string
	Current  bool
}

// comparison is one SDK's upgrade, held against the program.
type comparison struct {
	// pair and report are nil for an SDK that is up to date.
	pair   *compare.Pair
	report *summarize.Report
	// isMended is whether --fix found lines to edit for it.
	isMended bool

	// The other fields are for the project's own SDKs. Without a source, all of the program counts.
	source source
	pin    pin
	// target is the version that was compared with, or "".
	target string
	// safe is nil where no search was made.
	safe *safeRelease
}

// Run takes the arguments [OLD NEW] [DIR].
func Run(ctx context.Context, env command.Env, args []string, opts Options) error {
	sides, dir := args, "."
	if len(args)%2 == 1 {
		sides, dir = args[:len(args)-1], args[len(args)-1]
	}
	if info, err := os.Stat(env.Path(dir)); err != nil || !info.IsDir() {
		return fault.Input("%s is not a folder", dir).Hint("write `impact OLD NEW [DIR]` or `impact [DIR]`, where DIR holds the program")
	}
	if err := errors.Join(opts.check(len(sides) > 0), compare.CheckOutput(env, opts.Compare.Output)); err != nil {
		return err
	}
	if opts.Fix && !opts.DryRun {
		finished, err := safewrite.Finish(ctx, env.Path(dir))
		if err != nil {
			return err
		}
		if finished > 0 {
			env.Log.Warnf("an earlier run stopped half-way, and the rest of its changes are now written")
		}
	}
	if len(sides) == 0 {
		return runOnProject(ctx, env, dir, opts)
	}
	return runOnSides(ctx, env, sides[0], sides[1], dir, opts)
}

// check refuses flags that would have no effect.
func (opts Options) check(hasSides bool) error {
	c := opts.Compare
	switch {
	case opts.DryRun && !opts.Fix:
		return fault.Input("--dry-run needs --fix").Hint("without --fix, impact writes nothing anyway")
	case hasSides && (opts.Current || opts.To != "" || len(opts.Packages) > 0):
		return fault.Input("--current, --package and --to are about the project's own SDKs").Hint("leave out OLD and NEW, or those flags")
	case !hasSides && (c.OldVersion != "" || c.NewVersion != "" || len(c.References) > 0):
		return fault.Input("--old-version, --new-version and --ref describe OLD and NEW").Hint("give both sides, or use --to VERSION")
	case !hasSides && !slices.Contains([]string{"text", "markdown", "json"}, c.Format):
		return fault.Input("--format %s shows one pair of SDKs", c.Format).Hint("give the sides, as in `impact pulumi-tls==4.11.4 pulumi-tls==5.0.0`")
	}
	return nil
}

func runOnSides(ctx context.Context, env command.Env, oldName, newName, dir string, opts Options) error {
	settings, err := nearestConfig(env, dir, opts.Compare.Config)
	if err != nil {
		return err
	}
	opts.Compare.Project = dir
	pair, err := compare.Open(ctx, env, oldName, newName, opts.Compare)
	if err != nil {
		return err
	}
	defer pair.Close()
	code, err := openProgram(ctx, env, env.Path(dir), ".", settings)
	if err != nil {
		return err
	}
	defer code.close()
	code.leaveOut(pair.Folders())

	if opts.Fix {
		pair.FetchSchemas(ctx)
	}
	upgrade := &comparison{pair: pair}
	if err := code.compare(ctx, upgrade); err != nil {
		return err
	}
	if opts.Fix {
		if err := code.fix(ctx, env, opts, []*comparison{upgrade}); err != nil {
			return err
		}
	}
	if !opts.DryRun {
		if err := pair.Write(upgrade.report); err != nil {
			return err
		}
	}
	return command.CheckGate(upgrade.report, opts.Compare.FailOn)
}

// nearestConfig prefers the program's config to that of the current folder.
func nearestConfig(env command.Env, dir, named string) (config.Config, error) {
	if named == "" {
		settings, err := compare.NearestConfig(env.In(dir), "")
		if err != nil || settings.Path != "" {
			return settings, err
		}
	}
	return compare.NearestConfig(env, named)
}
