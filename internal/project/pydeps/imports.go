package pydeps

import (
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
	"github.com/sdkregen/sdkregen/summarize"
)

// Import is how a program uses a package.
type Import int

// The ways, each of which includes those before it.
const (
	NotImported Import = iota
	Imported
	// CalledLikeSDK is set where the program may construct a resource, an input type or a lookup with it.
	CalledLikeSDK
)

var (
	importStatement = regexp.MustCompile(`(?m)(?:^|[;:])[ \t\x{feff}]*(?:from[ \t]+(\w[\w.]*)[ \t]+import[ \t]*(\([^)]*\)|.*)|import[ \t]+([\w \t.,]+))`)
	identifier      = regexp.MustCompile(`\w+`)
	// sdkCall is a class that gets a name first, Class.get, an Args class, a get_ function, a subclass, or a config value.
	sdkCall = regexp.MustCompile(`^(?:\w+\.)*(?:[A-Z]\w*(?:\.get)?\(\s*(?:resource_name\b|["']|[\w.]+\s*["'(\[,)+%]|\*)|[A-Z]\w*(?:Args|\):)|get_\w+\(|config\.\w)`)
)

// Imports returns how a program's Python files use each top-level module, by its normalised name.
// It only skims the text, which is enough to decide whether a package is worth a closer look.
func Imports(program fs.FS) map[string]Import {
	imports := map[string]Import{}
	_ = fs.WalkDir(program, ".", func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
		case entry.IsDir() && name != "." && summarize.IsToolCache(program, name):
			return fs.SkipDir
		case path.Ext(name) == ".py" && entry.Type().IsRegular():
			source, _ := textfile.ReadBytes(program, name, textfile.MaxSize) // a larger file holds data
			addImports(imports, string(source))
		}
		return nil
	})
	return imports
}

func addImports(imports map[string]Import, source string) {
	// modules maps each word of an import statement to the modules that it may stand for.
	modules := map[string][]string{}
	for _, match := range importStatement.FindAllStringSubmatch(source, -1) {
		clauses := strings.Split(match[3], ",")
		if match[1] != "" {
			clauses = []string{match[1] + " " + match[2]}
		}
		for _, clause := range clauses {
			words := identifier.FindAllString(clause, -1)
			for _, word := range words {
				module := pypi.Normalize(words[0])
				imports[module], modules[word] = max(imports[module], Imported), append(modules[word], module)
			}
		}
	}
	for _, span := range identifier.FindAllStringIndex(source, -1) {
		word := source[span[0]:span[1]]
		isAttribute := strings.HasSuffix(source[:span[0]], ".")
		if modules[word] != nil && !isAttribute && sdkCall.MatchString(source[span[0]:]) {
			for _, module := range modules[word] {
				imports[module] = CalledLikeSDK
			}
			delete(modules, word)
		}
	}
}
