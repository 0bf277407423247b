package sdkdir

import (
	"os"
	"path"
	"regexp"
	"strings"
)

var identifier = regexp.MustCompile(`\w+`)

// origins tells the generator's files from people's. The header alone cannot, as a copy has it too.
type origins struct {
	root *os.Root
	// indexes holds the identifiers in each folder's __init__.py, or nil where that is not generated.
	indexes map[string]map[string]bool
}

func newOrigins(root *os.Root) *origins {
	return &origins{root: root, indexes: map[string]map[string]bool{}}
}

// LooksGenerated returns those of the files in dir that a generator seems to have written.
func LooksGenerated(dir string, names []string) (map[string]bool, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	origins, generated := newOrigins(root), map[string]bool{}
	for _, name := range names {
		generated[name] = origins.looksGenerated(name)
	}
	return generated, nil
}

func (o *origins) looksGenerated(name string) bool {
	folder, base := path.Dir(name), path.Base(name)
	switch {
	case folder == ".":
		return (name == SetupPy || name == Pyproject) && packagedFolder(name, peek(o.root, name, maxSurveyed)) != ""
	case !isPython(name):
		return base == PluginFileName || (base == "py.typed" || base == "README.md") && o.isImported(folder)
	case !hasHeader(peek(o.root, name, headerSize)):
		return false
	case base == "__init__.py", base == "__init__.pyi", base == "_utilities.py", base == "_tables.py":
		return o.isImported(folder)
	}
	return o.isImported(folder) && o.index(folder)[strings.TrimSuffix(base, path.Ext(base))]
}

// isImported reports whether generated __init__.py files lead from the package's top to a folder.
func (o *origins) isImported(folder string) bool {
	parent := path.Dir(folder)
	return parent == "." || o.index(folder) != nil && o.index(parent)[path.Base(folder)] && o.isImported(parent)
}

func (o *origins) index(folder string) map[string]bool {
	names, known := o.indexes[folder]
	if known {
		return names
	}
	if text := peek(o.root, path.Join(folder, "__init__.py"), maxSurveyed); hasHeader(text) {
		names = map[string]bool{}
		for _, name := range identifier.FindAll(text, -1) {
			names[string(name)] = true
		}
	}
	o.indexes[folder] = names
	return names
}

func isPython(name string) bool { return path.Ext(name) == ".py" || path.Ext(name) == ".pyi" }
