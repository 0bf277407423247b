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
	Entry
	children []fs.DirEntry
	readBlob func(id string) ([]byte, error)
}

func (n *node) Name() string               { return path.Base(n.Path) }
func (n *node) IsDir() bool                { return n.Mode().IsDir() }
func (n *node) Type() fs.FileMode          { return n.Mode().Type() }
func (n *node) Info() (fs.FileInfo, error) { return n, nil }
func (n *node) ModTime() time.Time         { return time.Time{} }
func (n *node) Sys() any                   { return n }

// ContentID is equal for equal content.
func (n *node) ContentID() string { return n.ID }

// Size reads the file, because a tree does not record sizes.
func (n *node) Size() int64 {
	if n.IsDir() {
		return 0
	}
	data, _ := n.readBlob(n.ID)
	return int64(len(data))
}

func (n *node) Mode() fs.FileMode {
	switch n.Entry.Mode {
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

func (f *openFile) Stat() (fs.FileInfo, error) { return sizedNode{f.node, f.Size()}, nil }
func (f *openFile) Close() error               { return nil }

type sizedNode struct {
	*node
	size int64
}

func (n sizedNode) Size() int64 { return n.size }

type openFolder struct {
	node   *node
	unread []fs.DirEntry
}

func (f *openFolder) Stat() (fs.FileInfo, error) { return f.node, nil }
func (f *openFolder) Close() error               { return nil }

func (f *openFolder) Read([]byte) (int, error) {
	return 0, &fs.PathError{Op: "read", Path: f.node.Path, Err: errIsFolder}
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
