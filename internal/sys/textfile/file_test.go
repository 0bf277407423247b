package textfile

import (
	"bytes"
	"errors"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

var encodings = map[string]encoding.Encoding{
	"UTF-8":          unicode.UTF8,
	"UTF-8 with BOM": unicode.UTF8BOM,
	"UTF-16LE":       unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16BE":       unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func wantBadInput(t *testing.T, err error, want string) {
	t.Helper()
	if kind, _ := fault.KindOf(err); kind != fault.BadInput || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want bad input with %q", err, want)
	}
}

func TestDecodeAndEncode(t *testing.T) {
	const text = "name: café 🚀 \ufffd\r\n"
	for name, saved := range encodings {
		data := must(saved.NewEncoder().Bytes([]byte(text)))
		file := must(Decode("f", data))
		if file.Text != text || !bytes.Equal(file.Encode(text), data) || file.newline() != "\r\n" {
			t.Errorf("%s: decoded as %q, encoded as %q", name, file.Text, file.Encode(text))
		}
	}
}

func TestAMarkAloneIsAnEmptyFile(t *testing.T) {
	for mark := range encodingsByMark {
		if file, err := Decode("f", []byte(mark)); err != nil || file.Text != "" {
			t.Errorf("%q: got %+v, %v", mark, file, err)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for data, want := range map[string]string{
		"a: 1\n# caf\xe9\n":             "f:2: the byte 0xe9 is not UTF-8 text",
		"\xff\xfea\x00b":                "damaged or cut off",
		"\xff\xfea\x00\x00\xd8":         "damaged or cut off",
		"\xff\xfe\x00\x00a\x00\x00\x00": "save the file as UTF-8",
		"a\x00:\x00":                    "save the file as UTF-8",
		"\x00a\x00:":                    "save the file as UTF-8",
		"\xef\xbb\xbfcaf\xe9":           "f:1: the byte 0xe9",
		"a: 1\n\nb: \x1b[0m":            "f:3: the byte 0x1b",
		strings.Repeat("#", MaxSize+1):  "limit of 4 MiB",
	} {
		_, err := Read(fstest.MapFS{"f": {Data: []byte(data)}}, "f")
		wantBadInput(t, err, want)
	}
}

func TestReadMissingFile(t *testing.T) {
	if _, err := Read(fstest.MapFS{}, "f"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want fs.ErrNotExist", err)
	}
}
