package apidiff

import (
	"cmp"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// typeLink is two nested types that stand in the same place on the two sides, under different names.
type typeLink struct {
	oldRef, newRef string
	// owners have the members whose types they are.
	owners pair
	// member is the difference of those members, if there is one that the change of type is part of.
	member *Difference
}

// linkTypes queues the nested types that two versions of a member have under different names.
func (m memberComparison) linkTypes(old, current *api.Member, d *Difference) {
	if old.Type == current.Type {
		return
	}
	before, after := slices.Collect(old.Type.Refs()), slices.Collect(current.Type.Refs())
	if len(before) != len(after) {
		return
	}
	for i := range before {
		// In a union, a type that only changed its position is still there.
		if !slices.Contains(after, before[i]) && !slices.Contains(before, after[i]) {
			m.c.links = append(m.c.links, typeLink{before[i], after[i], m.defs, d})
		}
	}
}

// compareLinkedTypes compares the nested types that were renamed with their property or resource,
// and then the types inside those.
func (c *comparison) compareLinkedTypes() {
	compared := map[pair]bool{}
	for i := 0; i < len(c.links); i++ {
		link := c.links[i]
		p := pair{old: c.old.Index.LookupType(link.oldRef), new: c.new.Index.LookupType(link.newRef)}
		if p.old == nil || p.new == nil || p.old.Kind != p.new.Kind || compared[p] {
			continue
		}
		isGone, isNew := c.new.Index.LookupType(link.oldRef) == nil, c.old.Index.LookupType(link.newRef) == nil
		if !isGone && !link.owners.isMove() {
			continue
		}
		compared[p] = true
		alike := mostlyAlike(p.old, p.new)
		if _, taken := c.typeSuccessors[p.old]; isGone && !taken {
			c.typeSuccessors[p.old] = succession{p.new, ByPosition, !alike}
		}
		// A type that is wholly another, or that both sides have, needs no findings of its own.
		p.cause = link.owners.cause
		if !isNew || !alike {
			p.cause = cmp.Or(p.cause, link.member)
		}
		c.compareContents(p)
	}
}
