// Package archive presents a wheel or a source distribution as a file system, without unpacking
// it to disk.
package archive

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// Error is something wrong with an archive's content.
type Error struct {
	Archive string
	Err     error
}

func (e *Error) Error() string { return e.Archive + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

func damaged(err error) error {
	return fmt.Errorf("it is damaged or cut short: %w", err)
}

// Open reads the index of a zip, tar or gzipped tar file. The content decides which it is.
func Open(path string) (*FS, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var fsys *FS
	info, err := file.Stat()
	if err == nil {
		fsys, err = read(path, file, info.Size(), defaultLimits)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	fsys.source = file
	return fsys, nil
}

func read(name string, source io.ReaderAt, size int64, bounds limits) (*FS, error) {
	head := make([]byte, 512)
	n, err := source.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	head = head[:n]

	const tarMagicAt = 257
	b := &builder{limits: bounds, root: newFolder(".")}
	whole := io.NewSectionReader(source, 0, size)
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		err = b.addZip(source, size)
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		err = b.addGzippedTar(whole)
	case n > tarMagicAt && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar")):
		err = b.addTar(whole)
	default:
		err = errors.New("not a wheel or a source distribution: expected a zip or tar.gz file")
	}
	if err == nil && b.nodes == 0 {
		err = errors.New("it holds no files")
	}
	if err != nil {
		return nil, &Error{name, err}
	}
	if !strings.HasSuffix(strings.ToLower(name), ".whl") {
		b.root = projectFolder(b.root)
	}
	return &FS{name: name, root: b.root}, nil
}

// projectFolder steps into the NAME-VERSION folder in which a source distribution has its project.
func projectFolder(root *node) *node {
	if len(root.children) != 1 {
		return root
	}
	for _, only := range root.children {
		if only.IsDir() && only.children["__init__.py"] == nil {
			only.name = "."
			return only
		}
	}
	return root
}
