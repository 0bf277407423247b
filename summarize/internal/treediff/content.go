package treediff

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/sdkregen/sdkregen/summarize/internal/linediff"
)

const (
	// MaxFileSize is six times the largest real file, _inputs.py of Terraform's AWS provider.
	MaxFileSize = 1 << 30
	// maxWholeSize bounds a file that has to be in memory at once.
	maxWholeSize = 256 << 20

	bufferSize = 64 << 10
)

// Content is what git would store for an entry. For a link that is its target, and for the zero Entry nothing.
type Content struct {
	*bufio.Reader
	Entry  Entry
	Size   int64
	Binary bool

	file fs.File
}

var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, bufferSize) }}

// Open starts reading an entry.
func (e Entry) Open() (*Content, error) {
	content := &Content{Reader: readers.Get().(*bufio.Reader), Entry: e}
	if err := content.start(); err != nil {
		content.Close()
		return nil, err
	}
	return content, nil
}

func (c *Content) start() (err error) {
	var text string
	switch e := c.Entry; {
	case e.Mode.IsFile():
		return c.startFile()
	case e.Mode == Submodule:
		text = "Subproject commit " + e.ID + "\n"
	case e.Mode == Symlink:
		text, err = fs.ReadLink(e.fsys, e.Path)
	}
	c.Size = int64(len(text))
	c.Reset(strings.NewReader(text))
	return err
}

func (c *Content) startFile() error {
	file, err := c.Entry.fsys.Open(c.Entry.Path)
	if err != nil {
		return err
	}
	c.file = file
	info, err := file.Stat()
	if err != nil {
		return err
	}
	c.Size = info.Size()
	c.Reset(io.LimitReader(file, MaxFileSize+1))
	if err := c.checkSize(MaxFileSize); err != nil {
		return err
	}
	head, err := c.Peek(linediff.SniffLength)
	c.Binary = linediff.IsBinary(head)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (c *Content) checkSize(limit int64) error {
	if c.Size > limit {
		return fmt.Errorf("%q is %w: it has more than %d MiB; move it out of the SDK", c.Entry.Path, ErrTooLarge, limit>>20)
	}
	return nil
}

// Close releases the file and the buffer.
func (c *Content) Close() {
	if c.file != nil {
		_ = c.file.Close() // it was only read
	}
	c.Reset(nil)
	readers.Put(c.Reader)
}

// Text reads all of a content that has at most maxWholeSize.
func (c *Content) Text() (string, error) {
	if err := c.checkSize(maxWholeSize); err != nil {
		return "", err
	}
	var text strings.Builder
	text.Grow(int(c.Size))
	_, err := io.Copy(&text, c.Reader)
	return text.String(), err
}

// ReadFile returns a file's whole content, which has at most maxWholeSize. For a link it returns nothing.
func ReadFile(fsys fs.FS, name string) (string, error) {
	entry, err := Lookup(fsys, name)
	if err != nil || !entry.Mode.IsFile() {
		return "", err
	}
	content, err := entry.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	return content.Text()
}

// OpenBoth calls use with the contents of two versions of a file.
func OpenBoth(old, current Entry, use func(before, after *Content) error) error {
	before, err := old.Open()
	if err != nil {
		return err
	}
	defer before.Close()
	after, err := current.Open()
	if err != nil {
		return err
	}
	defer after.Close()
	return use(before, after)
}
