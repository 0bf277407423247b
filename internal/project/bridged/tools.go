package bridged

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
)

// command returns a program to run in dir, a slash path from the repository's top.
func (b *build) command(dir string, args ...string) proc.Command {
	return proc.Command{Dir: filepath.Join(b.ws.Root, dir), Args: args, Env: slices.Concat(b.env, b.toolEnv)}
}

func (b *build) exec(ctx context.Context, dir string, args ...string) error {
	return b.ws.Runner.Run(ctx, b.command(dir, args...))
}

func (b *build) output(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := b.ws.Runner.Output(ctx, b.command(dir, args...))
	return strings.TrimRight(string(out), "\r\n"), err
}

// prepareTools sets up the environment in which the pin is moved.
func (b *build) prepareTools(ctx context.Context) error {
	// A go.work of the developer's would keep go mod tidy from seeing what CI sees.
	b.env = []string{"GOWORK=off"}
	if !b.hasMiseConfig() {
		return nil
	}
	if mise, _ := b.ws.Runner.LookPath("mise"); mise == "" {
		b.ws.Log.Warnf("%s has a config for mise, which is not installed: going on with the tools on PATH", b.pkg.Name)
		return nil
	}
	b.usesMise = true
	// mise trusts a config by its path, and has never seen the scratch clone's.
	trusted := append(filepath.SplitList(b.ws.Getenv("MISE_TRUSTED_CONFIG_PATHS")), b.ws.Root)
	b.env = append(b.env, "MISE_YES=1", "MISE_TRUSTED_CONFIG_PATHS="+joinPaths(trusted))
	return b.refreshTools(ctx)
}

func (b *build) hasMiseConfig() bool {
	return slices.ContainsFunc(project.MiseConfigs, func(name string) bool {
		return isFile(b.files, name) || isFile(b.files, path.Join(b.pkg.Dir, name))
	})
}

// refreshTools installs the tools that mise asks for now, and uses them from here on. Providers
// take the versions of Go and Pulumi from go.mod, so moving the pin can change them.
func (b *build) refreshTools(ctx context.Context) error {
	if !b.usesMise {
		return nil
	}
	b.toolEnv = nil
	if err := b.exec(ctx, b.pkg.Dir, "mise", "install"); err != nil {
		return err
	}
	folders, err := b.output(ctx, b.pkg.Dir, "mise", "bin-paths")
	if err != nil {
		return err
	}
	listing, err := b.output(ctx, b.pkg.Dir, "mise", "env", "--json")
	if err != nil {
		return err
	}
	vars := map[string]string{}
	if err := json.Unmarshal([]byte(listing), &vars); err != nil || vars == nil {
		return fault.Failed("mise env --json did not print the environment as JSON").Hint("run it in a checkout to see what it prints")
	}
	// mise's folders go first, because a workflow's earlier step has put the old tools at the front of PATH.
	vars["PATH"] = joinPaths(append(strings.FieldsFunc(folders, func(r rune) bool { return r == '\n' || r == '\r' }), vars["PATH"]))
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		b.toolEnv = append(b.toolEnv, name+"="+vars[name])
	}
	return nil
}

func joinPaths(paths []string) string { return strings.Join(paths, string(os.PathListSeparator)) }
