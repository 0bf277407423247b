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

	var results []*comparison
	for _, from := range sources {
		c := &comparison{source: from}
		defer c.close()
		if err := c.examine(ctx, env, code, opts); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", c.pin.Package, err))
			if c.report == nil {
				continue
			}
		}
		results = append(results, c)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if opts.Fix {
		if err := code.fix(ctx, env, opts, results); err != nil {
			return errors.Join(failures, err)
		}
	}
	var gate error
	for _, c := range results {
		if c.isMended {
			env.Log.Warnf("the mended program needs %s %s, and the pin has not moved. %s", c.pin.Package, c.target, c.source.howToMove(c.target))
		}
		if c.report != nil {
			code.showPaths(c.report)
			gate = cmp.Or(gate, command.CheckGate(c.report, opts.Compare.FailOn))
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
func (c *comparison) examine(ctx context.Context, env command.Env, code *program, opts Options) (err error) {
	if c.pin, err = c.source.pin(ctx); err != nil {
		return err
	}
	if opts.Current {
		installed, err := c.source.installed(ctx)
		if err != nil {
			return err
		}
		defer installed.Close()
		c.report, err = installed.CheckProgram(ctx, code.options(c.source))
		return err
	}

	versions, err := c.source.candidates(ctx, strings.TrimSpace(opts.To))
	if err != nil || len(versions) == 0 {
		return err
	}
	c.target = versions[0]
	target, err := c.source.open(ctx, c.target)
	if err != nil {
		return err
	}
	current, err := c.source.open(ctx, c.pin.Current)
	if err != nil {
		target.Close()
		return err
	}
	c.pair = compare.NewPair(env, opts.Compare, current, target)
	if opts.Fix {
		c.pair.FetchSchemas(ctx)
	}
	if err := code.compare(ctx, c); err != nil || opts.Fix {
		return err
	}

	c.safe, err = highestSafe(versions, c.pin.Current, func(version string) (*summarize.Report, error) {
		if version == c.target {
			return c.report, nil
		}
		release, err := c.source.open(ctx, version)
		if err != nil {
			return nil, err
		}
		defer release.Close()
		return compare.NewPair(env, opts.Compare, current, release).Compare(ctx, code.options(c.source))
	})
	return err
}

func (c *comparison) close() {
	if c.pair != nil {
		c.pair.Close()
	}
}
