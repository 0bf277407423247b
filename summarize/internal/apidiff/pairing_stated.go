package apidiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// pairByDeprecation pairs the members whose deprecation names one of news. It also gives up on
// those whose message points somewhere else, so that nothing guesses against it.
func (p *pairing) pairByDeprecation(news []*api.Member) {
	// A message has the provider's name for a list, which the bridge may have put in the plural.
	exact := uniqueBy(news, func(member *api.Member) []string { return []string{api.Normalize(member.Name)} })
	plural := uniqueBy(news, func(member *api.Member) []string { return singulars(api.Normalize(member.Name)) })
	find := func(name string) *api.Member { return cmp.Or(exact[api.Normalize(name)], plural[api.Normalize(name)]) }
	named, claims := map[*api.Member]mention{}, map[*api.Member]int{}
	p.left = slices.DeleteFunc(p.unpaired(), func(old *api.Member) bool {
		successor, _ := soleSuccessor(deprecationOf(old.Deprecation, old.Docs))
		current := find(successor.name)
		if current == nil || successor.isDefinition || strings.Contains(successor.name, ".") {
			return successor.isCode
		}
		named[old] = successor
		claims[current]++
		return true
	})
	for old, successor := range named {
		current := find(successor.name)
		before, after := old.Type.Single(), current.Type.Single()
		alike := p.m.sameShape(before, after)
		bothBlocks := before != nil && after != nil && before.Ref != "" && after.Ref != ""
		same, possible := sameValues(old, current)
		// Several members that become one are no rename.
		if claims[current] == 1 && (alike || bothBlocks) && (possible || successor.isRename) {
			p.record(old, current, ByDeprecation, !alike || !same && !successor.isRename)
		}
	}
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
		return false, len(api.Without(before, after)) == 0 || len(api.Without(after, before)) == 0
	}
	// An id under another name is often the id of something else.
	isID := len(wordsAmong(old.Name, []string{"id", "ids", "uuid", "arn", "urn"})) > 0
	return !isID && slices.Equal(wordsAmong(old.Name, valueKinds), wordsAmong(current.Name, valueKinds)), true
}
