package safewrite

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// journal is a batch with its paths from the tree's top. It holds every new file whole, so that
// finishing needs nothing else.
type journal struct {
	Changes    []Change
	Submodules []Submodule
}

func (j journal) save(name string) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(j), file.Close())
}

func loadJournal(name string) (j journal, err error) {
	file, err := os.Open(name)
	if err != nil {
		return j, err
	}
	defer file.Close()
	if err := gob.NewDecoder(file).Decode(&j); err != nil {
		return j, err
	}
	return j, j.checkPaths()
}

// finish does what is left of the journal, if there is one, and returns how many files that was.
func (t *tree) finish(ctx context.Context) (left int, err error) {
	name := t.stateFile(journalFile)
	work, err := loadJournal(name)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, fmt.Errorf("an earlier run stopped half-way, and its journal cannot be read: %w\n  hint: delete %s, and check the working tree with git status", err, name)
	}
	var edited []string
	started := false
	for i, change := range work.Changes {
		// A move between two file systems leaves this behind when it is cut short.
		if beside := filepath.Join(t.top, path.Dir(change.Path), hiddenFolder); beside != t.state {
			_ = t.root.RemoveAll(path.Join(path.Dir(change.Path), path.Dir(hiddenFolder)))
		}
		current, err := Read(t.root, change.Path)
		if err != nil {
			return 0, err
		}
		switch sum := current.Sum(); sum {
		case change.After.Sum():
			started = true
		case change.Before, "":
			left, work.Changes[i].Before = left+1, sum
		default:
			edited = append(edited, change.Path)
		}
	}
	// Either no file was written, or someone has put them all back. Nothing is half-done then.
	if !started && len(work.Changes) > 0 {
		return 0, os.Remove(name)
	}
	if len(edited) > 0 {
		return 0, fmt.Errorf("an earlier run stopped half-way, and cannot be finished because these files have changed since:%s\n"+
			"  hint: move them elsewhere and run the command again, or delete %s to leave the rest undone", list(edited), name)
	}
	return left, t.write(ctx, work, nil)
}
