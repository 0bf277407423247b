package summarize

import (
	"io"
	"io/fs"

	"github.com/sdkregen/sdkregen/summarize/internal/archive"
)

// Archive is the tree in a wheel or a source distribution. Its links are never followed.
type Archive interface {
	fs.ReadLinkFS
	io.Closer
}

// OpenArchive opens a wheel or a source distribution (zip, tar or tar.gz) without unpacking it to
// disk. A source distribution's tree starts inside its NAME-VERSION folder.
//
// The error matches [ErrInvalidInput] if the archive is damaged, has a name that could lead
// outside it, or has more than 100,000 entries, 1 GiB in one file or 4 GiB in all.
func OpenArchive(path string) (Archive, error) {
	tree, err := archive.Open(path)
	if err != nil {
		return nil, classify(err)
	}
	return tree, nil
}
