package summarize

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/analysis"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/pyimpact"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// maxSourceLength bounds a use's line, in characters.
const maxSourceLength = 300

// impactSearch gathers a program's uses of the packages of one SDK.
type impactSearch struct {
	tree    fs.FS
	program *pyflow.Program
	gaps    []pyimpact.Gap
	imports map[*pyflow.File][]*pyflow.File
}

// readProgram returns nil for no tree.
func readProgram(tree fs.FS) (*pyflow.Program, error) {
	if tree == nil {
		return nil, nil
	}
	program, err := pyflow.ReadProgram(tree)
	if errors.Is(err, pyflow.ErrTooLarge) {
		return nil, inputError{err}
	} else if err != nil {
		return nil, fmt.Errorf("reading the program: %w", err)
	}
	return program, nil
}

func newImpactSearch(tree fs.FS, read func() (*pyflow.Program, error), packages []analysis.Package) (*impactSearch, error) {
	if slices.ContainsFunc(packages, func(pkg analysis.Package) bool { return pkg.OldName == "" && pkg.NewName == "" }) {
		return nil, inputError{errors.New("the SDK's folder is its package, so the name that programs import is unknown: name the folder above it")}
	}
	program, err := read()
	return &impactSearch{tree: tree, program: program, imports: map[*pyflow.File][]*pyflow.File{}}, err
}

// findUses gives each of the report's changes its uses in opts.Program, and the report its Impact.
func findUses(report *Report, program func() (*pyflow.Program, error), opts Options, packages []analysis.Package, changeOf map[*apidiff.Difference]*Change) error {
	search, err := newImpactSearch(opts.Program, program, packages)
	if err != nil {
		return err
	}
	for _, pkg := range packages {
		result, err := pyimpact.Find(search.tree, search.program, pyimpact.Upgrade{
			OldName: cmp.Or(pkg.OldName, pkg.NewName), NewName: cmp.Or(pkg.NewName, pkg.OldName),
			Before: pkg.Before, After: pkg.After, Differences: pkg.Differences,
			Matters:          func(d *apidiff.Difference) bool { return matters(d, changeOf[d], opts) },
			SeesReplacements: report.SchemasCompared && !report.ReplacementsUnmarked,
		})
		if err = cmp.Or(err, pkg.Err()); err != nil {
			return classify(err)
		}
		search.add(result)
		for _, use := range result.Uses {
			changeOf[use.Difference].addUse(use)
		}
		for i := range report.Changes {
			report.Changes[i].addImports(pkg, result.Imports)
		}
	}
	for i, change := range report.Changes {
		// An argument that lands on another parameter breaks the call, however harmless that is to others.
		isShift := rules.Get(rules.ID(change.Rule)).Aspect == rules.Order
		if isShift && len(change.Uses) > 0 && opts.Rules[change.Rule] == "" {
			report.Changes[i].Level = LevelBreaking
		}
	}
	return search.finish(report)
}

// matters is whether a difference's uses are worth finding. A finding can hold harmless differences too.
func matters(d *apidiff.Difference, change *Change, opts Options) bool {
	if change == nil {
		return false
	}
	if d.Rule == rules.ParametersShifted && opts.Rules[string(d.Rule)] == "" {
		return true
	}
	return change.needsAction() && Level(rules.Get(d.Rule).Level).needsAction()
}

func (s *impactSearch) add(result pyimpact.Result) {
	s.gaps = append(s.gaps, result.Gaps...)
	maps.Copy(s.imports, result.FileImports)
}

func (c *Change) addUse(use pyimpact.Use) {
	added := Use{
		File: use.Place.File, Line: use.Place.Line, Column: use.Place.Column, Certain: use.Certain,
		Source: shorten(use.Place.Source), Suggestion: shorten(use.Suggestion), Caution: use.Caution,
	}
	for _, edit := range use.Fix {
		added.Fix = append(added.Fix, Edit(edit))
	}
	c.Uses = append(c.Uses, added)
}

func shorten(line string) string {
	if short := fmt.Sprintf("%.*s", maxSourceLength, line); len(short) < len(line) {
		return short + "…"
	}
	return line
}

// addImports gives a change to a whole package or file its uses, which are the imports that meet it.
func (c *Change) addImports(pkg analysis.Package, imports iter.Seq[pyimpact.Import]) {
	rule := rules.ID(c.Rule)
	if rule != rules.PackageRenamed && rule != rules.ImportFails && rule != rules.FileUnreadable && rule != rules.ImportUndeclared {
		return
	}
	_, inPackage, isInPackage := strings.Cut("/"+c.File, "/"+pkg.NewName+"/")
	module := strings.ReplaceAll(strings.TrimPrefix(path.Dir(inPackage), "."), "/", ".")
	for imported := range imports {
		// Python imports the top folder's files with the package, and another folder's when it is first named.
		meets := imported.IsStatement && module == "" || imported.Name == module || strings.HasPrefix(imported.Name, module+".")
		if rule == rules.PackageRenamed {
			meets = imported.IsStatement && imported.Package == c.Before
		}
		if meets && isInPackage {
			isSure := rule == rules.PackageRenamed || rule == rules.ImportFails
			c.addUse(pyimpact.Use{Place: imported.Place(), Certain: imported.Certain && isSure})
		}
	}
}

// finish orders the changes and their uses, and sums them up.
func (s *impactSearch) finish(report *Report) error {
	slices.SortStableFunc(report.Changes, func(a, b Change) int { return a.Level.rank() - b.Level.rank() })
	impact := &Impact{Files: len(s.program.Files) + len(s.program.PulumiFiles)}
	touched := map[string]bool{}
	for i, change := range report.Changes {
		report.Changes[i].Uses = mergeUses(change.Uses)
		for _, use := range report.Changes[i].Uses {
			touched[use.File] = true
		}
	}
	lines := report.programLines()
	impact.BrokenLines, impact.UncertainLines, impact.WarnedLines = len(lines.broken), len(lines.uncertain), len(lines.warned)
	slices.SortStableFunc(s.gaps, func(a, b pyimpact.Gap) int {
		return cmp.Or(pyimpact.ComparePlaces(a.Place, b.Place), cmp.Compare(a.Reason, b.Reason))
	})
	for _, gap := range slices.Compact(s.gaps) {
		impact.Gaps = append(impact.Gaps, Gap{File: gap.Place.File, Line: gap.Place.Line, Column: gap.Place.Column, Reason: gap.Reason})
		touched[gap.Place.File] = true
	}
	var err error
	impact.Projects, err = pyimpact.Projects(s.tree, s.program, s.imports, slices.Collect(maps.Keys(touched)))
	report.Impact = impact
	return err
}

// mergeUses orders a change's uses, and keeps one for each place, where several of its differences can meet.
func mergeUses(uses []Use) []Use {
	slices.SortStableFunc(uses, func(a, b Use) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(len(b.Fix), len(a.Fix)))
	})
	merged := []Use{}
	for _, use := range uses {
		last := len(merged) - 1
		if last >= 0 && merged[last].File == use.File && merged[last].Line == use.Line && merged[last].Column == use.Column {
			merged[last].Certain = merged[last].Certain || use.Certain
		} else {
			merged = append(merged, use)
		}
	}
	return merged
}
