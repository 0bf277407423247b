// Package textfile reads the files that people write by hand, and edits them without touching
// any other byte.
package textfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// MaxSize is the largest file, in bytes, that Read accepts.
const MaxSize = 4 << 20

// File is a decoded file that remembers how it was saved.
type File struct {
	// Name is what messages call the file.
	Name string
	// Text is UTF-8 without a byte order mark. Its line ends are the file's.
	Text string

	// head holds the file's first bytes, where a byte order mark would be.
	head []byte
}

// Read reads and decodes a file. For a missing one the error matches fs.ErrNotExist.
func Read(fsys fs.FS, name string) (*File, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, explainReadError(name, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err != nil {
		return nil, explainReadError(name, err)
	}
	if len(data) > MaxSize {
		return nil, tooLarge(name, MaxSize)
	}
	return Decode(name, data)
}

// ReadBytes reads a regular file that may be large. One over the limit is refused unread.
// For a missing one the error matches fs.ErrNotExist.
func ReadBytes(fsys fs.FS, name string, limit int64) ([]byte, error) {
	switch info, err := fs.Stat(fsys, name); {
	case err != nil:
		return nil, explainReadError(name, err)
	case !info.Mode().IsRegular():
		return nil, fault.Input("%s is not a file", name)
	case info.Size() > limit:
		return nil, tooLarge(name, limit)
	}
	data, err := fs.ReadFile(fsys, name)
	return data, explainReadError(name, err)
}

func tooLarge(name string, limit int64) error {
	return fault.Input("%s is larger than the limit of %d MiB", name, limit>>20).Hint("check that it is the right file")
}

func explainReadError(name string, err error) error {
	pathErr, ok := errors.AsType[*fs.PathError](err)
	if !ok {
		return err
	}
	if _, known := fault.KindOf(pathErr.Err); known {
		return pathErr.Err
	}
	// os.Root does not export this error.
	if pathErr.Err.Error() == "path escapes from parent" {
		return fault.Input("%s, through a symlink, is outside the repository", name).
			Hint("replace the symlink with the file, or with a relative link inside the repository")
	}
	return fault.Input("cannot read %s: %w", name, pathErr.Err)
}

// Decode accepts UTF-8, and UTF-16 that starts with a byte order mark.
func Decode(name string, data []byte) (*File, error) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	file := &File{Name: name, Text: string(text), head: bytes.Clone(data[:min(len(data), 3)])}
	if offset := firstNonText(file.Text); offset >= 0 {
		line := 1 + strings.Count(file.Text[:offset], "\n")
		return nil, fault.Input("%s:%d: the byte 0x%02x is not UTF-8 text", name, line, file.Text[offset]).
			Hint("save the file as UTF-8")
	}
	// The decoder replaces what it cannot read, and an edit would then change more than was asked.
	if !bytes.Equal(file.Encode(file.Text), data) {
		return nil, fault.Input("%s starts as UTF-16 but is damaged or cut off", name).Hint("save it again as UTF-8")
	}
	return file, nil
}

func firstNonText(text string) int {
	for offset, char := range text {
		broken := char == utf8.RuneError && !strings.HasPrefix(text[offset:], "\ufffd")
		control := char < ' ' && !strings.ContainsRune("\t\r\n", char)
		if broken || control {
			return offset
		}
	}
	return -1
}

var encodingsByMark = map[string]encoding.Encoding{
	"\xef\xbb\xbf": unicode.UTF8BOM,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// Encode returns text in the file's encoding. Encode(f.Text) is the file as it was read.
func (f *File) Encode(text string) []byte {
	for mark, saved := range encodingsByMark {
		if bytes.HasPrefix(f.head, []byte(mark)) {
			text, _ = saved.NewEncoder().String(text) // every character can be encoded
		}
	}
	return []byte(text)
}

// newline returns the file's first line end, or "\n" when it has none.
func (f *File) newline() string {
	index := strings.IndexAny(f.Text, "\r\n")
	switch {
	case index < 0:
		return "\n"
	case strings.HasPrefix(f.Text[index:], "\r\n"):
		return "\r\n"
	}
	return f.Text[index : index+1]
}

// Splice returns the encoded file with Text[start:end] replaced by text, in which each "\n"
// becomes the file's line end. With start == end it inserts.
func (f *File) Splice(start, end int, text string) []byte {
	return f.Encode(f.Text[:start] + strings.ReplaceAll(text, "\n", f.newline()) + f.Text[end:])
}
