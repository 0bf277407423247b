package safewrite

import (
	"errors"
	"io/fs"
	"os"
	"path"
)

// Overwrite makes the changes with no check, lock or journal. It is for a scratch copy that nobody
// else uses and that is thrown away after a failure.
func (b Batch) Overwrite() error {
	if err := os.MkdirAll(b.Dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(b.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, change := range b.Changes {
		if change.After == nil {
			err = errors.Join(err, remove(root, change.Path))
		}
	}
	for _, change := range b.Changes {
		if err == nil && change.After != nil {
			err = change.After.write(root, change.Path)
		}
	}
	return err
}

func (f *File) write(root *os.Root, name string) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	old, err := root.Lstat(name)
	mode := f.Mode.Perm()
	if err == nil {
		if mode == 0 && old.Mode().IsRegular() {
			mode = old.Mode().Perm()
		}
		// Removing the file first gets past one that is read-only, and writes through no link.
		if err := root.Remove(name); err != nil {
			return err
		}
	}
	if f.Mode&fs.ModeSymlink != 0 {
		return root.Symlink(string(f.Data), name)
	}
	if err := root.WriteFile(name, f.Data, 0o666); err != nil || mode == 0 {
		return err
	}
	return root.Chmod(name, mode)
}
