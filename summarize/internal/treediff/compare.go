package treediff

import (
	"bytes"
	"crypto/sha256"
	"io/fs"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/sdkregen/sdkregen/summarize/internal/linediff"
)

// Change is one file that differs. Old is absent for an added file, and New for a removed one.
type Change struct {
	Old, New       Entry
	Added, Removed int
	Binary         bool

	same bool
	// size and digest describe an added or removed file, for the search for renames.
	size   int
	digest [sha256.Size]byte
}

// Path is the file's new path, or its old one if it was removed.
func (c *Change) Path() string { return c.latest().Path }

func (c *Change) latest() Entry {
	if c.New.Exists() {
		return c.New
	}
	return c.Old
}

// Compare returns the files that differ, in the listing's order. Calls of progress, which may be
// nil, do not overlap. It holds only the files that it is working on in memory.
func Compare(oldTree, newTree fs.FS, progress func(done, total int)) ([]*Change, error) {
	// Between two commits, caches and build output are compared too, as git would list them.
	skipArtifacts := !isCommitted(oldTree) || !isCommitted(newTree)
	var oldEntries, newEntries []Entry
	var listing errgroup.Group
	listing.Go(func() (err error) { oldEntries, err = list(oldTree, skipArtifacts); return err })
	listing.Go(func() (err error) { newEntries, err = list(newTree, skipArtifacts); return err })
	if err := listing.Wait(); err != nil {
		return nil, err
	}

	changes := pairByPath(oldEntries, newEntries)
	if err := measureAll(changes, progress); err != nil {
		return nil, err
	}
	changes, err := joinRenames(slices.DeleteFunc(changes, func(c *Change) bool { return c.same }))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(changes, listingOrder)
	return changes, nil
}

// pairByPath merges two ordered lists, leaving out the files that are known to be equal.
func pairByPath(old, current []Entry) []*Change {
	var changes []*Change
	for len(old) > 0 || len(current) > 0 {
		var c Change
		switch {
		case len(current) == 0 || len(old) > 0 && old[0].Path < current[0].Path:
			c.Old, old = old[0], old[1:]
		case len(old) == 0 || current[0].Path < old[0].Path:
			c.New, current = current[0], current[1:]
		default:
			c.Old, c.New, old, current = old[0], current[0], old[1:], current[1:]
		}
		if c.Old.ID == "" || c.Old.ID != c.New.ID || c.Old.Mode != c.New.Mode {
			changes = append(changes, new(c))
		}
	}
	return changes
}

func measureAll(changes []*Change, progress func(done, total int)) error {
	var mutex sync.Mutex
	done := 0
	return ForEach(len(changes), func(w *Worker, i int) error {
		err := changes[i].measure(w)
		if progress != nil {
			mutex.Lock()
			defer mutex.Unlock()
			done++
			progress(done, len(changes))
		}
		return err
	})
}

func (c *Change) measure(w *Worker) error {
	before, after, err := w.ReadBoth(c.Old, c.New)
	if err != nil {
		return err
	}
	c.Binary = linediff.IsBinary(before) || linediff.IsBinary(after)
	switch {
	case !c.Old.Exists():
		c.size, c.digest = len(after), sha256.Sum256(after)
	case !c.New.Exists():
		c.size, c.digest = len(before), sha256.Sum256(before)
	case bytes.Equal(before, after):
		c.same = c.Old.Mode == c.New.Mode && c.Old.Path == c.New.Path
		return nil
	}
	if !c.Binary {
		c.Added, c.Removed = linediff.Count(before, after)
	}
	return nil
}
