package pyimport

import (
	_ "embed"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pyreq"
)

// standardLibrary has the public names in sys.stdlib_module_names of Python 3.14, in order.
var standardLibrary = strings.Fields(stdlibText)

//go:embed stdlib.txt
var stdlibText string

// distributionOf has the modules whose name is no part of their distribution's.
var distributionOf = map[string]string{"pkg_resources": "setuptools", "distutils": "setuptools", "google": "protobuf"}

// checkRequirements reports each module from outside, once, that nothing which the package requires has.
func (p *pkg) checkRequirements(files []string) error {
	if p.root == "." {
		return nil // its name and its requirements are outside the tree
	}
	requirements, statedIn, err := pyreq.Read(p.folders.tree, path.Dir(p.root))
	if err != nil || statedIn == "" {
		return err
	}
	required := slices.Collect(maps.Keys(requirements.Dependencies))
	done := map[string]bool{path.Base(p.root): true}
	for _, file := range files {
		for _, statement := range p.modules[file].imports {
			name, _, _ := strings.Cut(statement.path, ".")
			if statement.level > 0 || done[name] {
				continue
			}
			done[name] = true
			if !isAvailable(name, required) {
				reason := fmt.Sprintf("it imports %s, which the package does not require", name)
				p.report(file, Fault{Kind: UndeclaredImport, Line: statement.line, Reason: reason, Member: name})
			}
		}
	}
	return nil
}

// isAvailable takes a distribution to have the modules that its name holds, as PyYAML has yaml.
func isAvailable(module string, required []string) bool {
	if strings.HasPrefix(module, "_") || slices.Contains(standardLibrary, module) {
		return true
	}
	part := strings.ReplaceAll(strings.ToLower(module), "_", "-")
	return slices.ContainsFunc(required, func(name string) bool { return strings.Contains(name, part) || name == distributionOf[module] })
}
