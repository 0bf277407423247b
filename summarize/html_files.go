package summarize

import (
	"cmp"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/htmlpage"
	"github.com/sdkregen/sdkregen/summarize/internal/linediff"
	"github.com/sdkregen/sdkregen/summarize/internal/spelling"
	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

const (
	// maxPageDiffBytes bounds the compressed diffs in a page, well below what a browser can parse.
	maxPageDiffBytes = 128 << 20
	// These bound the two versions of a file together, which are in memory several times over.
	maxShownBytes = 96 << 20
	maxShownLines = 2_000_000
)

func (r *Report) pageFiles(oldSDK, newSDK fs.FS) ([]htmlpage.File, error) {
	files, err := treediff.Map(r.Files, func(f File) (htmlpage.File, error) { return f.forPage(oldSDK, newSDK) })
	assignModules(files)
	limitDiffs(files, maxPageDiffBytes)
	return files, classify(err)
}

func (f File) forPage(oldSDK, newSDK fs.FS) (htmlpage.File, error) {
	file := htmlpage.File{
		Path: f.Path, OldPath: f.OldPath, Label: terminalText(f.displayPath()),
		Status: string(f.Status), Cause: string(cmp.Or(f.Cause, CauseOther)), AlsoOther: f.AlsoOther, Added: f.Added, Removed: f.Removed,
	}
	switch {
	case f.Binary:
		file.Remark = "This is a binary file."
		return file, nil
	case f.Added+f.Removed == 0:
		file.Remark = "No line differs."
		return file, nil
	}
	old, current, err := f.entries(oldSDK, newSDK)
	if err != nil {
		return file, err
	}
	err = treediff.OpenBoth(old, current, func(before, after *treediff.Content) error {
		defer treediff.TakeTurn(before.Size + after.Size)()
		return f.addDiff(&file, before, after)
	})
	return file, err
}

// addDiff gives the page the file's diff, and for Python also one without the generator's respellings.
func (f File) addDiff(file *htmlpage.File, old, current *treediff.Content) error {
	const tooLarge = "This file is too large to show. The patch format has it."
	if old.Size+current.Size > maxShownBytes {
		file.Remark = tooLarge
		return nil
	}
	before, oldErr := io.ReadAll(old)
	after, newErr := io.ReadAll(current)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return err
	}
	if linediff.CountLines(before)+linediff.CountLines(after) > maxShownLines {
		file.Remark = tooLarge
		return nil
	}
	hunks := linediff.Hunks(before, after)
	var diff htmlpage.Diff
	var whole bool
	diff.Hunks(hunks, nil)
	file.Diff, whole = diff.Pack()
	if !whole {
		file.Remark = "This diff is cut short. The patch format has all of it."
	}
	if f.Cause != CauseGenerator && len(before) <= htmlpage.MaxDiffBytes && whole && f.Added > 0 && f.Removed > 0 && strings.HasSuffix(f.Path, ".py") {
		respelled := spelling.Respell(before, after)
		quiet := linediff.Hunks(respelled, after)
		// An empty diff means that the real change was mistaken for noise, so the whole diff is shown.
		if noise := countChangedLines(hunks) - countChangedLines(quiet); noise > 0 && len(quiet) > 0 {
			file.Noise = noise
			diff = htmlpage.Diff{}
			diff.Hunks(quiet, spelling.OldLineNumbers(before, respelled))
			file.Quiet, _ = diff.Pack()
		}
	}
	return nil
}

func countChangedLines(hunks []linediff.Hunk) int {
	count := 0
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			if line.Op != linediff.Kept {
				count++
			}
		}
	}
	return count
}

// limitDiffs drops the diffs that exceed the room, starting with the least important cause.
func limitDiffs(files []htmlpage.File, room int) {
	for _, cause := range causeWords {
		for i := range files {
			file := &files[i]
			if file.Cause != string(cause.cause) {
				continue
			}
			if size := len(file.Diff) + len(file.Quiet); size <= room {
				room -= size
			} else {
				file.Diff, file.Quiet, file.Remark = nil, nil, "This diff did not fit in the page. The patch format has it."
			}
		}
	}
}

// assignModules names the module just below the package that each file belongs to. In a package
// without folders, that is the file itself.
func assignModules(files []htmlpage.File) {
	flat := !slices.ContainsFunc(files, func(file htmlpage.File) bool {
		return strings.Count(file.Path, "/") > 1 && !strings.Contains(file.Path, "/config/")
	})
	for i, file := range files {
		switch parts := strings.Split(terminalText(file.Path), "/"); {
		case len(parts) == 1 || strings.HasSuffix(parts[0], "-info"):
			files[i].Module = "(packaging)"
		case len(parts) == 2 && !flat:
			files[i].Module = "(top level)"
		default:
			files[i].Module = strings.TrimSuffix(parts[1], ".py")
		}
	}
}
