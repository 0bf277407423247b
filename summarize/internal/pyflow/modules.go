package pyflow

import (
	"path"
	"strings"
)

// A module is named by its path without ".py", so "infra/net" is infra/net.py or the folder infra/net.

func (p *Program) indexModules() {
	p.byPath, p.folders, p.byName = map[string]*File{}, map[string]bool{}, map[string][]string{}
	for _, file := range p.Files {
		p.byPath[file.Path] = file
	}
	offer := func(module string) {
		if !p.isPackage(path.Dir(module)) {
			p.byName[path.Base(module)] = append(p.byName[path.Base(module)], module)
		}
	}
	for _, file := range p.Files {
		offer(strings.TrimSuffix(file.Path, ".py"))
		for folder := path.Dir(file.Path); folder != "." && !p.folders[folder]; folder = path.Dir(folder) {
			p.folders[folder] = true
			offer(folder)
		}
	}
}

func (p *Program) isPackage(folder string) bool {
	return p.byPath[path.Join(folder, "__init__.py")] != nil
}

// fileOf returns the file with a module's code, or nil for a folder without an __init__.py.
func (p *Program) fileOf(module string) *File {
	if file := p.byPath[path.Join(module, "__init__.py")]; file != nil {
		return file
	}
	return p.byPath[module+".py"]
}

func (p *Program) hasModule(module string) bool {
	return p.folders[module] || p.byPath[module+".py"] != nil
}

// findTopModule returns the modules that the first part of a dotted name can mean in a file.
// sys.path is unknown, so the folders above the file are tried first, and then the whole program.
func (p *Program) findTopModule(from *File, dotted string) []string {
	top, rest, _ := strings.Cut(dotted, ".")
	next, _, _ := strings.Cut(rest, ".")
	fits := func(module string) bool { return p.hasModule(module) && p.hasModule(path.Join(module, next)) }
	for folder := path.Dir(from.Path); ; folder = path.Dir(folder) {
		module := path.Join(folder, top)
		// Inside a package, a neighbour is imported by its bare name only where the package is also run.
		mayBeOnPath := !p.isPackage(folder) || folder == "." || p.byPath[path.Join(folder, "__main__.py")] != nil
		if mayBeOnPath && fits(module) && module+".py" != from.Path {
			return []string{module}
		}
		if folder == "." {
			break
		}
	}
	var found []string
	for _, module := range p.byName[top] {
		if fits(module) {
			found = append(found, module)
		}
	}
	return found
}
