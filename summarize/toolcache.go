package summarize

import (
	"io/fs"
	"path"

	"github.com/sdkregen/sdkregen/summarize/internal/toolcache"
)

// IsToolCache reports whether the file or folder called name in files is a tool's cache or a
// virtual environment. [Compare] leaves these out.
func IsToolCache(files fs.FS, name string) bool {
	if toolcache.Is(path.Base(name)) {
		return true
	}
	_, err := fs.Stat(files, path.Join(name, toolcache.VenvMarker))
	return err == nil
}
