package compare

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/regen"
)

// view is a tree with its own Open.
type view struct {
	base fs.FS
	open func(name string) (fs.File, error)
}

func (v view) Open(name string) (fs.File, error)      { return v.open(name) }
func (v view) ReadLink(name string) (string, error)   { return fs.ReadLink(v.base, name) }
func (v view) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(v.base, name) }
func (v view) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(v.base, name) }

// ReadDir checks for a folder first: fs.Glob calls it on any name, and opening a pipe blocks.
func (v view) ReadDir(name string) ([]fs.DirEntry, error) {
	if info, err := v.Stat(name); err == nil && !info.IsDir() {
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: fs.ErrInvalid}
	}
	return fs.ReadDir(v.base, name)
}

// Overlay returns a tree in which some files have another content. Their Stat stays that of base.
func Overlay(base fs.FS, contents regen.Files) fs.FS {
	replaced := contents.FS()
	return view{base: base, open: func(name string) (fs.File, error) {
		if _, isReplaced := contents[name]; isReplaced {
			return replaced.Open(name)
		}
		return base.Open(name)
	}}
}

// interruptible ends a comparison at its next file once ctx is done.
func interruptible(ctx context.Context, files fs.FS) fs.FS {
	return view{base: files, open: func(name string) (fs.File, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return files.Open(name)
	}}
}

// unifyLineEnds reads CRLF as LF: always, or in the files where a checkout's git would. What git
// converts on one side is converted on both, since the other may be a copy of that checkout.
func unifyLineEnds(ctx context.Context, env command.Env, always bool, sides ...*Side) {
	// Git is asked only once a file with CRLF turns up.
	var checkouts []func() map[string]bool
	for _, s := range sides {
		if s.folder != "" {
			checkouts = append(checkouts, sync.OnceValue(func() map[string]bool { return convertedFiles(ctx, env, s.folder) }))
		}
	}
	if !always && len(checkouts) == 0 {
		return
	}
	for _, s := range sides {
		s.files = withLF(s.files, func(name string) bool {
			return always || slices.ContainsFunc(checkouts, func(converted func() map[string]bool) bool { return converted()[name] })
		})
	}
}

func convertedFiles(ctx context.Context, env command.Env, folder string) map[string]bool {
	repo, err := git.Open(ctx, folder, env.Environ)
	if err != nil {
		return nil // no checkout, or no git
	}
	converted, err := repo.ConvertedFiles(ctx, folder)
	if err != nil {
		env.Log.Warnf("line ends in %s are compared as they are: %v", folder, err)
	}
	return converted
}

// withLF converts the text files that start with CRLF lines, if converts returns true for their name.
func withLF(files fs.FS, converts func(name string) bool) fs.FS {
	return view{base: files, open: func(name string) (fs.File, error) {
		file, err := files.Open(name)
		if err != nil {
			return nil, err
		}
		content := bufio.NewReader(file)
		// The first Read reports an error of Peek again.
		start, _ := content.Peek(content.Size())
		if bytes.Contains(start, []byte("\r\n")) && bytes.IndexByte(start, 0) < 0 && converts(name) {
			return convertedFile{File: filteredFile{File: file, content: lfReader{source: content}}, files: files, name: name}, nil
		}
		return filteredFile{File: file, content: content}, nil
	}}
}

// filteredFile is a file that is read through something else.
type filteredFile struct {
	fs.File
	content io.Reader
}

func (f filteredFile) Read(p []byte) (int, error) { return f.content.Read(p) }

// convertedFile is a file that is read with LF line ends.
type convertedFile struct {
	fs.File
	files fs.FS
	name  string
}

// Stat reads the file once more for its size after conversion, which equality, renames and a patch's ids go by.
func (f convertedFile) Stat() (fs.FileInfo, error) {
	const pastEveryLimit = 2 << 30
	again, err := f.files.Open(f.name)
	if err != nil {
		return nil, err
	}
	defer again.Close()
	size, readErr := io.Copy(io.Discard, io.LimitReader(lfReader{source: bufio.NewReader(again)}, pastEveryLimit))
	info, err := f.File.Stat()
	return resizedInfo{FileInfo: info, size: size}, cmp.Or(readErr, err)
}

type resizedInfo struct {
	fs.FileInfo
	size int64
}

func (i resizedInfo) Size() int64 { return i.size }

// lfReader drops each CR that an LF follows.
type lfReader struct{ source *bufio.Reader }

func (r lfReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	n = copy(p, bytes.ReplaceAll(p[:n], []byte("\r\n"), []byte("\n")))
	if n > 0 && p[n-1] == '\r' {
		if next, _ := r.source.Peek(1); string(next) == "\n" {
			p[n-1], err = r.source.ReadByte()
		}
	}
	return n, err
}
