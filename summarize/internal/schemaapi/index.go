package schemaapi

import (
	"cmp"
	"slices"
	"sync"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// Index is one version of the API in one language. It builds a definition when it is first asked for.
type Index struct {
	// Package is what programs import the SDK by.
	Package string
	// Changed are the definitions that may differ from the other version's.
	Changed []*api.Def

	schema   *schema
	language *Language
	speller  speller
	// options are the settings of the language's generator.
	options map[string]any
	python  struct {
		Modules map[string]string `json:"moduleNameOverrides"`
	}
	places map[*entry]places
	// types has the nested types and enums by path, and others has all else.
	types, others map[string]*entry

	mutex   sync.Mutex
	defs    map[*entry][]*api.Def
	entries map[*api.Def]*entry
}

// place is where a definition stands in the SDK. The zero value is nowhere.
type place struct {
	kind         api.Kind
	module, name string
}

func (p place) path() string { return api.Join(p.module, p.name) }

// places are a nested type's input class and output class. Any other definition has the same place in both.
type places struct{ input, output place }

func newIndex(s *schema, language *Language) (*Index, error) {
	x := &Index{
		schema: s, language: language, places: make(map[*entry]places, len(s.entries)), types: map[string]*entry{}, others: map[string]*entry{},
		defs: map[*entry][]*api.Def{}, entries: map[*api.Def]*entry{},
	}
	x.speller = language.newSpeller(s)
	err := cmp.Or(s.decodeOptions(language.schemaKey, x.speller), s.decodeOptions(language.schemaKey, &x.options), s.decodeOptions("python", &x.python))
	if err != nil {
		return nil, err
	}
	x.Package = x.speller.packageName()
	for _, e := range s.entries {
		found := x.placesOf(e)
		x.places[e] = found
		byPath := x.others
		if e.key.group == types {
			byPath = x.types
		}
		for _, p := range []place{found.input, found.output} {
			if p != (place{}) {
				byPath[p.path()] = e
			}
		}
	}
	return x, nil
}

// placesOf must be called in the order of the entries, since Go gives a name to whoever asks first.
func (x *Index) placesOf(e *entry) places {
	kind := [...]api.Kind{resources: api.Resource, types: api.Enum, functions: api.Function, config: api.Config}[e.key.group]
	switch {
	case len(e.overlayLanguages) > 0 && !slices.Contains(e.overlayLanguages, x.language.schemaKey):
		return places{}
	case e.owner != nil:
		owner, name := x.places[e.owner].input, x.speller.methodName(e.name)
		if owner == (place{}) || name == "" {
			return places{}
		}
		method := place{api.Method, owner.module, owner.name + "." + name}
		return places{method, method}
	case e.key.group != types || e.base != "":
		module, name := x.speller.place(e, kind)
		return places{place{kind, module, name}, place{kind, module, name}}
	}
	var found places
	// The speller is asked even for a class that nothing uses, as Go reserves its name.
	if module, name := x.speller.place(e, api.InputType); e.usage&anyInput != 0 {
		found.input = place{api.InputType, module, name}
	}
	if module, name := x.speller.place(e, api.OutputType); e.usage&anyOutput != 0 {
		found.output = place{api.OutputType, module, name}
	}
	return found
}

func (x *Index) collectChanged(changed map[key]bool) {
	for _, e := range x.schema.entries {
		if changed[e.key] {
			x.Changed = append(x.Changed, x.defsOf(e)...)
		}
	}
}

// defsOf returns what a schema's definition becomes: up to two classes for a nested type, else one definition.
func (x *Index) defsOf(e *entry) []*api.Def {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	defs, built := x.defs[e]
	if built || e == nil {
		return defs
	}
	for _, p := range slices.Compact([]place{x.places[e].input, x.places[e].output}) {
		if p != (place{}) {
			def := x.build(e, p)
			defs, x.entries[def] = append(defs, def), e
		}
	}
	x.defs[e] = defs
	return defs
}

func (x *Index) entryOf(def *api.Def) *entry {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	return x.entries[def]
}

func (x *Index) find(byPath map[string]*entry, path string) *api.Def {
	for _, def := range x.defsOf(byPath[path]) {
		if def.Path() == path {
			return def
		}
	}
	return nil
}

// Lookup returns the resource, function, method or config with that path, or nil.
func (x *Index) Lookup(path string) *api.Def { return x.find(x.others, path) }

// LookupType returns the nested type or enum with that path, or nil.
func (x *Index) LookupType(ref string) *api.Def { return x.find(x.types, ref) }

// Resolve knows each definition by its path alone.
func (x *Index) Resolve(name string) (*api.Def, api.Form) {
	if def := cmp.Or(x.Lookup(name), x.LookupType(name)); def != nil {
		return def, api.Itself
	}
	return nil, api.NotFound
}

// Users returns the definitions that have a member whose type mentions ref, ordered by path.
func (x *Index) Users(ref string) []*api.Def {
	var users []*api.Def
	for _, user := range x.types[ref].allUsers() {
		for _, def := range x.defsOf(user) {
			if slices.Contains(slices.Collect(def.Refs), ref) {
				users = append(users, def)
			}
		}
	}
	return sortedByPath(users)
}

// Roots returns all resources and functions, ordered by path.
func (x *Index) Roots() []*api.Def {
	var roots []*api.Def
	for _, e := range x.schema.entries {
		if kind := x.places[e].input.kind; kind == api.Resource || kind == api.Function {
			roots = append(roots, x.defsOf(e)...)
		}
	}
	return sortedByPath(roots)
}

func sortedByPath(defs []*api.Def) []*api.Def {
	slices.SortStableFunc(defs, func(a, b *api.Def) int { return cmp.Compare(a.Path(), b.Path()) })
	return defs
}
