package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Snapshot stores the files as `git add -A` sees them and returns their tree. The forced paths
// are taken even where .gitignore covers them. A file that nothing wrote to stays as it was
// committed. Snapshot refuses a change that a commit cannot carry: one inside a submodule, or
// to a file that needs a filter such as Git LFS.
func (w *WorkTree) Snapshot(ctx context.Context, forced []string) (string, error) {
	if err := w.stage(ctx, forced); err != nil {
		return "", err
	}
	changes, err := w.stagedChanges(ctx)
	if err != nil {
		return "", err
	}
	if changes, err = w.unstageUntouched(ctx, changes); err != nil {
		return "", err
	}
	if err := refuseFiltered(changes); err != nil {
		return "", err
	}
	id, err := w.scratch.run(ctx, w.call("write-tree"))
	return strings.TrimSpace(string(id)), err
}

func (w *WorkTree) stage(ctx context.Context, forced []string) error {
	var present, folders []string
	for _, name := range forced {
		// A later step may have removed the file again.
		if _, err := os.Lstat(filepath.Join(w.Dir, name)); !errors.Is(err, fs.ErrNotExist) {
			present, folders = append(present, name), append(folders, path.Dir(name))
		}
	}
	base, err := w.scratch.Tree(ctx, w.commit)
	if err != nil {
		return err
	}
	defer base.Close()
	if err := base.CheckOutsideSubmodules(folders...); err != nil {
		return err
	}
	if _, err := w.git(ctx, nil, "add", "--all"); err != nil {
		return err
	}
	_, err = w.git(ctx, present, "update-index", "--add", "--replace", "-z", "--stdin")
	return err
}

// CheckOutsideSubmodules refuses a folder that is a submodule or lies in one. A commit with files
// there would replace the submodule.
func (t *Tree) CheckOutsideSubmodules(folders ...string) error {
	for _, folder := range folders {
		for above := path.Clean(folder); above != "." && fs.ValidPath(above); above = path.Dir(above) {
			if found, err := t.find("stat", above, true); err == nil && found.entry.Mode == modeSubmodule {
				return fault.Input("the upgrade writes to %s, and %s is a submodule, which a pull request to this repository cannot change", folder, found.entry.Path).
					Hint("run sdkregen in the submodule's own repository, or use --local and commit there")
			}
		}
	}
	return nil
}

// stagedChange is a file that was added or modified since the checkout.
type stagedChange struct {
	path, mode string
	// oldID is "" for a file that was added.
	oldID      string
	attributes map[string]string
}

func (w *WorkTree) stagedChanges(ctx context.Context) ([]stagedChange, error) {
	diff, err := w.git(ctx, nil, "diff-index", "--cached", "-z", "--no-renames", "--diff-filter=AM", w.commit, "--")
	if err != nil {
		return nil, err
	}
	var changes []stagedChange
	var paths []string
	attributes := map[string]map[string]string{}
	for record := range slices.Chunk(diff, 2) {
		// A record reads ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS", then the path.
		fields, name := strings.Fields(record[0]), record[1]
		change := stagedChange{path: name, mode: fields[1], attributes: map[string]string{}}
		if fields[4] == "M" {
			change.oldID = fields[2]
		}
		if change.mode != modeSymlink && change.mode != modeSubmodule {
			changes, paths, attributes[name] = append(changes, change), append(paths, name), change.attributes
		}
	}
	answers, err := w.git(ctx, paths, "check-attr", "--all", "-z", "--stdin")
	if err != nil {
		return nil, err
	}
	for answer := range slices.Chunk(answers, 3) {
		if name, attribute, value := answer[0], answer[1], answer[2]; value != "unset" {
			attributes[name][attribute] = value
		}
	}
	return changes, nil
}

// mayBeConverted reports whether git may store other bytes than the file has. It then sees a
// change in a file that was committed before the attribute was set.
func (c stagedChange) mayBeConverted() bool {
	return c.attributes["text"] == "set" || slices.ContainsFunc([]string{"eol", "crlf", "ident", "working-tree-encoding"},
		func(name string) bool { return c.attributes[name] != "" })
}

// unstageUntouched takes back each change whose file still holds what the checkout wrote, and returns the others.
func (w *WorkTree) unstageUntouched(ctx context.Context, changes []stagedChange) ([]stagedChange, error) {
	var suspects []string
	for _, change := range changes {
		if change.oldID != "" && change.mayBeConverted() {
			suspects = append(suspects, change.path)
		}
	}
	if len(suspects) == 0 {
		return changes, nil
	}
	original := &WorkTree{Dir: w.Dir, scratch: w.scratch, index: w.index + "-original"}
	copies := w.index + "-files"
	defer os.RemoveAll(copies)
	if _, err := original.git(ctx, nil, "read-tree", w.commit); err != nil {
		return nil, err
	}
	if _, err := original.git(ctx, suspects, "checkout-index", "--prefix="+filepath.ToSlash(copies)+"/", "-z", "--stdin"); err != nil {
		return nil, err
	}
	var written []stagedChange
	var entries []string
	for _, change := range changes {
		if sameContent(filepath.Join(copies, change.path), filepath.Join(w.Dir, change.path)) {
			entries = append(entries, change.mode+" "+change.oldID+"\t"+change.path)
		} else {
			written = append(written, change)
		}
	}
	_, err := w.git(ctx, entries, "update-index", "-z", "--index-info")
	return written, err
}

func sameContent(a, b string) bool {
	first, err := os.ReadFile(a)
	if err != nil {
		return false
	}
	second, err := os.ReadFile(b)
	return err == nil && bytes.Equal(first, second)
}

// refuseFiltered keeps a file from being committed without its filter. Under Git LFS that would
// overwrite a pointer, and under git-crypt it would publish the plain text.
func refuseFiltered(changes []stagedChange) error {
	for _, change := range changes {
		filter := change.attributes["filter"]
		if filter == "" {
			continue
		}
		keeper := "the git filter " + filter
		if filter == "lfs" {
			keeper = "Git LFS"
		}
		return fault.Input("the upgrade writes %s, which .gitattributes puts under %s, and sdkregen commits through no filter", change.path, keeper).
			Hint("take the file out of it with the attribute -filter, or use --local and commit the result yourself")
	}
	return nil
}
