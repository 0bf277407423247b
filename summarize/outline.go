package summarize

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
)

const (
	namesPerLine = 8
	// longestFact, in characters, keeps a huge default or deprecation text from crowding out other findings.
	maxValueLength = 300
)

// summaryLimits is how much of one rule a summary shows. The rest is only counted.
type summaryLimits struct {
	entries int
	// owners limits the owners that one entry names.
	owners int
	// names limits the entries that are only a name, which share one line.
	names int
}

func summaryLimitsOf(level Level) summaryLimits {
	if level == LevelBreaking {
		return summaryLimits{entries: 25, owners: 12, names: 40}
	}
	return summaryLimits{entries: 5, owners: 4, names: 15}
}

// style escapes text for one format. strong escapes nothing, so that it can wrap the others.
type style struct {
	text, code, strong func(string) string
}

// sentence formats one of our own sentences, which marks code with backticks.
func (s style) sentence(text string) string {
	parts := strings.Split(text, "`")
	for i, part := range parts {
		if i%2 == 1 {
			parts[i] = s.code(part)
		} else {
			parts[i] = s.text(part)
		}
	}
	return strings.Join(parts, "")
}

func (s style) codes(names []string) []string {
	codes := make([]string, len(names))
	for i, name := range names {
		codes[i] = s.code(truncate(name))
	}
	return codes
}

// outline returns one level's findings as nested lists. summary has a few lines for each rule, and
// complete has every name of the rules that the summary abridges.
func (r *Report) outline(level Level, s style) (summary, complete []string) {
	for _, group := range r.ruleGroups(level) {
		lines, abridged := group.summary(s)
		summary = append(summary, lines...)
		if abridged {
			complete = append(complete, group.complete(s)...)
		}
	}
	return summary, complete
}

func (g ruleGroup) summary(s style) (lines []string, abridged bool) {
	if g.onlyNames() {
		shown := min(len(g.entries), g.limits.names)
		names := g.names(g.entries[:shown], s)
		if shown < len(g.entries) {
			names = append(names, english.Number(len(g.entries)-shown)+" more")
		}
		return []string{g.headline(s, english.List(names)) + g.adviceSuffix(s)}, shown < len(g.entries)
	}
	only := g.entries[0]
	if len(g.entries) == 1 && len(only.owners) <= g.limits.owners && only.facts.detail == "" {
		return []string{g.headline(s, g.withNames(only, s)) + g.adviceSuffix(s)}, false
	}
	lines = []string{g.headline(s, "") + g.adviceSuffix(s)}
	left := len(g.changes)
	for i, e := range g.entries {
		// A last entry takes no more room than the line that would count it.
		if i >= g.limits.entries && len(g.entries) > g.limits.entries+1 {
			return append(lines, "  - and "+english.Number(left)+" more"), true
		}
		left -= e.count()
		switch {
		case len(e.owners) > g.limits.owners:
			abridged = true
			lines = append(lines, "  - "+g.withCount(e, s))
		case abridged && len(e.owners) > 1 && g.countsByNoun(e) && e.facts == facts{}:
			// Worded like the counted lines above it, so that the list reads evenly.
			lines = append(lines, "  - "+g.withCount(e, s)+": "+english.List(s.codes(e.owners)))
		default:
			lines = append(lines, "  - "+g.withNames(e, s))
		}
	}
	return lines, abridged
}

func (g ruleGroup) complete(s style) []string {
	lines := []string{g.headline(s, "")}
	if g.onlyNames() {
		return append(lines, nameLines("  - ", g.names(g.entries, s))...)
	}
	for _, e := range g.entries {
		if len(e.owners) > g.limits.owners {
			lines = append(append(lines, "  - "+g.withCount(e, s)), nameLines("    - ", s.codes(e.owners))...)
		} else {
			lines = append(lines, "  - "+g.withNames(e, s))
		}
	}
	return lines
}

func (g ruleGroup) onlyNames() bool {
	return !slices.ContainsFunc(g.entries, func(e entry) bool { return !e.isOnlyAName() })
}

func (g ruleGroup) names(entries []entry, s style) []string {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = g.withNames(e, s)
	}
	return names
}

func (g ruleGroup) headline(s style, names string) string {
	if names == "" {
		return "- " + s.strong(s.text(g.phrase.headline(len(g.changes)))+".")
	}
	return "- " + s.strong(s.text(g.phrase.headline(len(g.changes)))+":") + " " + names + "."
}

func (g ruleGroup) adviceSuffix(s style) string {
	if g.advice == "" {
		return ""
	}
	return " " + s.sentence(g.advice)
}

// withNames names every member and owner of an entry.
func (g ruleGroup) withNames(e entry, s style) string {
	if e.count() == 1 {
		return s.code(truncate(dotted(slices.Concat(e.owners, e.members)...))) + e.facts.renamed(s) + e.facts.describe(s)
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

func (f facts) renamed(s style) string {
	if f.newName == "" {
		return ""
	}
	return " → " + s.code(truncate(f.newName))
}

func (f facts) describe(s style) string {
	description := ""
	switch {
	case f.before != "" && f.after != "":
		description = " (" + s.code(truncate(f.before)) + " → " + s.code(truncate(f.after)) + ")"
	case f.before != "":
		description = " (was " + s.code(truncate(f.before)) + ")"
	case f.after != "":
		description = " (" + s.code(truncate(f.after)) + ")"
	}
	if f.detail != "" {
		description += " — " + s.text(truncate(f.detail))
	}
	return description
}

func nameLines(prefix string, names []string) []string {
	var lines []string
	for line := range slices.Chunk(names, namesPerLine) {
		lines = append(lines, prefix+strings.Join(line, ", "))
	}
	return lines
}

func truncate(fact string) string {
	if runes := []rune(fact); len(runes) > maxValueLength {
		return string(runes[:maxValueLength]) + "…"
	}
	return fact
}
