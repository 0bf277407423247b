package apidiff

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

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
		undecided := slices.DeleteFunc(slices.Clone(removed), func(old *api.Member) bool { return m.renames[old.Name].to != "" })
		m.pairMembers(undecided, added)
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

// pairMembers adds to m.renames. It tries the kinds of evidence in turn, the strongest first.
func (m memberComparison) pairMembers(removed, added []*api.Member) {
	olds, news := pointersTo(m.part.of(m.defs.old)), pointersTo(m.part.of(m.defs.new))
	taken := map[string]bool{}
	for _, r := range m.renames {
		taken[r.to] = true
	}
	record := func(old *api.Member, r rename) { m.renames[old.Name], taken[r.to] = r, true }
	// pairBy pairs the members that alone have some key, each among the given rivals on its side.
	pairBy := func(evidence Evidence, oldRivals, newRivals []*api.Member, key func(*api.Member, *api.Def) string) {
		oldByKey := uniqueBy(oldRivals, func(member *api.Member) []string { return []string{key(member, m.defs.old)} })
		newByKey := uniqueBy(newRivals, func(member *api.Member) []string { return []string{key(member, m.defs.new)} })
		for _, old := range removed {
			k := key(old, m.defs.old)
			current := newByKey[k]
			if current == nil || oldByKey[k] != old || taken[current.Name] || m.renames[old.Name].to != "" || api.Find(m.part.of(m.defs.old), current.Name) != nil {
				continue
			}
			if evidence == ByToken || m.couldSucceed(old, current) {
				certain := evidence == ByToken || evidence == ByDescription && slices.Equal(wordsOf(old.Name), wordsOf(current.Name))
				record(old, rename{current.Name, evidence, !certain})
			}
		}
	}

	pairBy(ByToken, removed, added, func(member *api.Member, _ *api.Def) string { return member.WireName })
	removed = m.pairByDeprecation(removed, news, record)
	if len(added) == 0 {
		return
	}
	pairBy(ByDescription, olds, news, func(member *api.Member, _ *api.Def) string { return hashKey(member.Docs) })
	pairBy(ByName, removed, added, func(member *api.Member, _ *api.Def) string { return strings.Join(wordsOf(member.Name), " ") })
	if m.part == Input && m.defs.old.HandWritten && m.defs.new.HandWritten {
		pairBy(ByPosition, removed, added, func(member *api.Member, def *api.Def) string {
			return strings.TrimPrefix(strconv.Itoa(slices.Index(def.Positional, member.Name)), "-1")
		})
	}
	// A name that only gains or loses a word is weak evidence, so it needs a required input that nothing else could replace.
	required := func(member *api.Member) bool { return m.part == Input && member.Need == api.Required }
	gone := slices.DeleteFunc(slices.Clone(removed), func(old *api.Member) bool { return !required(old) || m.renames[old.Name].to != "" })
	come := slices.DeleteFunc(slices.Clone(added), func(current *api.Member) bool { return !required(current) || taken[current.Name] })
	if len(gone) == 1 && len(come) == 1 && differByAWord(gone[0].Name, come[0].Name) && m.couldSucceed(gone[0], come[0]) {
		record(gone[0], rename{come[0].Name, ByName, true})
	}
}

func (m memberComparison) couldSucceed(old, current *api.Member) bool {
	return m.sameShape(old.Type, current.Type) && !meanOtherThings(old.Name, current.Name)
}

// sameShape compares two types, and allows a nested type to be renamed with its property.
func (m memberComparison) sameShape(old, current *api.Type) bool {
	switch {
	case old == nil || current == nil:
		return old == current
	case old.Ref != "" && current.Ref != "" && old.Ref != current.Ref:
		before, after := m.c.old.Index.LookupType(old.Ref), m.c.new.Index.LookupType(current.Ref)
		return before != nil && after != nil && mostlyAlike(before, after)
	}
	return old.Name == current.Name && slices.EqualFunc(old.Args, current.Args, m.sameShape)
}

// compareNameParameters compares the first parameter of a resource, which hand-written ones name as they like.
func (c *comparison) compareNameParameters(p pair) {
	before, after := p.old.NameParameter, p.new.NameParameter
	if before != after && before != "" && after != "" {
		d := c.report(rules.InputRenamed, p)
		d.Part, d.OldMember, d.NewMember = Input, &api.Member{Name: before, Lines: p.old.Lines}, &api.Member{Name: after, Lines: p.new.Lines}
		d.Evidence, d.Detail = ByPosition, "It is the first argument, the resource's name. "+renameNotes[ByPosition]
	}
}

func differByAWord(a, b string) bool {
	left, right := wordsOf(a), wordsOf(b)
	return len(without(left, right))+len(without(right, left)) == 1 && len(left) > 0 && len(right) > 0
}

// hashKey spells a description's hash for uniqueBy, as "" for none.
func hashKey(docs api.Docs) string {
	if docs.Hash == 0 {
		return ""
	}
	return strconv.FormatUint(docs.Hash, 36)
}

func pointersTo(members []api.Member) []*api.Member {
	pointers := make([]*api.Member, len(members))
	for i := range members {
		pointers[i] = &members[i]
	}
	return pointers
}
