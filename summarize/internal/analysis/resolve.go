package analysis

import (
	"cmp"
	"path"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// Resolve implements [api.Index].
func (s *side) Resolve(name string) (*api.Def, api.Form) {
	if name != api.ConfigName && s.hasEntry(folderOf(name)) {
		return nil, api.Module
	}
	module, last := api.Split(name)
	if def, form := s.resolveIn(module, last); def != nil {
		return def, form
	}
	if file := folderOf(module) + ".py"; s.hasEntry(file) {
		// A program may name the file that defines a name, which the folder re-exports.
		folder, _ := api.Split(module)
		if def, form := s.resolveIn(folder, last); def != nil && def.File == file {
			return def, form
		}
	}
	if s.isModule(name) {
		return nil, api.Module
	}
	return nil, api.NotFound
}

// resolveIn finds a module's definition of a name, or the definition that the name is a variant of.
func (s *side) resolveIn(module, name string) (*api.Def, api.Form) {
	if def := cmp.Or(s.Lookup(api.Join(module, name)), s.LookupType(api.Join(module, name))); def != nil {
		return def, api.Itself
	}
	if def := s.lookup(module, tableKey{api.Join(module, strings.TrimPrefix(name, "Awaitable")), className}); def != nil {
		if def.Kind == api.Resource {
			return def, api.ArgsClass
		}
		return def, api.ResultClass
	}
	if def := s.LookupType(api.Join(module, strings.TrimSuffix(name, "Dict"))); def != nil && def.Kind == api.InputType {
		return def, api.DictVariant
	}
	if def := s.Lookup(api.Join(module, strings.TrimSuffix(name, "_output"))); def != nil && def.Kind == api.Function && !def.HandWritten {
		return def, api.OutputVariant
	}
	return nil, api.NotFound
}

func (s *side) isModule(name string) bool {
	return s.hasEntry(folderOf(name)) || s.hasEntry(folderOf(name)+".py")
}

// hasEntry reports whether the package has a file or folder of exactly that name. It lists the
// folder, because some file systems would take "Provider.py" for "provider.py".
func (s *side) hasEntry(name string) bool {
	return name == "." || s.tree.entries(path.Join(s.root, path.Dir(name)))[path.Base(name)]
}
