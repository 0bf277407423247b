package summarize

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/analysis"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/pyimpact"
)

// CheckProgram holds opts.Program against one SDK. The report has no files. Its changes are the
// names that the program has and the SDK lacks, and the deprecations that the program uses.
func CheckProgram(sdk fs.FS, opts Options) (*Report, error) {
	if opts.Program == nil {
		return nil, errors.New("CheckProgram needs Options.Program")
	}
	if err := checkRules(opts); err != nil {
		return nil, err
	}
	packages := analysis.Open(sdk)
	search, err := newImpactSearch(opts.Program, func() (*pyflow.Program, error) { return readProgram(opts.Program) }, packages)
	if err != nil {
		return nil, err
	}
	var findings []analysis.Finding
	uses := map[*apidiff.Difference][]pyimpact.Use{}
	for _, pkg := range packages {
		result, err := pyimpact.Check(search.tree, search.program, pkg.NewName, pkg.After)
		if err = cmp.Or(err, pkg.Err()); err != nil {
			return nil, classify(err)
		}
		search.add(result)
		for _, use := range result.Uses {
			if uses[use.Difference] == nil {
				findings = append(findings, faultFinding(pkg.NewName, use.Difference))
			}
			uses[use.Difference] = append(uses[use.Difference], use)
		}
	}
	slices.SortFunc(findings, func(a, b analysis.Finding) int {
		return cmp.Or(cmp.Compare(a.Module, b.Module), cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Member, b.Member))
	})

	report := &Report{FormatVersion: formatVersion, NewVersion: opts.NewVersion, Bump: BumpNone, Files: []File{}}
	var changeOf map[*apidiff.Difference]*Change
	report.Changes, changeOf = changes(findings, opts)
	for difference, change := range changeOf {
		for _, use := range uses[difference] {
			change.addUse(use)
		}
	}
	if err := search.finish(report); err != nil {
		return nil, err
	}
	report.Impact.Current = true
	return report, nil
}

func faultFinding(packageName string, d *apidiff.Difference) analysis.Finding {
	finding := analysis.Finding{
		Rule: d.Rule, File: path.Join(packageName, cmp.Or(d.Old.File, "__init__.py")), Module: d.Old.Module, Owner: d.Old.Name,
		Token: d.Old.Token, Detail: d.Detail, Differences: []*apidiff.Difference{d},
	}
	if d.OldMember != nil {
		finding.Member = d.OldMember.Name
	}
	return finding
}
