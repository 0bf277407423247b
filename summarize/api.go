package summarize

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/summarize/internal/analysis"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// off silences a rule in Options.Rules.
const off = "off"

// explain reads the API in the report's files, and fills in their causes, the changes and the bump.
func explain(report *Report, in analysis.Input, program func() (*pyflow.Program, error), opts Options) error {
	in.OldSchema, in.NewSchema, in.NewGenerator, in.Progress = opts.OldSchema, opts.NewSchema, opts.NewGenerator, opts.Progress
	in.Files = mapped(report.Files, File.pair)
	result, err := analysis.Analyze(in)
	if errors.Is(err, analysis.ErrInvalidSchema) {
		return inputError{err}
	} else if err != nil {
		return classify(err)
	}

	if opts.Progress != nil && len(report.Files) > 0 {
		opts.Progress(1, 1)
	}
	for i, cause := range result.Causes {
		file := &report.Files[i]
		file.Cause, file.AlsoOther = Cause(cause), result.AlsoOther[i]
		onlyMode := file.Status == StatusModified && file.Added+file.Removed == 0 && !file.Binary
		if onlyMode && file.Cause == CauseGenerator {
			file.Cause = CauseMetadata
		}
	}
	if len(result.Packages) == 1 {
		report.Package = result.Packages[0].NewName
	}
	var changeOf map[*apidiff.Difference]*Change
	report.Changes, changeOf = changes(result.Findings, opts)
	report.SchemasCompared = len(opts.OldSchema) > 0 && len(opts.NewSchema) > 0
	report.ReplacementsUnmarked = result.ReplacementsUnmarked
	report.Languages = report.judgeLanguages(opts, changeOf)
	if opts.Program != nil {
		if err := findUses(report, program, opts, result.Packages, changeOf); err != nil {
			return err
		}
	}
	report.Bump = report.suggestBump()
	report.HiddenBreak = report.Bump == BumpMajor && promisesCompatibility(opts.OldVersion, opts.NewVersion)
	return nil
}

func (f File) pair() analysis.Pair {
	switch f.Status {
	case StatusAdded:
		return analysis.Pair{New: f.Path}
	case StatusRemoved:
		return analysis.Pair{Old: f.Path}
	}
	return analysis.Pair{Old: cmp.Or(f.OldPath, f.Path), New: f.Path, OnlyDeletes: f.Added == 0}
}

func checkRules(opts Options) error {
	for _, id := range slices.Concat(slices.Sorted(maps.Keys(opts.Rules)), slices.Sorted(maps.Keys(opts.Accept))) {
		if rules.Get(rules.ID(id)) == nil {
			return inputError{fmt.Errorf("there is no rule %q: summarize.Rules lists them", id)}
		}
		if level, set := opts.Rules[id]; set && level != off && !slices.Contains(rules.Levels, rules.Level(level)) {
			return inputError{fmt.Errorf("rule %s cannot have the level %q: use breaking, warning, addition, info or off", id, level)}
		}
	}
	return nil
}

// changes orders findings by level, then by rule as the table does, then by name. It also maps each
// difference to the change that it is part of, unless its rule is off.
func changes(findings []analysis.Finding, opts Options) ([]Change, map[*apidiff.Difference]*Change) {
	type group struct {
		level Level
		rule  rules.ID
	}
	groups := map[group][]analysis.Finding{}
	for _, finding := range findings {
		key := group{newChange(finding, rules.Get(finding.Rule).Level, opts).Level, finding.Rule}
		groups[key] = append(groups[key], finding)
	}
	all := make([]Change, 0, len(findings)) // it never grows, so pointers into it stay valid
	changeOf := map[*apidiff.Difference]*Change{}
	for _, level := range Levels() {
		for _, rule := range rules.Table {
			for _, finding := range groups[group{level, rule.ID}] {
				all = append(all, newChange(finding, rule.Level, opts))
				for _, difference := range finding.Differences {
					changeOf[difference] = &all[len(all)-1]
				}
			}
		}
	}
	return all, changeOf
}

// newChange gives a finding its usual level, unless the options ask for another, which may be off.
func newChange(f analysis.Finding, usual rules.Level, opts Options) Change {
	change := Change{
		Rule: string(f.Rule), Level: cmp.Or(Level(opts.Rules[string(f.Rule)]), Level(usual)), File: f.File,
		Module: f.Module, Owner: f.Owner, Member: f.Member, NewMember: f.NewMember, Token: f.Token,
		Before: f.Before, After: f.After, Detail: f.Detail,
		Successor: f.Successor, Evidence: string(f.Evidence), Guess: f.Guess, MayReplace: f.MayReplace,
		OldLocation: newLocation(f.OldLocation), NewLocation: newLocation(f.NewLocation),
	}
	names := []string{change.Name()}
	for _, route := range f.Routes {
		change.ReachedFrom = append(change.ReachedFrom, PropertyPath{route.From.Module, route.From.Name, route.Path()})
	}
	if len(f.Routes) == 1 {
		// A large report prints a nested property by its path, and that names no other use of the type.
		names = append(names, dotted(f.Routes[0].From.Path(), f.Routes[0].Path(), f.Member))
	}
	isNamed := func(name string) bool { return slices.Contains(names, name) }
	if change.Level != off && slices.ContainsFunc(opts.Accept[change.Rule], isNamed) {
		change.Level, change.Accepted = LevelInfo, true
	}
	return change
}

func newLocation(l analysis.Location) Location {
	return Location{l.File, int(l.Lines.First), int(l.Lines.Last)}
}

func (r *Report) suggestBump() Bump {
	// A fault that both sides have is no change.
	isChange := func(c Change) bool { return c.Rule != string(rules.ImportStillFails) }
	changed := Report{Changes: filter(r.Changes, isChange), Languages: r.Languages}
	switch {
	case changed.Count(LevelBreaking) > 0:
		return BumpMajor
	case changed.Count(LevelWarning)+changed.Count(LevelAddition) > 0:
		return BumpMinor
	case len(r.Files)+len(changed.Changes) > 0, slices.ContainsFunc(r.Languages, func(l LanguageReport) bool { return l.Bump == BumpPatch }):
		return BumpPatch
	}
	return BumpNone
}

// promisesCompatibility reports whether semantic versioning forbids a break in the step from one
// version to the other. Before 1.0 the minor number stands for the major one.
func promisesCompatibility(oldVersion, newVersion string) bool {
	before, oldErr := semver.NewVersion(oldVersion)
	after, newErr := semver.NewVersion(newVersion)
	if oldErr != nil || newErr != nil || !after.GreaterThan(before) || before.Prerelease() != "" {
		return false
	}
	return before.Major() == after.Major() && (before.Major() > 0 || before.Minor() == after.Minor())
}
