package bridged

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/proc"
)

// MiseConfigs are the files that make a folder one that uses mise.
var MiseConfigs = []string{"mise.toml", ".mise.toml", ".config/mise.toml", ".config/mise/config.toml", "mise/config.toml", ".mise/config.toml"}

// command returns a program to run in dir, a slash path from the repository's top.
func (u *upgrade) command(dir string, args ...string) proc.Command {
	return proc.Command{Dir: filepath.Join(u.ws.Root, dir), Args: args, Env: slices.Concat(u.env, u.toolEnv)}
}

func (u *upgrade) exec(ctx context.Context, dir string, args ...string) error {
	return u.ws.Runner.Run(ctx, u.command(dir, args...))
}

func (u *upgrade) output(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := u.ws.Runner.Output(ctx, u.command(dir, args...))
	return strings.TrimRight(string(out), "\r\n"), err
}

// prepareTools sets up the environment in which the pin is moved.
func (u *upgrade) prepareTools(ctx context.Context) error {
	// A go.work of the developer's would keep go mod tidy from seeing what CI sees.
	u.env = []string{"GOWORK=off"}
	if !u.hasMiseConfig() {
		return nil
	}
	if mise, _ := u.ws.Runner.LookPath("mise"); mise == "" {
		u.ws.Log.Warnf("%s has a config for mise, which is not installed: going on with the tools on PATH", u.pkg.Name)
		return nil
	}
	u.usesMise = true
	// mise trusts a config by its path, and has never seen the scratch clone's.
	trusted := append(filepath.SplitList(u.ws.Getenv("MISE_TRUSTED_CONFIG_PATHS")), u.ws.Root)
	u.env = append(u.env, "MISE_YES=1", "MISE_TRUSTED_CONFIG_PATHS="+joinPaths(trusted))
	return u.refreshTools(ctx)
}

func (u *upgrade) hasMiseConfig() bool {
	return slices.ContainsFunc(MiseConfigs, func(name string) bool {
		return isFile(u.files, name) || isFile(u.files, path.Join(u.pkg.Dir, name))
	})
}

// refreshTools installs the tools that mise asks for now, and uses them from here on. Providers
// take the versions of Go and Pulumi from go.mod, so moving the pin can change them.
func (u *upgrade) refreshTools(ctx context.Context) error {
	if !u.usesMise {
		return nil
	}
	u.toolEnv = nil
	if err := u.exec(ctx, u.pkg.Dir, "mise", "install"); err != nil {
		return err
	}
	folders, err := u.output(ctx, u.pkg.Dir, "mise", "bin-paths")
	if err != nil {
		return err
	}
	listing, err := u.output(ctx, u.pkg.Dir, "mise", "env", "--json")
	if err != nil {
		return err
	}
	vars := map[string]string{}
	if err := json.Unmarshal([]byte(listing), &vars); err != nil || vars == nil {
		return fmt.Errorf("mise env --json printed %.100q in place of the environment", listing)
	}
	// mise keeps whatever stands before its shims in front, and there a workflow has put the old tools.
	vars["PATH"] = joinPaths(append(strings.FieldsFunc(folders, func(r rune) bool { return r == '\n' || r == '\r' }), vars["PATH"]))
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		u.toolEnv = append(u.toolEnv, name+"="+vars[name])
	}
	return nil
}

func joinPaths(paths []string) string { return strings.Join(paths, string(os.PathListSeparator)) }
