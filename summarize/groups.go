package summarize

import (
	"cmp"
	"slices"
	"strings"
)

// membersPerEntry keeps an entry to a line or two.
const membersPerEntry = 10

// ruleGroup is the findings of one rule.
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

// changesAt returns the findings that are shown under a level.
func (r *Report) changesAt(level Level) []Change {
	return filter(r.Changes, func(c Change) bool { return c.shownLevel() == level })
}

// groupByRule returns a group for each rule, those with a risky finding first. With byPath, nested
// properties are named by their paths.
func groupByRule(changes []Change, byPath bool) []ruleGroup {
	var risky, others []ruleGroup
	for _, changes := range groupBy(changes, func(c Change) string { return c.Rule }) {
		first, named := changes[0], changes
		if byPath {
			named = allByPath(changes)
		}
		group := ruleGroup{
			phrase: phraseOf(first.Rule), advice: first.adviceFor(len(changes)), limits: summaryLimitsOf(first.Level),
			changes: changes, entries: foldChanges(named),
		}
		if group.isRisky() {
			group.limits = noLimits
			risky = append(risky, group)
		} else {
			others = append(others, group)
		}
	}
	return append(risky, others...)
}

func allByPath(changes []Change) []Change {
	var all []Change
	for _, change := range changes {
		all = append(all, change.byPath()...)
	}
	return all
}

func (g ruleGroup) isRisky() bool { return slices.ContainsFunc(g.changes, Change.isRisky) }

// foldChanges gathers the owners of each member, then the members that have the same owners.
// The entries with the most owners come first.
func foldChanges(changes []Change) []entry {
	type key struct {
		owner, member string
		facts         facts
	}
	memberKey := func(c Change) key {
		if c.Member == "" {
			return key{owner: c.ownerName(), facts: c.facts()}
		}
		return key{member: c.Member, facts: c.facts()}
	}
	var entries []entry
	open := map[key]int{}
	for _, same := range groupBy(changes, memberKey) {
		one := entry{owners: mapped(same, Change.ownerName), facts: same[0].facts()}
		if member := same[0].Member; member != "" {
			owners := key{owner: strings.Join(one.owners, "\x00"), facts: one.facts}
			if at, seen := open[owners]; seen && entries[at].hasRoomFor(member) {
				entries[at].members = append(entries[at].members, member)
				continue
			}
			one.members, open[owners] = []string{member}, len(entries)
		}
		entries = append(entries, one)
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(len(b.owners), len(a.owners)) })
	return entries
}

func (e entry) hasRoomFor(member string) bool {
	return len(e.members) < membersPerEntry && len(strings.Join(e.members, ""))+len(member) <= nameBytesPerLine
}

// count is the number of findings in the entry.
func (e entry) count() int {
	return max(len(e.members), 1) * len(e.owners)
}

// isOnlyAName reports whether the entry is one finding with no facts.
func (e entry) isOnlyAName() bool {
	return e.count() == 1 && e.facts == facts{}
}
