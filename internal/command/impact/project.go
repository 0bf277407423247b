package impact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/compare"
	"github.com/sdkregen/sdkregen/internal/command/inventory"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/summarize"
)

// result is what was found out about one of the project's SDKs.
type result struct {
	pin pin
	// target is the version that was compared with, or "".
	target  string
	upgrade comparison
	// safe is nil where no search was made.
	safe *safeRelease
}

// runOnProject is the command without sides. One SDK's failure does not hide the others.
func runOnProject(ctx context.Context, env command.Env, dir string, opts Options) error {
	flags := command.Scope{Packages: opts.Packages}
	if opts.Compare.Config != "" {
		flags.Config, _ = filepath.Abs(env.Path(opts.Compare.Config))
	}
	tree, scope, err := flags.Open(ctx, env.In(dir))
	if err != nil {
		return err
	}
	found, failures := inventory.Take(ctx, env, tree, scope, false)
	sources, err := sourcesOf(ctx, env, tree.Top, found, opts.To)
	if err != nil || len(sources) == 0 {
		return errors.Join(failures, err)
	}
	code, err := openProgram(ctx, env, tree.Top, scope.Dir, found.Config)
	if err != nil {
		return err
	}
	defer code.close()

	var results []*result
	for _, from := range sources {
		r := &result{upgrade: comparison{source: from}}
		defer r.close()
		if err := r.examine(ctx, env, code, opts); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", r.pin.Package, err))
			if r.upgrade.report == nil {
				continue
			}
		}
		results = append(results, r)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if opts.Fix {
		if err := fixAll(ctx, env, code, results, opts); err != nil {
			return errors.Join(failures, err)
		}
	}
	var gate error
	for _, r := range results {
		if r.upgrade.report != nil {
			code.showPaths(r.upgrade.report)
			gate = cmp.Or(gate, command.CheckGate(r.upgrade.report, opts.Compare.FailOn))
		}
	}
	if !opts.DryRun && len(results) > 0 {
		failures = errors.Join(failures, writeResults(env, results, opts.Compare))
	}
	return errors.Join(failures, gate)
}

func sourcesOf(ctx context.Context, env command.Env, top string, found inventory.Inventory, to string) ([]source, error) {
	var sources []source
	names := map[string]bool{}
	for _, sdk := range found.Indexed {
		sources, names[sdk.Name] = append(sources, indexSource{sdk: sdk, client: found.Index}), true
	}
	if len(found.Generated) > 0 {
		local, err := command.NewLocalBot(ctx, env)
		if err != nil {
			return nil, err
		}
		for _, pkg := range found.Generated {
			sources, names[pkg.Name] = append(sources, &generatedSource{pkg: pkg, bot: local, ws: local.Workspace(top, pkg)}), true
		}
	}
	if to != "" && len(names) > 1 {
		return nil, fault.Input("a version was given, but there are %d SDKs", len(names)).
			Hint("name one with --package: %s", strings.Join(slices.Sorted(maps.Keys(names)), ", "))
	}
	return sources, nil
}

// examine leaves the report nil for an SDK that is up to date.
func (r *result) examine(ctx context.Context, env command.Env, code *program, opts Options) (err error) {
	sdk := r.upgrade.source
	if r.pin, err = sdk.pin(ctx); err != nil {
		return err
	}
	if opts.Current {
		installed, err := sdk.installed(ctx)
		if err != nil {
			return err
		}
		defer installed.Close()
		r.upgrade.report, err = installed.CheckProgram(ctx, code.options(sdk))
		return err
	}

	versions, err := sdk.candidates(ctx, strings.TrimSpace(opts.To))
	if err != nil || len(versions) == 0 {
		return err
	}
	r.target = versions[0]
	target, err := sdk.open(ctx, r.target)
	if err != nil {
		return err
	}
	current, err := sdk.open(ctx, r.pin.Current)
	if err != nil {
		target.Close()
		return err
	}
	r.upgrade.pair = compare.NewPair(env, opts.Compare, current, target)
	if opts.Fix {
		r.upgrade.pair.FetchSchemas(ctx)
	}
	if err := code.compare(ctx, &r.upgrade); err != nil || opts.Fix {
		return err
	}

	r.safe, err = highestSafe(versions, r.pin.Current, func(version string) (*summarize.Report, error) {
		if version == r.target {
			return r.upgrade.report, nil
		}
		release, err := sdk.open(ctx, version)
		if err != nil {
			return nil, err
		}
		defer release.Close()
		return compare.NewPair(env, opts.Compare, current, release).Compare(ctx, code.options(sdk))
	})
	return err
}

func (r *result) close() {
	if r.upgrade.pair != nil {
		r.upgrade.pair.Close()
	}
}

func fixAll(ctx context.Context, env command.Env, code *program, results []*result, opts Options) error {
	var upgrades []*comparison
	for _, r := range results {
		if r.upgrade.report != nil {
			upgrades = append(upgrades, &r.upgrade)
		}
	}
	mendedFor, err := code.fix(ctx, env, opts, upgrades)
	for _, r := range results {
		if slices.Contains(mendedFor, &r.upgrade) {
			env.Log.Warnf("the mended program needs %s %s, and the pin has not moved. %s", r.pin.Package, r.target, r.upgrade.source.howToMove(r.target))
		}
	}
	return err
}
