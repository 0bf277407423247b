package pygen

import (
	"bytes"
	"regexp"
)

// The generator builds relative imports with path/filepath and then splits them on slashes. On
// Windows, a module two folders down therefore gets `from ...\.. import` for `from ... import`.
var backslashedImport = regexp.MustCompile(`(?m)^from \.\.\.(\\\.\.)+`)

func fixWindowsImports(source []byte) []byte {
	return backslashedImport.ReplaceAllFunc(source, func(match []byte) []byte {
		levels := 1 + bytes.Count(match, []byte(`\`))
		return append([]byte("from ."), bytes.Repeat([]byte("."), levels)...)
	})
}
