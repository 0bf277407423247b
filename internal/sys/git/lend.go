package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// VisibleFiles returns what git add --all would consider if workTree were the checkout's folder:
// the tracked paths, which need not exist, and the files that are not ignored.
func (r *Repo) VisibleFiles(ctx context.Context, workTree string) ([]string, error) {
	gitDir, err := r.text(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	out, err := r.run(ctx, call{
		args: []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"},
		dir:  workTree, env: []string{"GIT_DIR=" + gitDir, "GIT_WORK_TREE=" + workTree},
	})
	return records(out), err
}

// LendTo makes dir a repository with the checkout's HEAD, tags and index. It borrows the objects,
// and has none of the checkout's config, hooks or credentials.
func (r *Repo) LendTo(ctx context.Context, dir string) error {
	answers, err := r.text(ctx, "rev-parse", "--show-object-format", "--path-format=absolute", "--git-path", "objects", "--git-path", "shallow")
	if err != nil {
		return err
	}
	lines := strings.Split(answers, "\n")
	format, objects, shallowFile := lines[0], lines[1], lines[2]
	files := map[string][]byte{"objects/info/alternates": []byte(objects + "\n")}
	if shallow, err := os.ReadFile(shallowFile); !errors.Is(err, fs.ErrNotExist) {
		files["shallow"] = shallow
	}
	// A new repository has no commit to be at.
	if head, err := r.Resolve(ctx, "HEAD"); err == nil {
		files["HEAD"] = []byte(head + "\n")
	}
	if files["packed-refs"], err = r.run(ctx, call{args: []string{"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"}}); err != nil {
		return err
	}
	origin, _ := r.Origin(ctx) // a checkout need not have one
	borrower := &Repo{dir: dir, environ: r.environ}
	if err := borrower.initWith(ctx, format, origin, files); err != nil {
		return err
	}
	index, err := r.run(ctx, call{args: []string{"ls-files", "--stage", "-z"}})
	if err == nil {
		_, err = borrower.run(ctx, call{args: []string{"update-index", "-z", "--index-info"}, stdin: bytes.NewReader(index)})
	}
	return err
}

// initWith makes a new repository, and puts files into its .git folder. origin may be the zero Remote.
func (r *Repo) initWith(ctx context.Context, objectFormat string, origin Remote, files map[string][]byte) error {
	if _, err := r.text(ctx, "init", "--quiet", "--template=", "--object-format="+objectFormat); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(r.dir, ".git", name), content, 0o644); err != nil {
			return err
		}
	}
	if origin.URL == "" {
		return nil
	}
	_, err := r.text(ctx, "config", "--", "remote.origin.url", origin.PublicURL())
	return err
}

// AbsorbSubmodules moves each submodule's repository to .git/modules, where scripts look for it.
func (r *Repo) AbsorbSubmodules(ctx context.Context) error {
	_, err := r.text(ctx, "submodule", "--quiet", "absorbgitdirs")
	return err
}

// TakeHead adds the objects of another checkout's HEAD to this one's. It changes no ref and no file.
func (r *Repo) TakeHead(ctx context.Context, from *Repo) error {
	_, err := r.text(ctx, append(fetchArgs(), "--update-shallow", "--", from.dir, "HEAD")...)
	return err
}
