// Package textfile reads the files that people write by hand, however their editor saved them,
// and edits them without touching any other byte.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// MaxSize is the largest file, in bytes, that this package reads.
const MaxSize = 4 << 20

// File is a decoded file that remembers how it was saved.
type File struct {
	// Name is what messages call the file.
	Name string
	// Text is UTF-8 without a byte order mark. Its line ends are the file's.
	Text string

	bom []byte
	// order is nil for UTF-8.
	order byteOrder
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// Read reads and decodes a file. For a missing one the error matches fs.ErrNotExist.
func Read(fsys fs.FS, name string) (*File, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err != nil {
		return nil, unreadable(name, err)
	}
	return Decode(name, data)
}

// ReadBytes reads a regular file that may be large. One over the limit is refused unread.
// For a missing one the error matches fs.ErrNotExist.
func ReadBytes(fsys fs.FS, name string, limit int64) ([]byte, error) {
	switch info, err := fs.Stat(fsys, name); {
	case err != nil:
		return nil, unreadable(name, err)
	case !info.Mode().IsRegular():
		return nil, fault.Input("%s is not a file", name)
	case info.Size() > limit:
		return nil, tooLarge(name, limit)
	}
	data, err := fs.ReadFile(fsys, name)
	return data, unreadable(name, err)
}

func tooLarge(name string, limit int64) error {
	return fault.Input("%s is larger than the limit of %d MiB", name, limit>>20)
}

func unreadable(name string, err error) error {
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

// Decode accepts UTF-8 and UTF-16 of either byte order, with or without a byte order mark.
func Decode(name string, data []byte) (*File, error) {
	if len(data) > MaxSize {
		return nil, tooLarge(name, MaxSize)
	}
	file := &File{Name: name}
	file.bom, file.order = sniff(data)
	body := data[len(file.bom):]
	file.Text = string(body)
	if file.order != nil {
		units := make([]uint16, len(body)/2)
		for i := range units {
			units[i] = file.order.Uint16(body[2*i:])
		}
		file.Text = string(utf16.Decode(units))
		if !bytes.Equal(file.Encode(file.Text), data) {
			return nil, fault.Input("%s starts as UTF-16 but is damaged or cut off", name).Hint("save it again as UTF-8")
		}
	}
	if offset := firstNonText(file.Text); offset >= 0 {
		line := 1 + strings.Count(file.Text[:offset], "\n")
		return nil, fault.Input("%s:%d: the byte 0x%02x is not UTF-8 text", name, line, file.Text[offset]).
			Hint("save the file as UTF-8")
	}
	return file, nil
}

// sniff relies, where there is no byte order mark, on the first character being ASCII.
func sniff(data []byte) (bom []byte, order byteOrder) {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return data[:3], nil
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return data[:2], binary.LittleEndian
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return data[:2], binary.BigEndian
	case len(data) >= 2 && data[0] != 0 && data[1] == 0:
		return nil, binary.LittleEndian
	case len(data) >= 2 && data[0] == 0 && data[1] != 0:
		return nil, binary.BigEndian
	}
	return nil, nil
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

// Encode returns text in the file's encoding. Encode(f.Text) is the file as it was read.
func (f *File) Encode(text string) []byte {
	data := bytes.Clone(f.bom)
	if f.order == nil {
		return append(data, text...)
	}
	for _, unit := range utf16.Encode([]rune(text)) {
		data = f.order.AppendUint16(data, unit)
	}
	return data
}

// Newline returns the file's first line end, or "\n" when it has none.
func (f *File) Newline() string {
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
	return f.Encode(f.Text[:start] + strings.ReplaceAll(text, "\n", f.Newline()) + f.Text[end:])
}
