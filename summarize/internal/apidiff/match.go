package apidiff

import (
	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// match pairs the public definitions of two sides by name.
func (c *comparison) match() (matched []pair, removed, added []*api.Def) {
	for _, old := range c.old.Changed {
		switch current := c.newNames.find(old); {
		case old.Private:
		case current != nil:
			matched = append(matched, pair{old: old, new: current})
		default:
			removed = append(removed, old)
		}
	}
	for _, current := range c.new.Changed {
		if !current.Private && c.oldNames.find(current) == nil {
			added = append(added, current)
		}
	}
	return matched, removed, added
}

// name identifies a definition. scope is its module, or its file.
type name struct {
	scope, name string
	isType      bool
}

// names holds one side's definitions.
type names struct{ byModule, byFile map[name]*api.Def }

func newNames(defs []*api.Def) names {
	n := names{make(map[name]*api.Def, len(defs)), map[name]*api.Def{}}
	for _, def := range defs {
		n.byModule[name{def.Module, def.Name, def.IsType()}] = def
		if !def.IsType() {
			n.byFile[name{def.File, def.Name, false}] = def
		}
	}
	return n
}

// find returns this side's version of a definition from the other, or nil.
func (n names) find(def *api.Def) *api.Def {
	found := n.byModule[name{def.Module, def.Name, def.IsType()}]
	// A hand-written name stays the same one when its folder starts or stops re-exporting its file.
	inFile := n.byFile[name{def.File, def.Name, false}]
	if found == nil && inFile != nil && (inFile.HandWritten || def.HandWritten) {
		found = inFile
	}
	if found == nil || !sameFamily(def, found) {
		return nil
	}
	return found
}

// sameFamily is false where a function became a class, or the reverse. A variable may hold either.
func sameFamily(a, b *api.Def) bool {
	return a.Kind == api.Variable || b.Kind == api.Variable || (a.Kind == api.Function) == (b.Kind == api.Function)
}
