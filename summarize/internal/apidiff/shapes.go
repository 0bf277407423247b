package apidiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// maxSteps bounds the work on one pair of types: two unions of 500 choices. Past it they count as different.
const maxSteps = 250_000

// typeJudge decides whether one type can stand for another.
type typeJudge struct {
	c *comparison
	// moved is set within a definition that has a new name, as then its nested types have too.
	moved  bool
	output bool
	steps  int
}

// fits reports whether every value of type inner is one of type outer.
func (j *typeJudge) fits(inner, outer *api.Type) bool {
	j.steps++
	switch {
	case j.steps > maxSteps:
		return false
	case outer.Name == api.Any, inner.Equal(outer):
		return true
	case inner.Name == api.Any:
		// Older generators write Any for every output that is a union.
		return j.output && outer.Name == api.Union && !slices.ContainsFunc(outer.Args, func(t *api.Type) bool { return t.Name == api.None })
	case inner.Name == api.Union || outer.Name == api.Union:
		return j.choicesFit(inner.Choices(), outer.Choices())
	case inner.Name == outer.Name && len(inner.Args) > 0:
		return slices.EqualFunc(inner.Args, outer.Args, j.fits)
	case inner.Ref != "" && outer.Ref != "":
		return j.moved
	case inner.Ref != "":
		enum := cmp.Or(j.c.new.Index.LookupType(inner.Ref), j.c.old.Index.LookupType(inner.Ref))
		return enum != nil && j.c.language.Accepts(outer.Name, enum.Base)
	}
	return j.c.language.Accepts(outer.Name, inner.Name)
}

func (j *typeJudge) choicesFit(inners, outers []*api.Type) bool {
	for _, inner := range inners {
		if !slices.ContainsFunc(outers, func(outer *api.Type) bool { return j.fits(inner, outer) }) {
			return false
		}
	}
	return true
}

// listRule recognises a list that became one of its elements, or the reverse.
func listRule(before, after *api.Type) rules.ID {
	switch {
	case before == nil || after == nil:
		return ""
	case isListOf(before, after):
		return rules.ListBecameSingle
	case isListOf(after, before):
		return rules.SingleBecameList
	}
	return ""
}

// isListOf allows a nested type to be renamed with its property.
func isListOf(list, single *api.Type) bool {
	if list.Name != api.Sequence || len(list.Args) != 1 || single.Name == api.Any {
		return false
	}
	return list.Args[0].Equal(single) || list.Args[0].Ref != "" && single.Ref != ""
}

// findRenamedLists reports the members that changed between singular and plural along with their
// type, and returns the others.
func (m memberComparison) findRenamedLists(removed, added []*api.Member) (stillRemoved, stillAdded []*api.Member) {
	if len(removed) == 0 || len(added) == 0 {
		return removed, added
	}
	candidates := map[string]*api.Member{}
	for _, current := range added {
		for _, clue := range singularClues(current) {
			candidates[clue] = current
		}
	}
	taken := map[*api.Member]bool{}
	for _, old := range removed {
		for _, clue := range singularClues(old) {
			if current := candidates[clue]; current != nil && !taken[current] && !taken[old] {
				if rule := listRule(old.Type, current.Type); rule != "" {
					d := m.report(rule, old, current)
					d.Evidence = ByName
					m.linkTypes(old, current, d)
					taken[old], taken[current] = true, true
				}
			}
		}
	}
	isTaken := func(member *api.Member) bool { return taken[member] }
	return slices.DeleteFunc(removed, isTaken), slices.DeleteFunc(added, isTaken)
}

// singularClues are what the singular and the plural of a property share: the singular of its
// name, or for irregular plurals its nested type.
func singularClues(member *api.Member) []string {
	clues := append([]string{member.Name}, singulars(member.Name)...)
	for ref := range member.Type.Refs() {
		return append(clues, "type "+ref)
	}
	return clues
}

// singulars are the names that name could be the plural of.
func singulars(name string) []string {
	var names []string
	for _, ending := range [][2]string{{"s", ""}, {"es", ""}, {"ies", "y"}, {"ices", "ex"}, {"ices", "ix"}, {"a", "um"}, {"a", "on"}} {
		if stem, found := strings.CutSuffix(name, ending[0]); found {
			names = append(names, stem+ending[1])
		}
	}
	return names
}
