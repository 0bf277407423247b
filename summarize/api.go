package summarize

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/summarize/internal/analysis"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// off silences a rule in Options.Rules.
const off = "off"

// explain reads the API in the report's files, and fills in their causes, the changes and the bump.
func explain(report *Report, oldSDK, newSDK fs.FS, opts Options) error {
	if err := checkRules(opts.Rules); err != nil {
		return err
	}
	in := analysis.Input{Old: oldSDK, New: newSDK, OldSchema: opts.OldSchema, NewSchema: opts.NewSchema, Progress: opts.Progress}
	for _, file := range report.Files {
		in.Files = append(in.Files, file.pair())
	}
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
	report.Changes = changes(result.Findings, opts.Rules)
	report.SchemasCompared = len(opts.OldSchema) > 0 && len(opts.NewSchema) > 0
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

func checkRules(levels map[string]string) error {
	for _, id := range slices.Sorted(maps.Keys(levels)) {
		if rules.Get(rules.ID(id)) == nil {
			return inputError{fmt.Errorf("there is no rule %q", id)}
		}
		if level := levels[id]; level != off && !slices.Contains(rules.Levels, rules.Level(level)) {
			return inputError{fmt.Errorf("rule %s cannot have the level %q: use breaking, warning, addition, info or off", id, level)}
		}
	}
	return nil
}

// changes orders findings by level, then by rule as the table does, then by name.
func changes(findings []analysis.Finding, levels map[string]string) []Change {
	byRule := map[rules.ID][]analysis.Finding{}
	for _, finding := range findings {
		byRule[finding.Rule] = append(byRule[finding.Rule], finding)
	}
	all := make([]Change, 0, len(findings))
	for _, level := range rules.Levels {
		for _, rule := range rules.Table {
			if cmp.Or(rules.Level(levels[string(rule.ID)]), rule.Level) != level {
				continue
			}
			for _, f := range byRule[rule.ID] {
				all = append(all, Change{
					Rule: string(f.Rule), Level: Level(level), File: f.File,
					Module: f.Module, Owner: f.Owner, Member: f.Member, NewMember: f.NewMember, Token: f.Token,
					Before: f.Before, After: f.After, Detail: f.Detail,
				})
			}
		}
	}
	return all
}

func (r *Report) suggestBump() Bump {
	switch {
	case r.Count(LevelBreaking) > 0:
		return BumpMajor
	case r.Count(LevelWarning)+r.Count(LevelAddition) > 0:
		return BumpMinor
	case len(r.Files)+len(r.Changes) > 0:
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
