package apidiff

import (
	"cmp"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// rename pairs a member that is gone with its successor in the same definition.
type rename struct {
	to       string
	evidence Evidence
	guess    bool
}

var renameNotes = map[Evidence]string{
	ByToken:       "Both have one name in the provider.",
	ByDeprecation: "Its deprecation names the successor.",
	ByPosition:    "Calls by position still work.",
	ByDescription: "Both have the same type and description.",
	ByName:        "Their names and types are alike.",
}

// findRenames reports the removed members that have a successor, and returns the other removed and added ones.
func (m memberComparison) findRenames(removed, added []*api.Member) (stillRemoved, stillAdded []*api.Member) {
	if len(removed) == 0 || m.defs.new.Kind == api.Config {
		return removed, added
	}
	if m.part != State {
		m.pairMembers(slices.Clone(removed), added)
	}
	paired := map[*api.Member]bool{}
	for _, old := range removed {
		r := m.renames[old.Name]
		current := api.Find(m.part.of(m.defs.new), r.to)
		if current == nil {
			continue
		}
		paired[old], paired[current] = true, true
		list := listRule(old.Type, current.Type)
		d := m.report(cmp.Or(list, m.pick(rules.InputRenamed, rules.OutputRenamed, "")), old, current)
		d.Evidence, d.Guess, d.Detail = r.evidence, r.guess, renameNotes[r.evidence]
		if r.evidence != ByDeprecation {
			d.repeatDeprecation(deprecationOf(old.Deprecation, old.Docs))
		}
		if r.guess && r.evidence == ByDeprecation {
			d.addDetail("The successor may take other values.")
		}
		if list == "" && api.Find(m.part.of(m.defs.old), r.to) == nil {
			m.compare(old, current)
		} else {
			m.linkTypes(old, current, d)
		}
	}
	isPaired := func(member *api.Member) bool { return paired[member] }
	return slices.DeleteFunc(removed, isPaired), slices.DeleteFunc(added, isPaired)
}

// compareNameParameters compares the first parameter of a resource, which hand-written ones name as they like.
func (c *comparison) compareNameParameters(p pair) {
	before, after := p.old.NameParameter, p.new.NameParameter
	if before != after && before != "" && after != "" {
		d := c.reportMember(rules.InputRenamed, p, Input, &api.Member{Name: before, Lines: p.old.Lines}, &api.Member{Name: after, Lines: p.new.Lines})
		d.Evidence, d.Detail = ByPosition, "It is the first argument, the resource's name. "+renameNotes[ByPosition]
	}
}
