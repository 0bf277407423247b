package summarize

import (
	"math"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
)

// summaryLimits is how much of one rule a summary shows. The rest is only counted.
type summaryLimits struct {
	entries int
	// owners limits the owners that one entry names.
	owners int
	// names limits the entries that are only a name, which share one line.
	names int
}

var noLimits = summaryLimits{entries: math.MaxInt32, owners: math.MaxInt32, names: math.MaxInt32}

// ownersPerLine is the most owners that a complete list names beside their members.
const ownersPerLine = 4

func summaryLimitsOf(level Level) summaryLimits {
	if level == LevelBreaking {
		return summaryLimits{entries: 25, owners: 12, names: 40}
	}
	return summaryLimits{entries: 5, owners: ownersPerLine, names: 15}
}

// summary returns a few lines of a nested list, and whether they leave out names.
func (g ruleGroup) summary(s style) (lines []string, abridged bool) {
	if g.onlyNames() {
		return []string{g.headline(s, firstOf(s.codes(mapped(g.entries, entry.name)), g.limits.names)) + g.adviceSuffix(s)}, len(g.entries) > g.limits.names
	}
	only := g.entries[0]
	if len(g.entries) == 1 && len(only.owners) <= g.limits.owners && only.facts.detail == "" {
		return []string{g.headline(s, only.withNames(s)) + g.adviceSuffix(s)}, false
	}
	lines = []string{g.headline(s, "") + g.adviceSuffix(s)}
	for i, e := range g.entries {
		// A single entry that is left is shown, as "and 1 more" would take a line too.
		if i >= g.limits.entries && len(g.entries) > g.limits.entries+1 {
			left := 0
			for _, hidden := range g.entries[i:] {
				left += hidden.count()
			}
			return append(lines, "  - and "+english.Number(left)+" more"), true
		}
		switch {
		case len(e.owners) > g.limits.owners:
			abridged = true
			lines = append(lines, "  - "+g.withCount(e, s))
		case abridged && len(e.owners) > 1 && g.countsByNoun(e) && e.facts == facts{}:
			// Worded like the counted lines above it, so that the list reads evenly.
			lines = append(lines, "  - "+g.withCount(e, s)+": "+english.List(s.codes(e.owners)))
		default:
			lines = append(lines, "  - "+e.withNames(s))
		}
	}
	return lines, abridged
}

// complete returns a nested list with every name. suffix follows its headline.
func (g ruleGroup) complete(s style, suffix string) []string {
	lines := []string{g.headline(s, "") + suffix}
	var names []string
	for _, e := range g.entries {
		switch {
		case e.isOnlyAName():
			names = append(names, e.name())
		case len(e.owners) > ownersPerLine:
			lines = append(append(lines, "  - "+g.withCount(e, s)), s.nameLines("    - ", e.owners)...)
		default:
			lines = append(lines, "  - "+e.withNames(s))
		}
	}
	return append(lines, s.nameLines("  - ", names)...)
}

// firstOf lists at most limit items, and counts the rest.
func firstOf(items []string, limit int) string {
	if len(items) > limit {
		items = append(items[:limit:limit], english.Number(len(items)-limit)+" more")
	}
	return english.List(items)
}

func (g ruleGroup) onlyNames() bool {
	return !slices.ContainsFunc(g.entries, func(e entry) bool { return !e.isOnlyAName() })
}

func (g ruleGroup) title() string { return g.phrase.headline(len(g.changes)) }

func (g ruleGroup) headline(s style, names string) string {
	if names == "" {
		return "- " + s.strong(s.text(g.title())+".")
	}
	return "- " + s.strong(s.text(g.title())+":") + " " + names + "."
}

func (g ruleGroup) adviceSuffix(s style) string {
	if g.advice == "" {
		return ""
	}
	return " " + s.sentence(g.advice)
}

// name is the dotted name of an entry that holds one finding.
func (e entry) name() string { return dotted(slices.Concat(e.owners, e.members)...) }

// withNames names every member and owner of an entry.
func (e entry) withNames(s style) string {
	if e.count() == 1 {
		return s.code(truncate(e.name())) + e.facts.renamed(s) + e.facts.describe(s)
	}
	return english.List(s.codes(e.members)) + e.facts.renamed(s) + " on " + english.List(s.codes(e.owners)) + e.facts.describe(s)
}

// withCount says how many owners an entry has: "`region` is now optional on 150 outputs".
func (g ruleGroup) withCount(e entry, s style) string {
	where := " in " + english.Count(len(e.owners), "place")
	if g.countsByNoun(e) {
		where = " on " + english.Count(len(e.owners), g.phrase.noun)
	}
	return english.List(s.codes(e.members)) + e.facts.renamed(s) + " " + s.text(english.Agree(len(e.members), g.phrase.predicate)+where) + e.facts.describe(s)
}

// countsByNoun reports whether "on 3 outputs" reads well after the entry's member and the predicate.
func (g ruleGroup) countsByNoun(e entry) bool {
	return len(e.members) == 1 && strings.HasPrefix(g.phrase.predicate, "is now ")
}
