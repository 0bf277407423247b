package textfile

import (
	"crypto/rand"
	"os"
	"path"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Write puts data into name, a slash path below the folder root, in one step. An existing file
// keeps its mode, and a symlink is followed only as far as Resolve allows.
func Write(root, name string, data []byte) error {
	resolved, err := Resolve(root, name)
	if err != nil {
		return err
	}
	if err := replaceFile(root, resolved, data); err != nil {
		return fault.Failed("cannot write %s: %w", name, err)
	}
	return nil
}

func replaceFile(rootDir, name string, data []byte) error {
	root, err := os.OpenRoot(rootDir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	temporary := path.Join(path.Dir(name), ".sdkregen-"+rand.Text())
	err = root.WriteFile(temporary, data, 0o666)
	if old, statErr := root.Stat(name); err == nil && statErr == nil {
		err = root.Chmod(temporary, old.Mode().Perm())
	}
	if err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		_ = root.Remove(temporary)
	}
	return err
}
