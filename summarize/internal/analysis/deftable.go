package analysis

import (
	"cmp"
	"slices"
	"sync"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// tableKey is a dotted name below the package. A nested type may have the name of a resource beside it.
type tableKey struct {
	path string
	kind nameKind
}

type nameKind uint8

const (
	ownName nameKind = iota
	typeName
	// className is the name of a resource's arguments class, or of a function's result class.
	className
)

// defTable holds definitions, one for each name.
type defTable struct {
	all    []*api.Def
	byName map[tableKey]*api.Def
	// users maps a Type.Ref to the definitions that mention it.
	users func() map[string][]*api.Def
}

func keyOf(def *api.Def) tableKey {
	if def.IsType() {
		return tableKey{def.Path(), typeName}
	}
	return tableKey{def.Path(), ownName}
}

// newDefTable keeps the first definition of each name, but prefers anything to a variable, which
// may only be an import.
func newDefTable(defs []*api.Def) *defTable {
	t := &defTable{byName: make(map[tableKey]*api.Def, len(defs))}
	keys := make([]tableKey, len(defs))
	for i, def := range defs {
		keys[i] = keyOf(def)
		if earlier := t.byName[keys[i]]; earlier == nil || earlier.Kind == api.Variable && def.Kind != api.Variable {
			t.byName[keys[i]] = def
		}
	}
	for i, def := range defs {
		if t.byName[keys[i]] != def {
			continue
		}
		t.all = append(t.all, def)
		if class := cmp.Or(def.ArgsClass, def.ResultClass); class != "" {
			t.byName[tableKey{api.Join(def.Module, class), className}] = def
		}
	}
	t.users = sync.OnceValue(func() map[string][]*api.Def { return usersByType(t.all) })
	return t
}

func usersByType(defs []*api.Def) map[string][]*api.Def {
	users := make(map[string][]*api.Def, len(defs))
	for _, def := range defs {
		for ref := range def.Refs {
			if known := users[ref]; len(known) == 0 || known[len(known)-1] != def {
				users[ref] = append(known, def)
			}
		}
	}
	return users
}

func sortedByPath(defs []*api.Def) []*api.Def {
	slices.SortStableFunc(defs, func(a, b *api.Def) int { return cmp.Or(cmp.Compare(a.Module, b.Module), cmp.Compare(a.Name, b.Name)) })
	return defs
}
