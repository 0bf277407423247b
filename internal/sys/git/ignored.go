package git

import (
	"context"
	"os"
	"path"
)

// IgnoredPaths returns what git ignores below dir, as slash paths from there. A folder that is
// ignored whole stands for its content, and a tracked file is never ignored. Outside a checkout,
// the .gitignore files count as if dir were the top of one.
func IgnoredPaths(ctx context.Context, dir string, environ []string) (map[string]bool, error) {
	list := call{args: []string{"ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z"}, dir: dir}
	repo, err := Open(ctx, dir, environ)
	if err != nil {
		empty, err := os.MkdirTemp("", "sdkregen-ignored-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(empty)
		repo, list.env = &Repo{dir: empty, environ: environ}, []string{"GIT_DIR=" + empty, "GIT_WORK_TREE=."}
		if _, err := repo.text(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
			return nil, err
		}
	}
	out, err := repo.run(ctx, list)
	ignored := map[string]bool{}
	for _, name := range records(out) {
		ignored[path.Clean(name)] = true
	}
	return ignored, err
}
