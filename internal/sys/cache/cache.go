// Package cache keeps files that can be had again in the user's cache folder, which runs may share.
package cache

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Path returns the place of a file with a slash path, or "" where there is no cache folder.
func Path(getenv func(name string) string, name string) string {
	switch userCache, home := cmp.Or(getenv("XDG_CACHE_HOME"), getenv("LOCALAPPDATA")), cmp.Or(getenv("HOME"), getenv("USERPROFILE")); {
	case getenv("SDKREGEN_CACHE_DIR") != "":
		return filepath.Join(getenv("SDKREGEN_CACHE_DIR"), name)
	case userCache != "":
		return filepath.Join(userCache, "sdkregen", name)
	case home != "":
		return filepath.Join(home, ".cache", "sdkregen", name)
	}
	return ""
}

// ReadThrough returns the file at path, or else obtains it and stores it there. path may be "".
func ReadThrough(path string, obtain func() ([]byte, error)) ([]byte, error) {
	if data, err := os.ReadFile(path); err == nil && len(data) > 0 {
		return data, nil
	}
	data, err := obtain()
	if err == nil && path != "" {
		_ = Store(path, bytes.NewReader(data)) // the next run asks again
	}
	return data, err
}

// Store writes a file whole or not at all.
func Store(path string, content io.ReadSeeker) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), "partial-")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	if _, err = content.Seek(0, io.SeekStart); err == nil {
		_, err = io.Copy(partial, content)
	}
	if err = errors.Join(err, partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), path)
}
