package summarize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// membersPerEntry keeps an entry to a line or two.
const membersPerEntry = 10

// ruleGroup is the findings of one rule at one level.
type ruleGroup struct {
	phrase  phrase
	advice  string
	limits  summaryLimits
	changes []Change
	entries []entry
}

// entry is one line of a report: the same change to each of its members in each of its owners.
type entry struct {
	// members is empty for a finding about an owner as a whole.
	members []string
	owners  []string
	facts   facts
}

// facts are what a finding adds to its name and its rule's phrase.
type facts struct {
	newName, before, after, detail string
}

// ruleGroups groups the findings at a level by their rule.
func (r *Report) ruleGroups(level Level) []ruleGroup {
	var ids []string
	byRule := map[string][]Change{}
	for _, change := range r.Changes {
		if change.Level != level {
			continue
		}
		if byRule[change.Rule] == nil {
			ids = append(ids, change.Rule)
		}
		byRule[change.Rule] = append(byRule[change.Rule], change)
	}
	groups := make([]ruleGroup, len(ids))
	for i, id := range ids {
		phrase, advice := wordingOf(id)
		changes := byRule[id]
		groups[i] = ruleGroup{
			phrase: phrase, advice: english.Pronouns(len(changes), advice), limits: summaryLimitsOf(level),
			changes: changes, entries: foldChanges(changes, phrase),
		}
	}
	return groups
}

// foldChanges gathers the owners of each member, then the members that have the same owners.
// The entries with the most owners come first.
func foldChanges(changes []Change, phrase phrase) []entry {
	type key struct {
		name  string
		facts facts
	}
	var byMember []entry
	index := map[key]int{}
	for _, change := range changes {
		known := change.facts(phrase)
		if change.Member == "" {
			byMember = append(byMember, entry{owners: []string{change.ownerName()}, facts: known})
			continue
		}
		at, seen := index[key{change.Member, known}]
		if !seen {
			at = len(byMember)
			index[key{change.Member, known}] = at
			byMember = append(byMember, entry{members: []string{change.Member}, facts: known})
		}
		byMember[at].owners = append(byMember[at].owners, change.ownerName())
	}

	var entries []entry
	clear(index)
	for _, one := range byMember {
		if len(one.members) > 0 {
			owners := key{strings.Join(one.owners, "\x00"), one.facts}
			if at, seen := index[owners]; seen && len(entries[at].members) < membersPerEntry {
				entries[at].members = append(entries[at].members, one.members...)
				continue
			}
			index[owners] = len(entries)
		}
		entries = append(entries, one)
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(len(b.owners), len(a.owners)) })
	return entries
}

func (c Change) facts(phrase phrase) facts {
	switch {
	case !phrase.values, c.keepsElementType():
		return facts{newName: c.NewMember, detail: c.Detail}
	case c.Before != "" && (c.Before == c.Member || c.Before == c.ownerName()):
		return facts{newName: c.After, detail: c.Detail}
	}
	return facts{newName: c.NewMember, before: c.Before, after: c.After, detail: c.Detail}
}

var wrappers = strings.NewReplacer("Optional[", "", "Sequence[", "", "]", "")

// keepsElementType reports whether the elements keep their type, so that the two types would only repeat the rule.
func (c Change) keepsElementType() bool {
	rule := rules.ID(c.Rule)
	return (rule == rules.ListBecameSingle || rule == rules.SingleBecameList) && wrappers.Replace(c.Before) == wrappers.Replace(c.After)
}

// ownerName is the owner as a program names it, below the package.
func (c Change) ownerName() string {
	return dotted(c.Module, c.Owner)
}

func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ".")
}

// count is the number of findings in the entry.
func (e entry) count() int {
	return max(len(e.members), 1) * len(e.owners)
}

// isOnlyAName reports whether the entry is one finding with no facts.
func (e entry) isOnlyAName() bool {
	return e.count() == 1 && e.facts == facts{}
}
