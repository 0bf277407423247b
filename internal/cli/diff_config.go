package cli

import (
	"os"
	"path"
	"path/filepath"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// nearestConfig loads the file that the user named, else the first config on the way from the
// current folder up to its checkout's top. With none it returns the zero Config.
func (a *app) nearestConfig(named string) (config.Config, error) {
	if named != "" {
		if _, err := os.Stat(a.path(named)); err != nil {
			return config.Config{}, fault.Input("--config %s does not exist", named)
		}
		top, dir := checkoutOf(filepath.Dir(a.path(named)))
		return config.Load(os.DirFS(top), dir, path.Join(dir, filepath.Base(named)))
	}
	top, dir := checkoutOf(a.path("."))
	for ; ; dir = path.Dir(dir) {
		if found, err := config.Load(os.DirFS(top), dir, ""); err != nil || found.Path != "" || dir == "." {
			return found, err
		}
	}
}

// checkoutOf returns the top of the checkout that holds a folder, and the folder's slash path from
// there. A folder outside any checkout is its own top. It works where git is not installed.
func checkoutOf(folder string) (top, dir string) {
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
