package bot

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/regen"
)

// leftoverModules returns the generated modules that the schema no longer gives and nothing exports.
func leftoverModules(committed, fresh regen.Files) []string {
	var leftovers []string
	for _, name := range slices.Sorted(maps.Keys(committed)) {
		_, stays := fresh[name]
		extension := path.Ext(name)
		if !stays && (extension == ".py" || extension == ".pyi") && !isExported(committed, name) {
			leftovers = append(leftovers, name)
		}
	}
	return leftovers
}

// isExported reports whether each __init__.py on the way from the package's top imports the next step to a module.
func isExported(sdk regen.Files, file string) bool {
	for module := moduleOf(file); path.Dir(module) != "."; module = path.Dir(module) {
		name := regexp.QuoteMeta(path.Base(module))
		imports := regexp.MustCompile(`from \.` + name + ` import|from \. import (\([^)]*|.*)\b` + name + `\b|lazy_import\('[\w.]+\.` + name + `'\)`)
		if !imports.Match(sdk[path.Dir(module)+"/__init__.py"]) {
			return false
		}
	}
	return true
}

// isImportedByHand reports whether a hand-written module of the SDK seems to import one of the files.
func isImportedByHand(files []string, sdk regen.Files, generated []string) bool {
	var names []string
	for _, file := range files {
		names = append(names, regexp.QuoteMeta(path.Base(moduleOf(file))))
	}
	imports := regexp.MustCompile(`(?m)^\s*(from|import) .*\b(` + strings.Join(names, "|") + `)\b`)
	for name, content := range sdk {
		_, isGenerated := slices.BinarySearch(generated, name)
		if !isGenerated && path.Ext(name) == ".py" && imports.Match(content) {
			return true
		}
	}
	return false
}

// moduleOf returns a Python file's module, with slashes for its dots.
func moduleOf(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/__init__")
}
