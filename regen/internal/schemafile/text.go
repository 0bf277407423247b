// Package schemafile reads a Pulumi schema from JSON or YAML, gzipped or not.
package schemafile

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sdkregen/sdkregen/regen/internal/invalid"
)

const (
	// MaxSize bounds a schema in bytes, after unpacking. The largest real one has about 100 MB.
	MaxSize = 512 << 20
	// maxDepth bounds the nesting of objects and arrays. Real schemas stay under 20.
	maxDepth = 200
)

const rightFileHint = "name the provider's schema.json or schema.yaml; `pulumi package get-schema` prints it"

// Normalize returns the schema as UTF-8 JSON, and data itself when it is that already.
func Normalize(data []byte) ([]byte, error) {
	text, err := toJSON(data)
	if err != nil {
		return nil, err
	}
	if !json.Valid(text) {
		return nil, syntaxError(text, json.Unmarshal(text, &struct{}{}))
	}
	return text, nil
}

// toJSON undoes packing, encoding and YAML. It leaves JSON's syntax to the decoder.
func toJSON(data []byte) (text []byte, err error) {
	if len(data) > MaxSize {
		return nil, tooLarge()
	}
	if bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		if data, err = gunzip(data); err != nil {
			return nil, err
		}
	}
	if text, err = toUTF8(data); err != nil {
		return nil, err
	}
	start := bytes.TrimLeft(text, " \t\r\n")
	startsWith := func(prefix string) bool { return bytes.HasPrefix(start, []byte(prefix)) }
	switch {
	case len(start) == 0:
		return nil, invalid.Errorf("the schema is empty").Hint(rightFileHint)
	case startsWith("<"):
		return nil, invalid.Errorf("this is a web page or XML, not a schema").Hint("use the address of the raw file")
	case startsWith("version https://git-lfs"):
		return nil, invalid.Errorf("this is a Git LFS pointer, not a schema").Hint("fetch the file with `git lfs pull`")
	case startsWith("["):
		return nil, invalid.Errorf("this is a list, and a schema is an object").Hint(rightFileHint)
	case startsWith("{"), startsWith("//"), startsWith("/*"):
		return text, checkDepth(text)
	}
	return yamlToJSON(text)
}

func tooLarge() error {
	return invalid.Errorf("the schema is larger than the limit of %d MiB", MaxSize>>20).Hint(rightFileHint)
}

// gunzip measures before it allocates, so that refusing a bomb costs no memory.
func gunzip(packed []byte) ([]byte, error) {
	unpack := func(to io.Writer) (int64, error) {
		reader, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			return 0, err
		}
		return io.Copy(to, io.LimitReader(reader, MaxSize+1))
	}
	size, err := unpack(io.Discard)
	if err != nil {
		return nil, invalid.Errorf("the schema's gzip data is damaged: %w", err).Hint("download the file again")
	}
	if size > MaxSize {
		return nil, tooLarge()
	}
	unpacked := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = unpack(unpacked)
	return unpacked.Bytes(), err
}

// toUTF8 honours a byte order mark. It does not copy plain UTF-8, because schemas run to 100 MB.
func toUTF8(data []byte) ([]byte, error) {
	if !utf8.Valid(data) || bytes.HasPrefix(data, []byte("\ufeff")) {
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 {
		return data, nil
	}
	for offset := 0; ; {
		r, size := utf8.DecodeRune(data[offset:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return nil, invalid.Errorf("%s: the byte 0x%02X is not UTF-8 text", position(data, offset), data[offset]).
				Hint("a schema is JSON or YAML text; save it as UTF-8")
		}
		offset += size
	}
}

func checkDepth(text []byte) error {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
			if depth > maxDepth {
				return tooDeep(position(text, i))
			}
		case '}', ']':
			depth--
		}
	}
	return nil
}

func tooDeep(place string) error {
	return invalid.Errorf("%s: the schema nests deeper than the limit of %d levels", place, maxDepth).
		Hint("give inner types names under `types`, and refer to them with $ref")
}

func position(text []byte, offset int) string {
	before := text[:max(0, min(offset, len(text)))]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(before[lineStart:])+1)
}
