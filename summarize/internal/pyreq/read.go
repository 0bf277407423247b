package pyreq

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

// Read returns the requirements of the distribution in a folder, and the file that states them.
// That is "" if none does. It follows no links.
func Read(tree fs.FS, dir string) (found Requirements, file string, err error) {
	entries, err := fs.ReadDir(tree, dir)
	if err != nil {
		return Requirements{}, "", err
	}
	for _, pattern := range Sources {
		first, rest, _ := strings.Cut(pattern, "/")
		for _, entry := range entries {
			if matched, _ := path.Match(first, entry.Name()); !matched || entry.IsDir() != (rest != "") {
				continue
			}
			file := path.Join(dir, entry.Name(), rest)
			content, err := treediff.ReadFile(tree, file)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return Requirements{}, "", err
			}
			if found, ok := Parse(file, content); ok {
				return found, file, nil
			}
		}
	}
	return Requirements{}, "", nil
}
