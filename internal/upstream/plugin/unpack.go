package plugin

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// The largest plugins and providers are about a fifth of these sizes, in a handful of files.
const (
	maxDownload = 1 << 30
	maxUnpacked = 4 << 30
	maxEntries  = 10_000
)

var (
	errDownloadTooLarge = fmt.Errorf("the download is over the limit of %d GiB", maxDownload>>30)
	errUnpackedTooLarge = fmt.Errorf("its files are over the limit of %d GiB", maxUnpacked>>30)
	errTooManyEntries   = fmt.Errorf("it is over the limit of %d entries", maxEntries)
)

// extraction writes an archive's entries into one folder, within the limits.
type extraction struct {
	root    *os.Root
	entries int
	size    int64
}

func extract(archive *os.File, dir string, unpack func(*os.File, *extraction) error) error {
	if _, err := archive.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	out := &extraction{root: root}
	if err := unpack(archive, out); err != nil {
		return err
	}
	if out.size == 0 {
		return errors.New("it is empty")
	}
	return nil
}

// add trusts size, because both archive readers fail on content that is longer than declared.
func (e *extraction) add(name string, mode fs.FileMode, size int64, content io.Reader) error {
	if e.entries++; e.entries > maxEntries {
		return errTooManyEntries
	}
	if size < 0 || size > maxUnpacked-e.size {
		return errUnpackedTooLarge
	}
	e.size += size
	local := filepath.Clean(filepath.FromSlash(name))
	switch {
	case !filepath.IsLocal(local):
		return fmt.Errorf("the entry %q lies outside its folder", name)
	case mode.IsDir():
		return e.root.MkdirAll(local, 0o755)
	case !mode.IsRegular():
		return fmt.Errorf("the entry %q is neither a file nor a folder", name)
	}
	if err := e.root.MkdirAll(filepath.Dir(local), 0o755); err != nil {
		return err
	}
	// Archives that were packed on Windows mark nothing as executable.
	file, err := e.root.OpenFile(local, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

func untar(archive *os.File, out *extraction) error {
	plain, err := gzip.NewReader(archive)
	if err != nil {
		return err
	}
	for reader := tar.NewReader(plain); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			// gzip checks its sum only at the end, after the padding.
			_, err = io.Copy(io.Discard, io.LimitReader(plain, 1<<20))
			return err
		} else if err != nil {
			return err
		}
		mode := header.FileInfo().Mode()
		switch header.Typeflag {
		case tar.TypeXGlobalHeader:
			continue
		case tar.TypeLink:
			mode |= fs.ModeIrregular
		}
		if err := out.add(header.Name, mode, header.Size, reader); err != nil {
			return err
		}
	}
}

func unzip(archive *os.File, out *extraction) error {
	info, err := archive.Stat()
	if err != nil {
		return err
	}
	reader, err := zip.NewReader(archive, info.Size())
	if err != nil {
		return err
	}
	for _, entry := range reader.File {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		err = out.add(entry.Name, entry.Mode(), int64(entry.UncompressedSize64), content)
		if err = errors.Join(err, content.Close()); err != nil {
			return err
		}
	}
	return nil
}

// limitedWriter fails with overflow once more than left bytes are written.
type limitedWriter struct {
	w        io.Writer
	left     int64
	overflow error
}

func (l *limitedWriter) Write(p []byte) (int, error) {
	if l.left -= int64(len(p)); l.left < 0 {
		return 0, l.overflow
	}
	return l.w.Write(p)
}
