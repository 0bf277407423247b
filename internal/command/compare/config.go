package compare

import (
	"os"
	"path"
	"path/filepath"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// NearestConfig loads the file that the user named, else the first config on the way from the
// current folder up to its checkout's top. With none it returns the zero Config.
func NearestConfig(env command.Env, named string) (config.Config, error) {
	if named != "" {
		if _, err := os.Stat(env.Path(named)); err != nil {
			return config.Config{}, fault.Input("--config %s does not exist", named).Hint("check the path, or leave the flag out to use the nearest %s", config.FileName)
		}
		top, dir := command.CheckoutOf(filepath.Dir(env.Path(named)))
		return config.Load(os.DirFS(top), dir, path.Join(dir, filepath.Base(named)))
	}
	top, dir := command.CheckoutOf(env.Path("."))
	for ; ; dir = path.Dir(dir) {
		found, err := config.Load(os.DirFS(top), dir, "")
		if err != nil || found.Path != "" || dir == "." {
			return found, err
		}
	}
}
