package analysis

import (
	"path"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pyapi"
)

// judgeExports decides about the files that only point at others. A change in an __init__.py is
// API if what it exports or registers came or went too, and unexplained if not.
func (c *comparison) judgeExports() {
	modules := map[string]bool{}
	addModule := func(file string, hasAPI bool) {
		for module := strings.TrimSuffix(file, path.Ext(file)); module != "."; module = path.Dir(module) {
			modules[module] = modules[module] || hasAPI
		}
	}
	tokens := map[string]bool{}
	for _, sides := range [][2]*side{{c.old, c.new}, {c.new, c.old}} {
		for name, file := range sides[0].changed {
			if file.counterpart == nil {
				addModule(name, file.changesAPI)
			}
		}
		for name := range sides[1].unexported {
			if file := sides[0].file(name); file != nil {
				addModule(name, file.changesAPI || sides[0].changed[name] == nil && len(file.parsed.Defs) > 0)
			}
		}
		for _, def := range sides[0].changedDefs.all {
			if other := sides[1].changedDefs.byName[keyOf(def)]; def.Kind == api.Resource && (other == nil || other.Token != def.Token) {
				tokens[def.Token] = true
			}
		}
	}
	for _, s := range []*side{c.old, c.new} {
		for _, file := range s.changed {
			if file.parsed != nil && (file.counterpart == nil || file.counterpart.parsed != nil) {
				file.judgeExports(modules, tokens)
			}
		}
		if stub, vars := s.changed["config/__init__.pyi"], s.changed[configFile]; stub != nil && vars != nil && vars.changesAPI {
			stub.changesAPI = stub.counterpart == nil || stub.parsed == nil || stub.counterpart.parsed == nil || !stub.parsed.ForwardsAlike(stub.counterpart.parsed)
		}
	}
}

// judgeExports looks at what this version of the file has and its counterpart lacks. modules has
// an entry for each module that came or went, which is true if API came or went with it.
func (s *source) judgeExports(modules, tokens map[string]bool) {
	other := &pyapi.File{ListsAllModules: s.parsed.ListsAllModules}
	if s.counterpart != nil {
		other = s.counterpart.parsed
	}
	for _, name := range api.Without(s.parsed.Exports, other.Exports) {
		isAPI, cameOrWent := modules[path.Join(path.Dir(s.name), name)]
		s.changesAPI = s.changesAPI || isAPI
		s.unexplained = s.unexplained || !cameOrWent
	}
	for _, target := range api.Without(s.parsed.LazyImports, other.LazyImports) {
		s.unexplained = s.unexplained || s.root != "." && !strings.HasPrefix(target, path.Base(s.root)+".")
	}
	if s.counterpart != nil && path.Base(s.root) != path.Base(s.counterpart.root) {
		return // the table names the package in every entry
	}
	// The first generators registered resources in each module, and later ones in a table at the top.
	if s.parsed.ListsAllModules != other.ListsAllModules || !s.parsed.ListsAllModules && other.Registry == nil {
		return
	}
	for token := range s.parsed.Registry {
		if s.parsed.Registry[token] != other.Registry[token] {
			s.changesAPI = s.changesAPI || tokens[token]
			s.unexplained = s.unexplained || !tokens[token]
		}
	}
}
