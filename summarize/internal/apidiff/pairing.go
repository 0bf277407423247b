package apidiff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// pairing finds the successors of one part's removed members.
type pairing struct {
	m memberComparison
	// left are the removed members that may still get a successor.
	left []*api.Member
	// taken has the names of the successors so far.
	taken map[string]bool
}

// pairMembers adds to m.renames. It tries the kinds of evidence in turn, the strongest first.
func (m memberComparison) pairMembers(removed, added []*api.Member) {
	p := &pairing{m: m, left: removed, taken: map[string]bool{}}
	for _, r := range m.renames {
		p.taken[r.to] = true
	}
	all := pointersTo(m.part.of(m.defs.new))
	p.pairByKey(ByToken, added, func(member *api.Member) string { return member.WireName })
	p.pairByDeprecation(all)
	p.pairByKey(ByDescription, all, func(member *api.Member) string { return hashKey(member.Docs) })
	p.pairByKey(ByName, all, func(member *api.Member) string { return strings.Join(wordsOf(member.Name), " ") })
	if m.part == Input && m.defs.old.HandWritten && m.defs.new.HandWritten {
		positions := map[*api.Member]string{}
		for _, def := range []*api.Def{m.defs.old, m.defs.new} {
			for i, name := range def.Positional {
				positions[def.Input(name)] = strconv.Itoa(i)
			}
		}
		p.pairByKey(ByPosition, added, func(member *api.Member) string { return positions[member] })
	}
	if m.part == Input {
		p.pairRequired(added)
	}
}

func (p *pairing) record(old, current *api.Member, evidence Evidence, guess bool) {
	p.m.renames[old.Name], p.taken[current.Name] = rename{current.Name, evidence, guess}, true
}

// unpaired returns those of p.left that have no successor yet.
func (p *pairing) unpaired() []*api.Member {
	p.left = slices.DeleteFunc(p.left, func(old *api.Member) bool { return p.m.renames[old.Name].to != "" })
	return p.left
}

// pairByKey pairs a removed member and a candidate that alone have some key.
func (p *pairing) pairByKey(evidence Evidence, candidates []*api.Member, key func(*api.Member) string) {
	keys := func(member *api.Member) []string { return []string{key(member)} }
	olds, news := uniqueBy(p.unpaired(), keys), uniqueBy(candidates, keys)
	for _, old := range p.left {
		current := news[key(old)]
		if current == nil || olds[key(old)] != old || p.taken[current.Name] {
			continue
		}
		sameWords := slices.Equal(wordsOf(old.Name), wordsOf(current.Name))
		// Neighbours often share a description. One succeeds the other only if that was on its way out.
		isNeighbour := api.Find(p.m.part.of(p.m.defs.old), current.Name) != nil && !sameWords && old.Deprecation == ""
		if evidence == ByToken || !isNeighbour && p.m.couldSucceed(old, current) {
			p.record(old, current, evidence, evidence != ByToken && (evidence != ByDescription || !sameWords))
		}
	}
}

// pairRequired pairs the one required input that went with the one that came, if their names
// differ by a word. For optional inputs that would be too little: address and private_address.
func (p *pairing) pairRequired(added []*api.Member) {
	notRequired := func(member *api.Member) bool { return member.Need != api.Required }
	gone := slices.DeleteFunc(slices.Clone(p.unpaired()), notRequired)
	come := slices.DeleteFunc(slices.Clone(added), func(current *api.Member) bool { return notRequired(current) || p.taken[current.Name] })
	if len(gone) == 1 && len(come) == 1 && differByAWord(gone[0].Name, come[0].Name) && p.m.couldSucceed(gone[0], come[0]) {
		p.record(gone[0], come[0], ByName, true)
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

func differByAWord(a, b string) bool {
	left, right := wordsOf(a), wordsOf(b)
	return len(api.Without(left, right))+len(api.Without(right, left)) == 1 && len(left) > 0 && len(right) > 0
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
