// Package analysis says what the differing files of two SDKs mean: the findings about the API,
// and each file's cause.
//
// It reads the files that differ with pyapi, and has apidiff compare their definitions. It parses
// an equal file only when apidiff asks an index about it.
package analysis

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
)

// Input is two trees and the files that differ between them.
type Input struct {
	Old, New fs.FS
	Files    []Pair
	// OldSchema and NewSchema are used if both are set.
	OldSchema, NewSchema []byte
	// ImportFindings returns what the function of that name does, which the caller may have started earlier.
	ImportFindings func() ([]Finding, error)
	// NewGenerator is as in summarize.Options.
	NewGenerator bool
	// Progress, if set, counts the differing Python files as they are read. Its calls do not overlap.
	Progress func(done, total int)
}

// Pair is the paths of one file on the two sides. A side that lacks the file has "".
type Pair struct {
	Old, New string
	// OnlyDeletes is set if the file lost lines and gained none.
	OnlyDeletes bool
}

// Package is two versions of one Python package.
type Package struct {
	// OldName and NewName are what programs import, or "" for a tree that is the package's own folder.
	OldName, NewName string
	Before, After    api.Index
	// Differences are all that are part of a finding.
	Differences []*apidiff.Difference

	equal *equalFiles
}

// Err returns the first failure of Before or After to read a file. After one, their answers may be incomplete.
func (p Package) Err() error {
	p.equal.mutex.Lock()
	defer p.equal.mutex.Unlock()
	return p.equal.err
}

// Result is what Analyze found.
type Result struct {
	// Causes has an entry for each of Input.Files.
	Causes []Cause
	// AlsoOther says of each whether it has unexplained code beside a change to the API.
	AlsoOther []bool
	// Findings are ordered by name.
	Findings []Finding
	Packages []Package
	// ReplacementsUnmarked is as in summarize.Report.
	ReplacementsUnmarked bool
}

// ErrInvalidSchema is wrapped by the error for a schema that is not JSON.
var ErrInvalidSchema = errors.New("is not a Pulumi schema in JSON")

// Analyze compares the API in two trees.
func Analyze(in Input) (Result, error) {
	schemas, err := readSchemas(in.OldSchema, in.NewSchema)
	if err != nil {
		return Result{}, err
	}
	before, after := newTree(in.Old), newTree(in.New)
	if err := readChanged(before, after, in.Files, in.Progress); err != nil {
		return Result{}, err
	}

	result := Result{ReplacementsUnmarked: schemas.unmarked}
	for _, c := range pairPackages(before, after) {
		pkg, findings, err := c.compare(schemas)
		if err != nil {
			return Result{}, err
		}
		result.Packages, result.Findings = append(result.Packages, pkg), append(result.Findings, findings...)
	}
	required, err := compareRequirements(before, after, in.Files)
	if err != nil {
		return Result{}, err
	}
	imports, err := in.ImportFindings()
	if err != nil {
		return Result{}, err
	}
	result.Findings = withImportFindings(append(result.Findings, required...), imports)
	slices.SortStableFunc(result.Findings, compareFindings)

	for _, pair := range in.Files {
		old, current := before.sources[pair.Old], after.sources[pair.New]
		main := cause(pair, old, current)
		if in.NewGenerator && main == Other && areUtilities(old, current) {
			main = Generator
		}
		result.Causes = append(result.Causes, main)
		result.AlsoOther = append(result.AlsoOther, main == API && editedBesideAPI(old, current))
	}
	return result, nil
}
