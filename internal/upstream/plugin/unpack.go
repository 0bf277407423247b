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

	"github.com/sdkregen/sdkregen/internal/sys/download"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// The largest plugins and providers are about a fifth of these sizes, in a handful of files.
const (
	maxDownload = 1 << 30
	maxUnpacked = 4 << 30
	maxEntries  = 10_000
)

var (
	errUnpackedTooLarge = fmt.Errorf("its files are over the limit of %d GiB", maxUnpacked>>30)
	errTooManyEntries   = fmt.Errorf("it is over the limit of %d entries", maxEntries)
)

// extraction writes an archive's entries into one folder, within the limits.
type extraction struct {
	root    *os.Root
	entries int
	size    int64
}

// extract unpacks the archive of a plugin or provider called name into the existing folder dir.
func extract(name string, archive *download.Reply, dir string, unpack func(*download.Reply, *extraction) error) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	out := &extraction{root: root}
	if err = unpack(archive, out); err == nil {
		err = out.check()
	}
	if err != nil {
		return fault.Failed("the archive of %s cannot be unpacked: %w", name, err).
			Hint("check the free disk space and try again; if this lasts, tell the archive's publisher")
	}
	return nil
}

// check follows links only at the end, because a later link can change where an earlier one leads.
func (e *extraction) check() error {
	if e.size == 0 {
		return errors.New("it is empty")
	}
	return fs.WalkDir(e.root.FS(), ".", func(name string, _ fs.DirEntry, err error) error {
		if _, followErr := e.root.Stat(name); followErr != nil && !errors.Is(followErr, fs.ErrNotExist) {
			return fmt.Errorf("the link %q leads outside its folder", name)
		}
		return err
	})
}

// entry is one item of an archive.
type entry struct {
	name string
	mode fs.FileMode
	// size can be trusted, because both archive readers fail on content that is longer.
	size    int64
	content io.Reader
	// link is the target of a symlink, or of a hard link if mode does not say symlink.
	link string
}

func (e *extraction) add(item entry) error {
	e.entries++
	local := filepath.Clean(filepath.FromSlash(item.name))
	switch {
	case e.entries > maxEntries:
		return errTooManyEntries
	case item.size < 0 || item.size > maxUnpacked-e.size:
		return errUnpackedTooLarge
	case !filepath.IsLocal(local):
		return fmt.Errorf("the entry %q lies outside its folder", item.name)
	}
	e.size += item.size
	if err := e.root.MkdirAll(filepath.Dir(local), 0o755); err != nil {
		return err
	}
	switch {
	case item.mode.IsDir():
		return e.root.MkdirAll(local, 0o755)
	case item.mode.Type() == fs.ModeSymlink:
		return e.root.Symlink(item.link, local)
	case item.link != "":
		return e.root.Link(item.link, local)
	case !item.mode.IsRegular():
		return fmt.Errorf("the entry %q is no file, folder or link", item.name)
	}
	// Archives that were packed on Windows mark nothing as executable.
	file, err := e.root.OpenFile(local, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, item.content)
	return errors.Join(err, file.Close())
}

func untar(archive *download.Reply, out *extraction) error {
	plain, err := gzip.NewReader(archive.File)
	if err != nil {
		return err
	}
	for reader := tar.NewReader(plain); ; {
		header, err := reader.Next()
		switch {
		case errors.Is(err, io.EOF):
			// gzip checks its sum only at the end, after the padding.
			_, err = io.Copy(io.Discard, io.LimitReader(plain, 1<<20))
			return err
		case err == nil && header.Typeflag != tar.TypeXGlobalHeader:
			err = out.add(entry{name: header.Name, mode: header.FileInfo().Mode(), size: header.Size, content: reader, link: header.Linkname})
		}
		if err != nil {
			return err
		}
	}
}

func unzip(archive *download.Reply, out *extraction) error {
	reader, err := zip.NewReader(archive.File, archive.Size)
	if err != nil {
		return err
	}
	for _, file := range reader.File {
		content, err := file.Open()
		if err != nil {
			return err
		}
		item := entry{name: file.Name, mode: file.Mode(), size: int64(file.UncompressedSize64), content: content}
		if item.mode.Type() == fs.ModeSymlink {
			// A zip keeps a link's target as its content. A damaged one gives a link that leads nowhere.
			target, _ := io.ReadAll(io.LimitReader(content, 4096))
			item.link = string(target)
		}
		if err := errors.Join(out.add(item), content.Close()); err != nil {
			return err
		}
	}
	return nil
}
