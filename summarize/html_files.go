package summarize

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/htmlpage"
	"github.com/sdkregen/sdkregen/summarize/internal/linediff"
	"github.com/sdkregen/sdkregen/summarize/internal/spelling"
	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

// maxPageDiffBytes bounds the compressed diffs in a page, well below what a browser can parse.
const maxPageDiffBytes = 128 << 20

func (r *Report) pageFiles(oldSDK, newSDK fs.FS) ([]htmlpage.File, error) {
	files := make([]htmlpage.File, len(r.Files))
	err := treediff.ForEach(len(r.Files), func(w *treediff.Worker, i int) (err error) {
		files[i], err = r.Files[i].forPage(w, oldSDK, newSDK)
		return err
	})
	assignModules(files)
	limitDiffs(files, maxPageDiffBytes)
	return files, err
}

func (f File) forPage(w *treediff.Worker, oldSDK, newSDK fs.FS) (htmlpage.File, error) {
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
	before, after, err := f.load(w, oldSDK, newSDK)
	if err != nil {
		return file, err
	}
	if tooLargeForHunks(before, after) {
		file.Remark = "This file is too large to show."
		return file, nil
	}
	hunks := linediff.Hunks(before.Content, after.Content)
	var diff htmlpage.Diff
	var whole bool
	diff.Hunks(hunks, nil)
	file.Diff, whole = diff.Pack()
	if !whole {
		file.Remark = "This diff is cut short. The patch format has all of it."
	}
	if f.Cause != CauseGenerator && len(before.Content) <= htmlpage.MaxDiffBytes && whole && f.Added > 0 && f.Removed > 0 && strings.HasSuffix(f.Path, ".py") {
		respelled := spelling.Respell(before.Content, after.Content)
		quiet := linediff.Hunks(respelled, after.Content)
		// An empty diff means that the real change was mistaken for noise, so the whole diff is shown.
		if noise := countLines(hunks) - countLines(quiet); noise > 0 && len(quiet) > 0 {
			file.Noise = noise
			diff = htmlpage.Diff{}
			diff.Hunks(quiet, spelling.OldLineNumbers(before.Content, respelled))
			file.Quiet, _ = diff.Pack()
		}
	}
	return file, nil
}

func countLines(hunks []linediff.Hunk) int {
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
