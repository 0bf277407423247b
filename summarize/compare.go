package summarize

import (
	"cmp"
	"io/fs"
	"sync"

	"github.com/sdkregen/sdkregen/summarize/internal/analysis"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

// Options adds to what [Compare] can tell from the files. The zero value is ready to use.
type Options struct {
	// OldVersion and NewVersion are the upstream's versions, where they are known.
	OldVersion, NewVersion string
	// OldSchema and NewSchema are the two Pulumi schemas as plain JSON. With both, the report can
	// tell which inputs now force a replacement.
	OldSchema, NewSchema []byte
	// Languages are the other SDKs to judge, from the two schemas. See [Languages] for the values.
	Languages []string
	// Rules maps a rule's id to the level that it should have, or to "off".
	Rules map[string]string
	// Accept maps a rule's id to the findings of that rule, each by its [Change.Name], that someone
	// has accepted. They stay in the report, at the level info.
	Accept map[string][]string
	// Program, if set, is a Python program that uses the SDK. The report then says which of its lines
	// meet each change. Virtual environments and generated SDKs in it are skipped.
	Program fs.FS
	// NewGenerator says that the caller has just written the new SDK with another version of Pulumi's
	// generator. Code in _utilities.py that this package does not know then counts as the generator's.
	NewGenerator bool
	// FilesOnly skips reading the API, which a listing or a patch does not need. The report then
	// has no changes, and no file has a cause.
	FilesOnly bool
	// Progress, if set, is told how many files are done. Its calls do not overlap.
	Progress func(done, total int)
}

// Compare reports the difference between two SDKs. Both must be safe for concurrent reads.
//
// Line counts and renames are those of git diff --numstat. Symbolic links are compared by their
// targets and never followed, for which a tree must implement [fs.ReadLinkFS]. Caches, virtual
// environments and build output are left out.
//
// A tree that is a git commit can offer a method ContentID() string on each file's
// [fs.FileInfo.Sys]. Between two such trees, files with equal ids are not read, and nothing is
// left out. An empty folder there is a submodule, whose id is its commit.
func Compare(oldSDK, newSDK fs.FS, opts Options) (*Report, error) {
	if opts.FilesOnly {
		return compareFiles(oldSDK, newSDK, opts, opts.Progress)
	}
	if err := cmp.Or(checkRules(opts), checkLanguages(opts.Languages)); err != nil {
		return nil, err
	}
	// These two need nothing from the comparison, and keep the cores busy that it leaves idle.
	importFindings := inBackground(func() ([]analysis.Finding, error) { return analysis.ImportFindings(oldSDK, newSDK) })
	defer importFindings() //nolint:errcheck // it only waits, so that no tree is read after the return
	program := inBackground(func() (*pyflow.Program, error) { return readProgram(opts.Program) })
	defer program() //nolint:errcheck // the same

	listing := opts.Progress
	if listing != nil {
		listing, opts.Progress = splitProgress(listing)
	}
	report, err := compareFiles(oldSDK, newSDK, opts, listing)
	if err != nil {
		return nil, err
	}
	if err := explain(report, analysis.Input{Old: oldSDK, New: newSDK, ImportFindings: importFindings}, program, opts); err != nil {
		return nil, err
	}
	return report, nil
}

// inBackground starts work, and returns a function that waits for its result.
func inBackground[T any](work func() (T, error)) func() (T, error) {
	result := sync.OnceValues(work)
	go func() { _, _ = result() }()
	return result
}

func compareFiles(oldSDK, newSDK fs.FS, opts Options, progress func(done, total int)) (*Report, error) {
	changes, err := treediff.Compare(oldSDK, newSDK, progress)
	if err != nil {
		return nil, classify(err)
	}
	return &Report{
		FormatVersion: formatVersion,
		OldVersion:    opts.OldVersion,
		NewVersion:    opts.NewVersion,
		Bump:          BumpNone,
		Files:         mapped(changes, newFile),
		Changes:       []Change{},
	}, nil
}

// splitProgress shares one count of files between the two passes over them.
func splitProgress(progress func(done, total int)) (first, second func(done, total int)) {
	files := 0
	first = func(done, total int) {
		files = total
		progress(done/2, total)
	}
	second = func(done, total int) { progress((files+done*files/total)/2, files) }
	return first, second
}

func newFile(change *treediff.Change) File {
	file := File{Path: change.Path(), Status: StatusModified, Added: change.Added, Removed: change.Removed, Binary: change.Binary}
	switch {
	case !change.Old.Exists():
		file.Status = StatusAdded
	case !change.New.Exists():
		file.Status = StatusRemoved
	case change.Old.Path != change.New.Path:
		file.Status, file.OldPath = StatusRenamed, change.Old.Path
	}
	return file
}
