package bridged

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// patchedFiles returns the submodule's files that differ from its commit by the repository's patches
// alone, as after make upstream. Any other difference there is a person's work.
func (b *build) patchedFiles(ctx context.Context) ([]string, error) {
	if _, err := fs.Stat(b.files, path.Join(b.pin.submodule, ".git")); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	folder, err := os.MkdirTemp("", "sdkregen-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	// The patches go into an index of their own, so that no file changes.
	git := func(args ...string) (string, error) {
		command := b.command(b.pin.submodule, append([]string{"git"}, args...)...)
		command.Env = append(command.Env, "GIT_INDEX_FILE="+filepath.Join(folder, "index"))
		out, err := b.ws.Runner.Output(ctx, command)
		return string(out), err
	}
	if _, err := git("read-tree", "HEAD"); err != nil {
		return nil, err
	}
	for _, patch := range b.patches() {
		// The files of a patch that does not apply then count as a person's work, which is the safe side.
		_, _ = git("apply", "--cached", "--3way", "--quiet", "--whitespace=nowarn", filepath.Join(b.ws.Root, patch))
	}
	status, err := git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=no")
	var names []string
	for record := range strings.SplitSeq(status, "\x00") {
		// A record's first letter compares the index with HEAD, and its second the file with the index.
		if len(record) > 3 && record[1] == ' ' {
			names = append(names, path.Join(b.pin.submodule, record[3:]))
		}
	}
	return names, err
}

// patches returns the repository's patches to the upstream, in the order in which they apply.
func (b *build) patches() (names []string) {
	folder := path.Join(b.pkg.Dir, "patches")
	entries, _ := fs.ReadDir(b.files, folder)
	for _, entry := range entries {
		if path.Ext(entry.Name()) == ".patch" {
			names = append(names, path.Join(folder, entry.Name()))
		}
	}
	return names
}
