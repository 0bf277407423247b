package cli

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// scopeFlags choose the part of a repository that a command works on.
type scopeFlags struct {
	config   string
	packages []string
	settings []string
}

func (f *scopeFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.config, "config", "", "the config `file` (default: .sdkregen.yml)")
	cmd.Flags().StringSliceVar(&f.packages, "package", nil, "only this package, as `NAME` or PATH:NAME; repeat for more")
	cmd.Flags().StringArrayVar(&f.settings, "set", nil, "lay a setting over the config, as `NAME=VALUE`; repeat for more")
}

// workingTree is the user's own files, from the top of their checkout.
type workingTree struct {
	rootFS
	top       string
	submodule func(path string) (string, error)
}

// rootFS is what os.Root's file system offers. No symlink leads out of it.
type rootFS interface {
	fs.StatFS
	fs.ReadLinkFS
	fs.ReadFileFS
	fs.ReadDirFS
}

func (w workingTree) Submodule(path string) (string, error) { return w.submodule(path) }

// scope opens the working tree, and turns the flags into paths from its top.
func (a *app) scope(ctx context.Context, flags scopeFlags) (workingTree, bot.Scope, error) {
	if info, err := os.Stat(a.path(".")); err != nil || !info.IsDir() {
		return workingTree{}, bot.Scope{}, fault.Input("%s is not a folder", a.path(".")).Hint("check --directory (the input working-directory)")
	}
	top, dir := checkoutOf(a.path("."))
	root, err := os.OpenRoot(top)
	if err != nil {
		return workingTree{}, bot.Scope{}, err
	}
	context.AfterFunc(ctx, func() { _ = root.Close() })
	tree := workingTree{rootFS: root.FS().(rootFS), top: top, submodule: func(path string) (string, error) {
		checkout, err := git.Open(ctx, top, a.Environ)
		if err != nil {
			return "", err
		}
		return checkout.Submodule(ctx, path)
	}}
	scope := bot.Scope{Dir: dir, Settings: map[string]string{}}
	for _, id := range flags.packages {
		if id = strings.TrimSpace(id); id != "" {
			scope.Packages = append(scope.Packages, id)
		}
	}
	for _, setting := range flags.settings {
		name, value, found := strings.Cut(setting, "=")
		if !found {
			return tree, scope, fault.Input("--set %s has no value", setting).Hint("write it as NAME=VALUE, such as sdk=sdk/python")
		}
		scope.Settings[name] = value
	}
	if flags.config != "" {
		configTop, configDir := checkoutOf(filepath.Dir(a.path(flags.config)))
		folder, err := filepath.Rel(top, filepath.Join(configTop, configDir))
		if err != nil || !filepath.IsLocal(folder) {
			return tree, scope, fault.Input("--config %s is outside the repository", flags.config).Hint("the pin is in that file, so it has to be committed with the SDK")
		}
		scope.ConfigPath = path.Join(filepath.ToSlash(folder), filepath.Base(flags.config))
	}
	return tree, scope, nil
}
