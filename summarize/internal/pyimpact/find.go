// Package pyimpact finds the places where a Python program meets the differences between two
// versions of an SDK, and the edits that mend them.
//
// pyflow traces what the program does with the SDK. This package matches each name, argument and
// read in that trace with the differences, by definition and member and never by text.
package pyimpact

import (
	"cmp"
	"io/fs"
	"iter"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// Upgrade is the step from one version of a Python package to another.
type Upgrade struct {
	// OldName and NewName are what programs import.
	OldName, NewName string
	Before, After    api.Index
	Differences      []*apidiff.Difference
	// Matters reports whether to look for a difference's uses.
	Matters func(*apidiff.Difference) bool
	// SeesReplacements is whether the inputs that force a replacement are known.
	SeesReplacements bool
}

// Result is what a program has to do with one package.
type Result struct {
	Uses []Use
	Gaps []Gap
	// Imports are the places that import the package or name something in it.
	Imports iter.Seq[Import]
	// FileImports holds the program's files that each of its files imports.
	FileImports map[*pyflow.File][]*pyflow.File
}

// Place is a position in one of the program's files, with the text of its line.
type Place struct {
	File         string
	Line, Column int
	Source       string
}

// Use is a place that meets a difference.
type Use struct {
	Place      Place
	Difference *apidiff.Difference
	Certain    bool
	// Suggestion, Caution and Fix are as in summarize.Use.
	Suggestion, Caution string
	Fix                 []Edit
}

// Edit replaces the bytes from Start up to End of a file as it is saved.
type Edit struct {
	File       string
	Start, End int
	Text       string
}

// Gap is a place where the program could not be followed.
type Gap struct {
	Place  Place
	Reason string
}

// Import is a place that makes Python import a part of the package.
type Import struct {
	// Name is dotted, from below the package. Package is the import name that the program has.
	Package, Name string
	// IsStatement is set for an import statement, and Certain if Python is sure to run it.
	IsStatement, Certain bool

	site pyflow.Site
}

// Place returns where it stands.
func (i Import) Place() Place { return placeOf(i.site) }

// finder holds one program against one package.
type finder struct {
	sdk     *sdk
	program *pyflow.Program
	trace   *pyflow.Trace

	hits []*hit
	// hitAt finds an earlier hit, since one dict can reach many calls.
	hitAt map[hitKey]*hit
	// textUses are the uses in files that have no syntax tree.
	textUses []Use
	gaps     []Gap

	// namedIn holds the differences whose definitions each file names.
	namedIn map[fileDifference]bool
	checked map[checkedKey]bool
	// readers holds, for each place that spells a key, what it is read as. An edit has to suit all of them.
	readers map[spot][]*apidiff.Difference
	// importers and names index the trace by file, once an import has to change.
	importers map[*pyflow.File][]*pyflow.File
	names     map[*pyflow.File][]pyflow.NameUse
}

// hit is a use before its edits are final.
type hit struct {
	site       pyflow.Site
	difference *apidiff.Difference
	certain    bool
	// edits mend it, unless there is a caution.
	edits   []edit
	caution string
	// name is set for a use of a name that moved, whose edits depend on the file's imports.
	name *movedName
	// follows is set for a call that only meets the difference through a key that stands elsewhere.
	follows *hit
	// isOption is set for a name in a resource's options, such as ignore_changes.
	isOption bool
}

// spot is only the place of a site, without whether it is dormant or guarded.
type spot struct {
	file *pyflow.File
	span pysyntax.Span
}

func spotOf(site pyflow.Site) spot { return spot{site.File, site.Span} }

type hitKey struct {
	spot       spot
	difference *apidiff.Difference
}

// Find returns the program's uses of an upgrade's differences. tree holds the program's files.
func Find(tree fs.FS, program *pyflow.Program, upgrade Upgrade) (Result, error) {
	return newFinder(program, newSDK(upgrade)).run(tree)
}

// Check returns the program's uses of names that a package lacks or has deprecated. Their
// differences have the rule NameUnknown or NowDeprecated.
func Check(tree fs.FS, program *pyflow.Program, name string, index api.Index) (Result, error) {
	sdk := newSDK(Upgrade{OldName: name, NewName: name, Before: index, After: index})
	sdk.faults = map[faultKey]*apidiff.Difference{}
	return newFinder(program, sdk).run(tree)
}

func newFinder(program *pyflow.Program, sdk *sdk) *finder {
	return &finder{
		sdk: sdk, program: program,
		hitAt: map[hitKey]*hit{}, namedIn: map[fileDifference]bool{},
		checked: map[checkedKey]bool{}, readers: map[spot][]*apidiff.Difference{},
	}
}

func (f *finder) run(tree fs.FS) (Result, error) {
	f.trace = pyflow.Follow(f.program, f.sdk)
	f.matchNames()
	f.matchCalls()
	f.matchReads()
	f.matchTokens()
	if err := f.matchSettings(tree); err != nil {
		return Result{}, err
	}
	f.matchEscapes()
	f.matchUnreadFiles()
	f.withholdUnsafeEdits()
	f.mendNames()

	result := Result{Uses: f.textUses, Gaps: f.gaps, Imports: f.imports, FileImports: f.trace.Imports}
	for _, h := range f.hits {
		result.Uses = append(result.Uses, h.use())
	}
	slices.SortStableFunc(result.Uses, func(a, b Use) int { return ComparePlaces(a.Place, b.Place) })
	return result, nil
}

// ComparePlaces orders places by file, line and column.
func ComparePlaces(a, b Place) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

// meet records that a site meets a difference.
func (f *finder) meet(site pyflow.Site, d *apidiff.Difference, certain bool) *hit {
	key := hitKey{spotOf(site), d}
	h := f.hitAt[key]
	if h == nil {
		h = &hit{site: site, difference: d}
		f.hits, f.hitAt[key] = append(f.hits, h), h
	}
	h.certain = h.certain || certain && !site.Dormant && !site.Guarded
	return h
}

func (f *finder) addGap(site pyflow.Site, reason string) {
	f.gaps = append(f.gaps, Gap{placeOf(site), reason})
}

func placeOf(site pyflow.Site) Place {
	line, column := site.File.Tree.Position(site.Span.Start)
	return Place{File: site.File.Path, Line: line, Column: column, Source: site.File.Tree.Line(line)}
}
