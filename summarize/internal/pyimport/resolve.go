package pyimport

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

// pkg is one package that is being checked.
type pkg struct {
	folders *folders
	root    string
	modules map[string]*module // by file
	faults  []Fault
	// missingInits are the folders that have been reported, as many files may import one.
	missingInits map[string]bool
}

func checkPackage(folders *folders, root string) ([]Fault, error) {
	p := &pkg{folders: folders, root: root, modules: map[string]*module{}, missingInits: map[string]bool{}}
	if name := path.Base(root); root != "." && !pysyntax.IsIdentifier(name) {
		p.report(path.Join(root, initFile), Fault{Kind: PackageName, Reason: fmt.Sprintf("the package's name, %s, is not a Python identifier", name)})
	}
	p.requireInit(folders.packageAt(root))
	for files := folders.initFiles(root); len(files) > 0; files = p.importedBy(files) {
		if err := p.read(files); err != nil {
			return nil, err
		}
	}
	files := slices.Sorted(maps.Keys(p.modules))
	for _, file := range files {
		p.checkModule(file)
	}
	err := p.checkRequirements(files)
	return p.faults, err
}

func (p *pkg) report(file string, fault Fault) {
	fault.Package, fault.File = p.root, file
	p.faults = append(p.faults, fault)
}

// read reads files on all cores.
func (p *pkg) read(files []string) error {
	modules, err := treediff.Map(files, func(file string) (*module, error) { return readModule(p.folders.tree, file) })
	for i, file := range files {
		p.modules[file] = modules[i]
	}
	return err
}

// importedBy returns the files that are not read yet and that some others import.
func (p *pkg) importedBy(files []string) []string {
	unread := map[string]bool{}
	add := func(found location) {
		if found.file != "" && p.modules[found.file] == nil {
			unread[found.file] = true
		}
	}
	for _, file := range files {
		for _, statement := range p.modules[file].imports {
			target, _ := p.resolve(file, statement)
			add(target)
			for _, name := range statement.names {
				add(p.folders.submodule(target, name))
			}
		}
	}
	return slices.Sorted(maps.Keys(unread))
}

// resolve finds the module of an import. inside says that the import stays in this package.
func (p *pkg) resolve(file string, statement importStatement) (target location, inside bool) {
	parts := strings.FieldsFunc(statement.path, func(c rune) bool { return c == '.' })
	dir := path.Dir(file)
	if statement.level == 0 {
		if len(parts) == 0 || parts[0] != path.Base(p.root) {
			return location{}, false
		}
		dir, parts = p.root, parts[1:]
	}
	for range statement.level - 1 {
		if dir == p.root {
			return location{}, true
		}
		dir = path.Dir(dir)
	}
	target = p.folders.packageAt(dir)
	for _, part := range parts {
		target = p.folders.submodule(target, part)
	}
	return target, true
}

func (p *pkg) checkModule(file string) {
	m := p.modules[file]
	for _, fault := range m.faults {
		p.report(file, fault)
	}
	for _, statement := range m.imports {
		p.checkImport(file, statement)
	}
	// A package's __all__ is left alone, as it may also name modules.
	for name, line := range m.exports {
		if path.Base(file) != initFile && !m.names[name] && !p.offers(file, name, map[string]bool{}) {
			p.report(file, Fault{Kind: MissingName, Line: line, Reason: fmt.Sprintf("__all__ has %s, which the file does not define", name), Member: name})
		}
	}
}

func (p *pkg) checkImport(file string, statement importStatement) {
	target, inside := p.resolve(file, statement)
	written := strings.Repeat(".", statement.level) + statement.path
	missing := func(kind Kind, name, reason string) {
		p.report(file, Fault{Kind: kind, Line: statement.line, Reason: reason, Member: name})
	}
	switch {
	case !inside || target.isLink:
		return
	case !target.exists():
		missing(MissingModule, written, fmt.Sprintf("it imports %s, which is not there", written))
		return
	case statement.names == nil:
		p.requireInit(target)
	}
	for _, name := range statement.names {
		submodule := p.folders.submodule(target, name)
		switch {
		case submodule.exists():
			p.requireInit(submodule)
		case target.file == "":
			p.requireInit(target)
		case name == "*", target.file != file && p.offers(target.file, name, map[string]bool{file: true}):
		case target.dir == "":
			missing(MissingName, name, fmt.Sprintf("it imports %s from %s, which does not define it", name, written))
		default:
			missing(MissingModule, name, fmt.Sprintf("it imports %s from the package '%s', where it is not", name, written))
		}
	}
}

// requireInit reports a folder without an __init__.py. Python imports it, but as a module with no names.
func (p *pkg) requireInit(folder location) {
	if folder.file != "" || folder.dir == "" || p.missingInits[folder.dir] {
		return
	}
	p.missingInits[folder.dir] = true
	p.report(path.Join(folder.dir, initFile), Fault{Kind: MissingInit, Reason: "the file is missing, so the names of its folder cannot be reached"})
}

// offers reports whether a module may have a name, also through its star imports.
func (p *pkg) offers(file, name string, visited map[string]bool) bool {
	m := p.modules[file]
	if m.open || m.names[name] {
		return true
	}
	visited[file] = true
	return slices.ContainsFunc(m.imports, func(statement importStatement) bool {
		if !slices.Contains(statement.names, "*") {
			return false
		}
		// A module that is not ours, or that is reported as missing, may have any name.
		target, _ := p.resolve(file, statement)
		if target.file == "" {
			return true
		}
		exports := p.modules[target.file].exports
		return !visited[target.file] && (exports == nil || exports[name] > 0) && p.offers(target.file, name, visited)
	})
}
