package analysis

import (
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pyapi"
)

// side is one version of a package, and its [api.Index].
//
// Every answer comes from the changed files, then from a set of equal files that the question
// alone determines. So it is the same whatever was asked before.
type side struct {
	tree *tree
	root string
	// changed are the files that differ, by their names below root.
	changed map[string]*source
	equal   *equalFiles
	// unexported are the names of the files that only the other side's __init__.py exports.
	unexported map[string]bool
	marks      replacementMarks

	// changedDefs holds the definitions of the changed files.
	changedDefs *defTable
	// The rest are caches.
	fileDefs    map[*source][]*api.Def
	moduleDefs  map[tableKey]*defTable
	moduleUsers map[string]map[string][]*api.Def
	roots       []*api.Def
}

// Lookup implements [api.Index].
func (s *side) Lookup(name string) *api.Def {
	module, _ := api.Split(name)
	def := s.lookup(module, tableKey{name, ownName})
	if def == nil && module != "" && !s.isModule(module) {
		module, _ = api.Split(module) // name may be Class.method
		def = s.lookup(module, tableKey{name, ownName})
	}
	return def
}

// LookupType implements [api.Index].
func (s *side) LookupType(ref string) *api.Def {
	module, _ := api.Split(ref)
	return s.lookup(module, tableKey{ref, typeName})
}

func (s *side) lookup(module string, key tableKey) *api.Def {
	if def := s.changedDefs.byName[key]; def != nil {
		return def
	}
	s.equal.mutex.Lock()
	defer s.equal.mutex.Unlock()
	holdsTypes, cacheKey := key.kind == typeName, tableKey{module, ownName}
	if holdsTypes {
		cacheKey.kind = typeName
	}
	if s.moduleDefs[cacheKey] == nil {
		files := slices.DeleteFunc(slices.Clone(s.equal.folders()[folderOf(module)]), func(file *source) bool { return pyapi.HoldsTypes(file.name) != holdsTypes })
		files = append(files, s.equal.named(folderOf(module)+".py")...)
		if module == "" && !holdsTypes {
			files = append(files, s.equal.named(configFile)...)
		}
		s.moduleDefs[cacheKey] = newDefTable(s.equalDefs(files))
	}
	return s.moduleDefs[cacheKey].byName[key]
}

// Users implements [api.Index].
func (s *side) Users(ref string) []*api.Def {
	s.equal.mutex.Lock()
	defer s.equal.mutex.Unlock()
	module, _ := api.Split(ref)
	if outer, last := api.Split(module); last == "outputs" {
		module = outer
	}
	if s.moduleUsers[module] == nil {
		files := slices.Concat(s.equal.folders()[folderOf(module)], s.equal.importing(module))
		s.moduleUsers[module] = usersByType(s.equalDefs(files))
	}
	return sortedByPath(slices.Concat(s.changedDefs.users()[ref], s.moduleUsers[module][ref]))
}

// Roots implements [api.Index].
func (s *side) Roots() []*api.Def {
	s.equal.mutex.Lock()
	defer s.equal.mutex.Unlock()
	if s.roots == nil {
		defs := slices.Concat(s.changedDefs.all, s.equalDefs(s.equal.where(func(name string) bool { return !pyapi.HoldsTypes(name) })))
		s.roots = sortedByPath(slices.DeleteFunc(defs, func(def *api.Def) bool {
			return def.Private || def.Kind != api.Resource && def.Kind != api.Function
		}))
	}
	return s.roots
}

// equalDefs reads equal files, and returns their definitions as this side has them.
func (s *side) equalDefs(files []*source) []*api.Def {
	var defs []*api.Def
	for _, file := range s.equal.read(files) {
		defs = append(defs, s.defsOf(file)...)
	}
	return defs
}

// defsOf completes a file's definitions with what the file alone does not show.
func (s *side) defsOf(file *source) []*api.Def {
	if file.parsed == nil || s.unexported[file.name] || path.Ext(file.name) != ".py" {
		return nil
	}
	if s.fileDefs[file] == nil {
		for _, def := range file.parsed.Defs {
			if def.HandWritten {
				def = s.inPublicModule(*def)
			}
			s.fileDefs[file] = append(s.fileDefs[file], s.marks.apply(def))
		}
	}
	return s.fileDefs[file]
}

// inPublicModule gives a hand-written name the module that programs import it from: its folder's,
// if the __init__.py there re-exports its file.
func (s *side) inPublicModule(def api.Def) *api.Def {
	stem := strings.TrimSuffix(path.Base(def.File), ".py")
	if init := s.file(path.Join(path.Dir(def.File), "__init__.py")); init != nil && init.starImports()["."+stem] {
		def.Module = strings.TrimSuffix(strings.TrimSuffix(def.Module, stem), ".")
	}
	def.Private = def.Private || strings.Contains("."+def.Module, "._")
	return &def
}

// file returns the readable file with that name below root, changed or equal, or nil.
func (s *side) file(name string) *source {
	if file := s.changed[name]; file != nil && file.parsed != nil {
		return file
	}
	if files := s.equal.read(s.equal.named(name)); len(files) > 0 {
		return files[0]
	}
	return nil
}

func folderOf(module string) string { return path.Clean(strings.ReplaceAll(module, ".", "/")) }
