package scaffold

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// setupFile is a file of the set-up, with its slash path from the repository's top.
type setupFile struct{ Path, Text string }

// missingFiles returns those that init may write, as it overwrites nothing, not even a broken symlink.
func missingFiles(tree fs.FS, files []setupFile) []setupFile {
	return slices.DeleteFunc(slices.Clone(files), func(file setupFile) bool {
		_, err := fs.Lstat(tree, file.Path)
		return err == nil
	})
}

// write creates files below the folder top: all of them, or none.
func write(top string, files []setupFile) error {
	root, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer root.Close()
	for i, file := range files {
		if err := create(root, file); err != nil {
			for _, earlier := range files[:i] {
				_ = root.Remove(earlier.Path)
			}
			return fault.Failed("cannot write %s: %w", file.Path, err).
				Hint("nothing was written; %s has to be a writable folder inside the repository", path.Dir(file.Path))
		}
	}
	return nil
}

func create(root *os.Root, file setupFile) error {
	if err := root.MkdirAll(path.Dir(file.Path), 0o777); err != nil {
		return err
	}
	created, err := root.OpenFile(file.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = created.WriteString(file.Text)
	if err = errors.Join(err, created.Close()); err != nil {
		_ = root.Remove(file.Path)
	}
	return err
}
