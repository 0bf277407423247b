package summarize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

const (
	languagesTitle = "Only in other languages"
	// namesPerLanguageLine keeps the section short. Python's report is the main one.
	namesPerLanguageLine = 3
)

// languagesVerdict sums up what Python's changes do not show, or returns "" if there is nothing.
func (r *Report) languagesVerdict() string {
	var parts, sentences []string
	for _, level := range summarizedLevels {
		if count := r.countOnlyElsewhere(level); count > 0 {
			affected := filter(r.Languages, func(l LanguageReport) bool { return len(l.onlyHere(level)) > 0 })
			parts = append(parts, english.Count(count, levelWords[level].noun)+" only in "+english.List(titlesOf(affected)))
		}
	}
	if len(parts) > 0 {
		sentences = append(sentences, strings.Join(parts, "; ")+".")
	}
	if unjudged := r.NotJudged(); len(unjudged) > 0 {
		sentences = append(sentences, english.List(unjudged)+" could not be judged.")
	}
	return strings.Join(sentences, " ")
}

// languageGroup is the changes of one rule and level that only one language has, or a reason why some were not judged.
type languageGroup struct {
	// summary is one line, which starts with headline and names a few of them.
	summary, headline string
	// names has them all, if summary leaves any out.
	names []string
}

// languageGroups returns the section's content, the most severe first.
func (r *Report) languageGroups(s style) []languageGroup {
	var groups []languageGroup
	for _, same := range groupBy(r.unjudged(), func(l LanguageReport) string { return l.NotJudged }) {
		label := s.strong(s.text(english.List(titlesOf(same)) + ", not judged:"))
		groups = append(groups, languageGroup{summary: label + " " + s.text(truncate(same[0].NotJudged)+".")})
	}
	for _, level := range summarizedLevels {
		for _, language := range r.Languages {
			label := english.List(titlesOf([]LanguageReport{language})) + ", " + strings.ToLower(levelWords[level].label) + ":"
			for _, same := range groupBy(language.onlyHere(level), func(c Change) string { return c.Rule }) {
				groups = append(groups, newLanguageGroup(s, s.strong(s.text(label)), same))
			}
		}
	}
	return groups
}

// strictRules lend their phrase to rules whose own sounds harmless: in Go, a float64 does not "accept more types" than an int.
var strictRules = map[string]string{
	string(rules.InputTypeWidened): string(rules.InputTypeChanged), string(rules.OutputTypeNarrowed): string(rules.OutputTypeChanged),
}

func newLanguageGroup(s style, label string, changes []Change) languageGroup {
	names := make([]string, len(changes))
	for i, change := range changes {
		f := change.facts()
		f.detail = ""
		// In these languages, becoming required or optional changes the type.
		if ruleOf(change.Rule).Aspect == rules.Requiredness && change.Before != change.After {
			f.before, f.after = change.Before, change.After
		}
		names[i] = s.code(truncate(change.Name())) + f.renamed(s) + f.describe(s)
	}
	rule := cmp.Or(strictRules[changes[0].Rule], changes[0].Rule)
	headline := label + " " + s.text(phraseOf(rule).headline(len(changes)))
	group := languageGroup{summary: headline + ": " + firstOf(names, namesPerLanguageLine) + "."}
	detail := changes[0].Detail
	if detail != "" && !slices.ContainsFunc(changes, func(c Change) bool { return c.Detail != detail }) {
		group.summary += " " + s.text(truncate(detail))
	}
	if len(names) > namesPerLanguageLine {
		group.headline, group.names = headline, names
	}
	return group
}

// languageLines returns the section as a list, and a nested list with the names that the first leaves out.
func (r *Report) languageLines(s style) (summary, complete []string) {
	for _, group := range r.languageGroups(s) {
		summary = append(summary, "- "+group.summary)
		if len(group.names) > 0 {
			complete = append(complete, "- "+group.headline+".")
		}
		for _, name := range group.names {
			complete = append(complete, "  - "+name)
		}
	}
	return summary, complete
}
