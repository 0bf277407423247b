package git

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"time"
)

// node is a tree's entry as an fs.DirEntry and an fs.FileInfo.
type node struct {
	entry    Entry
	children []fs.DirEntry
	readBlob func(id string) ([]byte, error)
}

func (n *node) Name() string               { return path.Base(n.entry.Path) }
func (n *node) IsDir() bool                { return n.Mode().IsDir() }
func (n *node) Type() fs.FileMode          { return n.Mode().Type() }
func (n *node) Info() (fs.FileInfo, error) { return n, nil }
func (n *node) ModTime() time.Time         { return time.Time{} }
func (n *node) Sys() any                   { return n }

func (n *node) read() ([]byte, error) { return n.readBlob(n.entry.ID) }

// ContentID is equal for equal content.
func (n *node) ContentID() string { return n.entry.ID }

// Size reads the file, because a tree does not record sizes.
func (n *node) Size() int64 {
	if n.IsDir() {
		return 0
	}
	data, _ := n.read()
	return int64(len(data))
}

func (n *node) Mode() fs.FileMode {
	switch n.entry.Mode {
	case modeFolder, modeSubmodule:
		return fs.ModeDir | 0o755
	case modeSymlink:
		return fs.ModeSymlink | 0o777
	case modeExecutable:
		return 0o755
	}
	return 0o644
}

type openFile struct {
	*bytes.Reader
	node *node
}

// Stat knows the size without reading the file again.
func (f *openFile) Stat() (fs.FileInfo, error) {
	return sizedInfo{FileInfo: f.node, size: f.Size()}, nil
}
func (f *openFile) Close() error { return nil }

type sizedInfo struct {
	fs.FileInfo
	size int64
}

func (i sizedInfo) Size() int64 { return i.size }

type openFolder struct {
	node   *node
	unread []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) { return f.node, nil }
func (f *openFolder) Close() error               { return nil }

func (f *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.node.entry.Path, Err: errIsFolder}
}

func (f *openFolder) ReadDir(count int) ([]fs.DirEntry, error) {
	if count > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if count <= 0 || count > len(f.unread) {
		count = len(f.unread)
	}
	entries := f.unread[:count]
	f.unread = f.unread[count:]
	return entries, nil
}
