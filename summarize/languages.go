package summarize

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/analysis"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
	"github.com/sdkregen/sdkregen/summarize/internal/schemaapi"
)

// LanguageReport is what the two schemas say about the SDK of another language than Python.
type LanguageReport struct {
	// Language is one of [Languages].
	Language string `json:"language"`
	// Bump is the version bump that this SDK's changes call for. It is BumpUnknown if NotJudged is set.
	Bump Bump `json:"bump"`
	// Changes are ordered as Report.Changes are. They have the language's names and types, and no file.
	Changes []Change `json:"changes"`
	// NotJudged says why nothing is known about this SDK, as a clause of plain text. It is "" for one that was judged.
	NotJudged string `json:"not_judged,omitempty"`
}

// Languages returns the values that Options.Languages takes. They are also the usual names of the SDKs' folders.
func Languages() []string {
	return mapped(schemaapi.Languages, func(language *schemaapi.Language) string { return language.ID })
}

// NotJudged returns the languages that were asked for and could not be judged, by their names for
// people, such as ".NET". A report with any is not known to be harmless.
func (r *Report) NotJudged() []string { return titlesOf(r.unjudged()) }

func (r *Report) unjudged() []LanguageReport {
	return filter(r.Languages, func(l LanguageReport) bool { return l.NotJudged != "" })
}

func checkLanguages(ids []string) error {
	for _, id := range ids {
		if schemaapi.Find(id) == nil {
			return inputError{fmt.Errorf("there is no language %q: use %s", id, strings.Join(Languages(), ", "))}
		}
	}
	return nil
}

var errNoSchemas = errors.New("the two schemas could not be compared")

// judgeLanguages reports on each of opts.Languages. changeOf has Python's changes, which tell what is new in the others.
func (r *Report) judgeLanguages(opts Options, changeOf map[*apidiff.Difference]*Change) []LanguageReport {
	if len(opts.Languages) == 0 {
		return nil
	}
	var schemas *schemaapi.Schemas
	readErr := errNoSchemas
	if r.SchemasCompared {
		schemas, readErr = schemaapi.Read(opts.OldSchema, opts.NewSchema)
	}
	inPython := map[analysis.Subject][]*Change{}
	for difference, change := range changeOf {
		for _, subject := range analysis.PythonSubjects(difference) {
			inPython[subject] = append(inPython[subject], change)
		}
	}

	var reports []LanguageReport
	for _, language := range schemaapi.Languages {
		if !slices.Contains(opts.Languages, language.ID) {
			continue
		}
		var findings []analysis.LanguageFinding
		err := readErr
		if err == nil {
			findings, err = analysis.JudgeLanguage(schemas, language)
		}
		report := LanguageReport{Language: language.ID, Changes: languageChanges(findings, opts, inPython)}
		// What changes Python's files, such as a description, changes every SDK's.
		report.Bump = (&Report{Files: r.Files, Changes: report.Changes}).suggestBump()
		if err != nil {
			report.Bump, report.NotJudged = BumpUnknown, err.Error()
		}
		reports = append(reports, report)
	}
	return reports
}

func languageChanges(findings []analysis.LanguageFinding, opts Options, inPython map[analysis.Subject][]*Change) []Change {
	all := []Change{}
	for _, found := range findings {
		change := newChange(found.Finding, found.Level, opts)
		if change.Level == off {
			continue
		}
		var twins []*Change
		for _, subject := range found.Subjects {
			twins = append(twins, inPython[subject]...)
		}
		// Whoever accepts a change by its Python name need not name it again in four spellings.
		if slices.ContainsFunc(twins, func(twin *Change) bool { return twin.Accepted }) {
			change.Level, change.Accepted = LevelInfo, true
		}
		change.SchemaName = found.SchemaName
		change.OnlyHere = change.Level != LevelInfo && !slices.ContainsFunc(twins, func(twin *Change) bool { return twin.Level.rank() <= change.Level.rank() })
		all = append(all, change)
	}
	position := map[string]int{}
	for i, rule := range rules.Table {
		position[string(rule.ID)] = i
	}
	slices.SortStableFunc(all, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Level.rank(), b.Level.rank()), cmp.Compare(position[a.Rule], position[b.Rule]))
	})
	return all
}

// rank is 0 for the most severe level.
func (l Level) rank() int { return rules.Level(l).Rank() }

func (l LanguageReport) onlyHere(level Level) []Change {
	return filter(l.Changes, func(c Change) bool { return c.OnlyHere && c.Level == level })
}

// countOnlyElsewhere counts the changes at a level that Python does not have. One that several languages share counts once.
func (r *Report) countOnlyElsewhere(level Level) int {
	type cause struct {
		token, name string
		aspect      rules.Aspect
	}
	// One cause may be two changes in a language, such as a renamed input class and output class.
	most := map[cause]int{}
	total := 0
	for _, language := range r.Languages {
		counts := map[cause]int{}
		for _, change := range language.onlyHere(level) {
			key := cause{change.Token, change.SchemaName, ruleOf(change.Rule).Aspect}
			counts[key]++
			if counts[key] > most[key] {
				most[key], total = counts[key], total+1
			}
		}
	}
	return total
}

// titlesOf returns the names of some reports' languages, each once and in the usual order.
func titlesOf(reports []LanguageReport) []string {
	var titles []string
	for _, language := range schemaapi.Languages {
		if slices.ContainsFunc(reports, func(l LanguageReport) bool { return l.Language == language.ID }) {
			titles = append(titles, language.Title)
		}
	}
	return titles
}
