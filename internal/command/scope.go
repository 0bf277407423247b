package command

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// Scope is the flags that choose the part of a repository to work on.
type Scope struct {
	Config   string
	Packages []string
	// Settings are NAME=VALUE pairs to lay over the config.
	Settings []string
}

// WorkingTree is the user's own files, from the top of their checkout. No symlink leads out of it.
type WorkingTree struct {
	Top       string
	files     fs.FS
	submodule func(path string) (string, error)
}

// Open implements fs.FS.
func (w WorkingTree) Open(name string) (fs.File, error) { return w.files.Open(name) }

// Stat implements fs.StatFS.
func (w WorkingTree) Stat(name string) (fs.FileInfo, error) { return fs.Stat(w.files, name) }

// Lstat implements fs.ReadLinkFS.
func (w WorkingTree) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(w.files, name) }

// ReadLink implements fs.ReadLinkFS.
func (w WorkingTree) ReadLink(name string) (string, error) { return fs.ReadLink(w.files, name) }

// Submodule implements project.Tree.
func (w WorkingTree) Submodule(path string) (string, error) { return w.submodule(path) }

// Open opens the working tree, and turns the flags into paths from its top.
func (s Scope) Open(ctx context.Context, env Env) (WorkingTree, bot.Scope, error) {
	if info, err := os.Stat(env.Path(".")); err != nil || !info.IsDir() {
		return WorkingTree{}, bot.Scope{}, fault.Input("%s is not a folder", env.Path(".")).Hint("check --directory (the input working-directory)")
	}
	top, dir := CheckoutOf(env.Path("."))
	root, err := os.OpenRoot(top)
	if err != nil {
		return WorkingTree{}, bot.Scope{}, err
	}
	context.AfterFunc(ctx, func() { _ = root.Close() })
	tree := WorkingTree{files: root.FS(), Top: top, submodule: func(path string) (string, error) {
		checkout, err := git.Open(ctx, top, env.Environ)
		if err != nil {
			return "", err
		}
		return checkout.Submodule(ctx, path)
	}}
	scope := bot.Scope{Dir: dir, Settings: map[string]string{}}
	for _, id := range s.Packages {
		id = strings.TrimSpace(id)
		if id != "" {
			scope.Packages = append(scope.Packages, id)
		}
	}
	for _, setting := range s.Settings {
		name, value, found := strings.Cut(setting, "=")
		if !found {
			return tree, scope, fault.Input("--set %s has no value", setting).Hint("write it as NAME=VALUE, such as sdk=sdk/python")
		}
		scope.Settings[name] = value
	}
	if s.Config != "" {
		configTop, configDir := CheckoutOf(filepath.Dir(env.Path(s.Config)))
		folder, err := filepath.Rel(top, filepath.Join(configTop, configDir))
		if err != nil || !filepath.IsLocal(folder) {
			return tree, scope, fault.Input("--config %s is outside the repository", s.Config).Hint("the pin is in that file, so it has to be committed with the SDK")
		}
		scope.ConfigPath = path.Join(filepath.ToSlash(folder), filepath.Base(s.Config))
	}
	return tree, scope, nil
}

// CheckoutOf returns the top of the checkout that holds a folder, and the folder's slash path from
// there. A folder outside any checkout is its own top. It works where git is not installed.
func CheckoutOf(folder string) (top, dir string) {
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	for top, dir = folder, "."; ; top, dir = filepath.Dir(top), path.Join(filepath.Base(top), dir) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return top, dir
		}
		if top == filepath.Dir(top) {
			return folder, "."
		}
	}
}
