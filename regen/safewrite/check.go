package safewrite

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/regen/internal/invalid"
)

// check refuses a batch that is out of date, would lose work, or could not be written to its end.
func (t *tree) check(ctx context.Context, work journal) error {
	generated := t.readGenerated()
	history := newHistory(ctx, t.top, work.Changes)
	removed := work.removals()
	ours := map[string]bool{}
	mostlyOurs := func(folder string) bool {
		if _, known := ours[folder]; !known {
			ours[folder] = t.mostlyAsGenerated(folder, generated)
		}
		return ours[folder]
	}
	var changed, lost []string
	for _, change := range work.Changes {
		current, err := t.current(change, removed)
		if err != nil {
			return err
		}
		switch sum := current.Sum(); {
		case sum != change.Before && sum != change.After.Sum():
			changed = append(changed, change.Path)
		case sum != change.Before, current == nil, change.Origin == Replaceable, sum == generated[change.Path]:
		default:
			status, err := history.statusOf(change.Path, current)
			if err != nil {
				return err
			}
			// Another tool may fill an ignored folder too. It then rewrites most files, and a person a few.
			wasEdited := status == modified || generated[change.Path] != "" && (status == untracked || mostlyOurs(path.Dir(change.Path)))
			if status != committed && (change.Origin == Handwritten || wasEdited) {
				lost = append(lost, change.Path)
			}
		}
	}
	if len(changed) > 0 {
		return fmt.Errorf("nothing was written, because these files changed in the meantime:%s\n  hint: run the command again", list(changed))
	}
	if len(lost) > 0 {
		return invalid.Errorf("nothing was written, because git could not bring back what is now in:%s", list(lost)).
			Hint("commit what you want to keep, or move it elsewhere, and run the command again")
	}
	return t.checkFolders(work, removed)
}

// mostlyAsGenerated reports whether most files that earlier batches generated in and below a folder are unchanged.
func (t *tree) mostlyAsGenerated(folder string, generated map[string]Sum) bool {
	balance := 0
	for name, sum := range generated {
		if folder != "." && !strings.HasPrefix(name, folder+"/") {
			continue
		}
		if file, err := Read(t.root, name); err == nil && file.Sum() == sum {
			balance++
		} else {
			balance--
		}
	}
	return balance > 0
}

// current reads the file that a change is about.
func (t *tree) current(change Change, removed map[string]bool) (*File, error) {
	// Where letter case is ignored, a file that is about to be removed answers to the new one's name.
	if change.Before == "" && removed[strings.ToLower(change.Path)] {
		return nil, nil
	}
	return Read(t.root, change.Path)
}

// checkFolders finds what would stop the writing half-way.
func (t *tree) checkFolders(work journal, removed map[string]bool) error {
	checked := map[string]bool{}
	for _, change := range work.Changes {
		for folder := path.Dir(change.Path); !checked[folder]; folder = path.Dir(folder) {
			checked[folder] = true
			info, err := t.root.Stat(folder)
			if err != nil || removed[strings.ToLower(folder)] {
				continue
			}
			if !info.IsDir() {
				return invalid.Errorf("%s is a file, in the way of %s", folder, change.Path).Hint("move or remove it")
			}
			if err := checkWritable(filepath.Join(t.top, folder)); err != nil {
				return fmt.Errorf("nothing was written, because the folder of %s is not writable: %w\n  hint: check the folder's permissions", change.Path, err)
			}
			break
		}
	}
	return nil
}

func (j journal) checkPaths() error {
	var names []string
	for _, change := range j.Changes {
		names = append(names, change.Path)
	}
	for _, submodule := range j.Submodules {
		names = append(names, submodule.Path)
	}
	for _, name := range names {
		if !fs.ValidPath(name) || !filepath.IsLocal(name) || slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git") {
			return fmt.Errorf("%q is not a path in the working tree", name)
		}
	}
	return nil
}

// removals returns the paths to remove, in lower case.
func (j journal) removals() map[string]bool {
	removed := map[string]bool{}
	for _, change := range j.Changes {
		if change.After == nil {
			removed[strings.ToLower(change.Path)] = true
		}
	}
	return removed
}

// list puts each name on a line of its own.
func list(names []string) string {
	const limit = 20
	slices.Sort(names)
	text := "\n    " + strings.Join(names[:min(len(names), limit)], "\n    ")
	if len(names) > limit {
		text += fmt.Sprintf("\n    and %d more", len(names)-limit)
	}
	return text
}
