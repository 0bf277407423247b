package apidiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// pairByDeprecation pairs the members whose deprecation names one of news. It returns the members
// that are left to guess at, which are not those whose message points somewhere else.
func (m memberComparison) pairByDeprecation(removed, news []*api.Member, record func(*api.Member, rename)) (rest []*api.Member) {
	// A message has the provider's name for a list, which the bridge may have put in the plural.
	exact := uniqueBy(news, func(member *api.Member) []string { return []string{api.Normalize(member.Name)} })
	plural := uniqueBy(news, func(member *api.Member) []string { return singulars(api.Normalize(member.Name)) })
	find := func(name string) *api.Member { return cmp.Or(exact[api.Normalize(name)], plural[api.Normalize(name)]) }
	named := map[*api.Member]mention{}
	claims := map[*api.Member]int{}
	for _, old := range removed {
		successor, found := soleSuccessor(deprecationOf(old.Deprecation, old.Docs))
		current := find(successor.name)
		switch {
		case m.renames[old.Name].to != "":
		case found && current != nil && !successor.isDefinition && !strings.Contains(successor.name, "."):
			named[old] = successor
			claims[current]++
		case !successor.isCode:
			rest = append(rest, old)
		}
	}
	for old, successor := range named {
		current := find(successor.name)
		// Several members that become one are no rename.
		if claims[current] > 1 || !m.sameShape(elementOf(old.Type), elementOf(current.Type)) {
			continue
		}
		if same, possible := sameValues(old, current); same || possible || successor.isRename {
			record(old, rename{current.Name, ByDeprecation, !same && !successor.isRename})
		}
	}
	return rest
}

// sameValues judges whether the successor that a deprecation names surely, or possibly, takes the same values.
func sameValues(old, current *api.Member) (same, possible bool) {
	before, after := wordsOf(old.Name), wordsOf(current.Name)
	switch {
	case slices.Equal(before, after), old.Docs.Hash != 0 && old.Docs.Hash == current.Docs.Hash, slices.Contains(singulars(current.Name), old.Name):
		return true, true
	case meanOtherThings(old.Name, current.Name):
		return false, false
	case old.Type != nil && old.Type.Name == "bool":
		// A switch with other words in its name may be turned around: isolated_network and public_network.
		return false, len(without(before, after)) == 0 || len(without(after, before)) == 0
	}
	// An id under another name is often the id of something else.
	isID := len(wordsAmong(old.Name, []string{"id", "ids", "uuid", "arn", "urn"})) > 0
	return !isID && slices.Equal(wordsAmong(old.Name, valueKinds), wordsAmong(current.Name, valueKinds)), true
}

// elementOf returns the type of a list's elements, and any other type as it is.
func elementOf(t *api.Type) *api.Type {
	if t != nil && t.Name == api.Sequence && len(t.Args) == 1 {
		return t.Args[0]
	}
	return t
}
