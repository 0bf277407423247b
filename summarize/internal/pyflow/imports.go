package pyflow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// wellKnown are the packages that library.go speaks of. A folder of that name does not stand in for them.
var wellKnown = []string{
	"pulumi", "typing", "typing_extensions", "collections", "copy", "dataclasses", "functools",
	"importlib", "itertools", "json", "logging", "os", "__future__",
}

func (p *pass) importModules(s *pysyntax.Import) {
	for _, alias := range s.Names {
		top, below, _ := strings.Cut(alias.Name.Name, ".")
		variable, target := top, ""
		if alias.As.Name != "" {
			variable, target = alias.As.Name, below
		}
		var values Values
		switch {
		case p.follower.sdk.IsPackage(top):
			origin := p.importOf(s, alias, variable, target)
			p.nameInSDK(below, origin, access{span: alias.Name.Span, node: alias})
			values = Values{p.resolve(target, origin)}
		case below == target:
			values = p.findModules(0, alias.Name.Name)
		default: // "import a.b" runs b, and binds a.
			p.findModules(0, alias.Name.Name)
			values = p.topModules(top, alias.Name.Name)
		}
		p.bind(variable, values, alias)
	}
}

func (p *pass) importFrom(s *pysyntax.ImportFrom) {
	top, below, _ := strings.Cut(s.Module.Name, ".")
	fromSDK := s.Level == 0 && p.follower.sdk.IsPackage(top)
	var modules Values
	if !fromSDK {
		modules = p.findModules(s.Level, s.Module.Name)
	}
	for _, alias := range s.Names {
		name, variable := alias.Name.Name, cmp.Or(alias.As.Name, alias.Name.Name)
		if top == "__future__" && name == "annotations" {
			p.scope.lazyAnnotations = true
		}
		taken := access{name: name, span: alias.Name.Span, at: alias, fixed: true}
		if fromSDK {
			origin := p.importOf(s, alias, variable, api.Join(below, name))
			modules, taken.node = Values{p.resolve(below, origin)}, alias
			if name == "*" || modules[0].(sdkName).form == api.NotFound {
				modules = p.nameInSDK(below, origin, access{span: s.Module.Span, node: alias})
			}
		}
		if name == "*" {
			p.write(&p.scope.module().stars, modules, alias)
		} else {
			p.bind(variable, p.attribute(modules, taken), alias)
		}
	}
}

func (p *pass) importOf(stmt pysyntax.Stmt, alias *pysyntax.Alias, variable, target string) *Import {
	return once(p, alias, nil, func() *Import {
		return &Import{File: p.unit.file, Statement: stmt, Alias: alias, Variable: variable, Target: target}
	})
}

// topModules returns what the first part of a dotted import names.
func (p *pass) topModules(top, dotted string) Values {
	var modules Values
	if !slices.Contains(wellKnown, top) {
		for _, found := range p.follower.program.findTopModule(p.unit.file, dotted) {
			modules = append(modules, p.visitModule(found))
		}
	}
	if len(modules) == 0 {
		return Values{outside(strings.Replace(top, "typing_extensions", "typing", 1))}
	}
	return modules
}

// findModules returns the module that an import names, after so many leading dots.
func (p *pass) findModules(level int, dotted string) Values {
	var modules Values
	parts := strings.FieldsFunc(dotted, func(r rune) bool { return r == '.' })
	if level == 0 {
		modules, parts = p.topModules(parts[0], dotted), parts[1:]
	} else {
		modules = Values{p.visitModule(path.Join(path.Dir(p.unit.file.Path), strings.Repeat("../", level-1)))}
	}
	for _, part := range parts {
		var inner Values
		for _, parent := range modules {
			switch parent := parent.(type) {
			case module:
				inner = append(inner, p.visitModule(path.Join(string(parent), part)))
			case outside:
				inner = append(inner, parent.member(part))
			}
		}
		modules = inner
	}
	return modules
}

// visitModule records an import, and goes through the module first as Python does, which saves passes.
func (p *pass) visitModule(name string) module {
	f, from := p.follower, p.unit.file
	if file := f.program.fileOf(name); file != nil {
		once(p, nil, file, func() bool {
			f.imports[from] = append(f.imports[from], file)
			return true
		})
		if u := f.modules[file]; u != nil && !u.started {
			f.goThrough(u)
		}
	}
	return module(name)
}

// moduleAttribute returns a variable or a submodule of one of the program's modules.
func (p *pass) moduleAttribute(m module, name string) Values {
	var values Values
	program := p.follower.program
	inner := path.Join(string(m), name)
	if (program.folders[string(m)] || m == ".") && program.hasModule(inner) {
		values = Values{p.visitModule(inner)}
	}
	u := p.follower.unitOf(m)
	if u == nil {
		return orUnknown(values)
	}
	v := u.scope.variable(name)
	if !v.bound {
		values = p.union(values, p.fromStars(u.scope, name, map[*scope]bool{}))
	}
	return p.union(values, p.read(&v.ever))
}

// fromStars returns what a module's star imports offer under a name.
func (p *pass) fromStars(s *scope, name string, seen map[*scope]bool) Values {
	if seen[s] {
		return nil
	}
	seen[s] = true
	var values Values
	for _, star := range p.read(&s.stars) {
		switch star := star.(type) {
		case sdkName:
			if found := p.resolve(api.Join(star.name, name), star.origin); found.form != api.NotFound {
				values = p.union(values, Values{found})
			}
		case module:
			if u := p.follower.unitOf(star); u != nil {
				values = p.union(values, p.union(p.read(&u.scope.variable(name).ever), p.fromStars(u.scope, name, seen)))
			}
		}
	}
	return values
}

func orUnknown(values Values) Values {
	if len(values) == 0 {
		return unknown
	}
	return values
}
