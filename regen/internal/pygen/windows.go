package pygen

import (
	"bytes"
	"path"
	"regexp"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
)

// fixWindowsOutput mends what the generator gets wrong where paths have backslashes.
func fixWindowsOutput(files map[string][]byte, overlays []string) {
	for name, source := range files {
		files[name] = fixWindowsImports(source)
	}
	for _, overlay := range overlays {
		init := path.Join(path.Dir(overlay), "__init__.py")
		if source, ok := files[init]; ok {
			files[init] = withExport(source, python.PyName(strings.TrimSuffix(path.Base(overlay), ".py")))
		}
	}
}

const exportsHeading = "# Export this package's modules as members:\n"

var exportLine = regexp.MustCompile(`^from \.(\w+) import \*\n`)

// withExport makes an __init__.py export a hand-written module, in the generator's order. On
// Windows the generator does not see that the module lies in the same folder.
func withExport(init []byte, module string) []byte {
	source := string(init)
	if !strings.Contains(source, exportsHeading) {
		source = strings.Replace(source, "import typing\n", "import typing\n"+exportsHeading, 1)
	}
	_, rest, found := strings.Cut(source, exportsHeading)
	if !found {
		return init
	}
	for {
		line := exportLine.FindStringSubmatch(rest)
		if line != nil && line[1] == module {
			return init
		}
		if line == nil || line[1] == "_inputs" || line[1] > module {
			return []byte(strings.TrimSuffix(source, rest) + "from ." + module + " import *\n" + rest)
		}
		rest = rest[len(line[0]):]
	}
}

// The generator builds relative imports with path/filepath and then splits them on slashes. On
// Windows, a module two folders down therefore gets `from ...\.. import` for `from ... import`.
var backslashedImport = regexp.MustCompile(`(?m)^from \.\.\.(\\\.\.)+`)

func fixWindowsImports(source []byte) []byte {
	return backslashedImport.ReplaceAllFunc(source, func(match []byte) []byte {
		levels := 1 + bytes.Count(match, []byte(`\`))
		return append([]byte("from ."), bytes.Repeat([]byte("."), levels)...)
	})
}
