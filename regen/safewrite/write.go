package safewrite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
)

// step is one write.
type step func() error

// write puts every new file into the state folder first, so that a full disk stops it before the
// working tree changes. Moving the journal into place commits the batch; the rest is renames.
func (t *tree) write(ctx context.Context, work journal, progress func(done, total int)) error {
	stage := t.stateFile(stageFolder)
	staged := func(name string) string { return filepath.Join(stage, name) }
	prepare := []step{func() error { return errors.Join(os.RemoveAll(stage), os.Mkdir(stage, 0o777)) }}
	var removals, renames []step
	for i, change := range work.Changes {
		if change.After == nil {
			removals = append(removals, func() error { return t.replace(change, "") })
			continue
		}
		copyName := staged(strconv.Itoa(i))
		prepare = append(prepare, func() error { return t.stageFile(copyName, change) })
		renames = append(renames, func() error { return t.replace(change, copyName) })
	}
	prepare = append(prepare,
		func() error { return t.saveGenerated(staged(generatedFile), work.Changes) },
		func() error { return work.save(staged(journalFile)) },
		func() error { return os.Rename(staged(journalFile), t.stateFile(journalFile)) })

	commit := slices.Concat(removals, renames)
	for _, submodule := range work.Submodules {
		commit = append(commit, func() error { return t.moveSubmodule(context.WithoutCancel(ctx), submodule) })
	}
	if t.inGit {
		commit = append(commit, func() error { return os.Rename(staged(generatedFile), t.stateFile(generatedFile)) })
	}
	commit = append(commit, func() error { return os.Remove(t.stateFile(journalFile)) })

	for i, write := range slices.Concat(prepare, commit) {
		if progress != nil {
			progress(i, len(prepare)+len(commit))
		}
		if i < len(prepare) && ctx.Err() != nil {
			return ctx.Err()
		}
		switch err := write(); {
		case err != nil && i < len(prepare):
			return fmt.Errorf("nothing was written: %w", err)
		case err != nil:
			return fmt.Errorf("the changes are only half written: %w\n  hint: mend the cause and run the command again, which writes the rest", err)
		}
	}
	return nil
}

// stageFile writes a change's new content to name, with the permissions that it is to have.
func (t *tree) stageFile(name string, change Change) error {
	file := change.After
	if file.Mode&fs.ModeSymlink != 0 {
		return os.Symlink(string(file.Data), name)
	}
	if err := os.WriteFile(name, file.Data, 0o666); err != nil {
		return err
	}
	if file.Mode != 0 {
		return os.Chmod(name, file.Mode.Perm())
	}
	if old, err := t.root.Lstat(change.Path); err == nil && old.Mode().IsRegular() {
		return os.Chmod(name, old.Mode().Perm())
	}
	return nil
}

// replace moves the staged copy into a file's place, or with no copy removes the file. It looks at
// the file once more, because an editor does not take our lock.
func (t *tree) replace(change Change, stagedCopy string) error {
	current, err := Read(t.root, change.Path)
	if err != nil {
		return err
	}
	if sum := current.Sum(); sum != change.Before && sum != change.After.Sum() {
		return fmt.Errorf("%s changed in the meantime", change.Path)
	}
	if change.After == nil {
		return remove(t.root, change.Path)
	}
	folder := path.Dir(change.Path)
	if err := t.root.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	if os.Rename(stagedCopy, filepath.Join(t.top, change.Path)) == nil {
		return nil
	}
	// The state folder may be on another file system, as for a linked work tree or a mounted volume.
	beside := path.Join(folder, hiddenFolder, "copy")
	if err := t.root.MkdirAll(path.Dir(beside), 0o777); err != nil {
		return err
	}
	defer func() { _ = remove(t.root, beside) }()
	if err := t.stageFile(filepath.Join(t.top, beside), change); err != nil {
		return err
	}
	return t.root.Rename(beside, change.Path)
}

// remove also removes the folders that the file leaves empty.
func remove(root *os.Root, name string) error {
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if !removeIfEmpty(root, folder) {
			break
		}
	}
	return nil
}

// removeIfEmpty leaves a link to a folder alone, which Remove would take however full the folder is.
func removeIfEmpty(root *os.Root, folder string) bool {
	info, err := root.Lstat(folder)
	return err == nil && info.IsDir() && root.Remove(folder) == nil
}

// readGenerated returns nothing for a missing or damaged record, which only makes the checks stricter.
func (t *tree) readGenerated() map[string]Sum {
	sums := map[string]Sum{}
	text, _ := os.ReadFile(t.stateFile(generatedFile))
	if json.Unmarshal(text, &sums) != nil || sums == nil {
		return map[string]Sum{}
	}
	return sums
}

func (t *tree) saveGenerated(name string, changes []Change) error {
	if !t.inGit {
		return nil
	}
	sums := t.readGenerated()
	for _, change := range changes {
		delete(sums, change.Path)
		if change.Generated && change.After != nil {
			sums[change.Path] = change.After.Sum()
		}
	}
	text, err := json.Marshal(sums)
	if err != nil {
		return err
	}
	return os.WriteFile(name, text, 0o666)
}
