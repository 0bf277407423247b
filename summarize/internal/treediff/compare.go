package treediff

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/sdkregen/sdkregen/summarize/internal/linediff"
)

// Change is one file that differs. Old is absent for an added file, and New for a removed one.
type Change struct {
	Old, New       Entry
	Added, Removed int
	Binary         bool

	// same is set for a file that turns out not to differ.
	same bool
	// size and digest describe an added or removed file, for the search for renames.
	size   int64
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
// nil, do not overlap. It holds no file in memory.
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
	countOne := Counter(len(changes), progress)
	return ForEach(len(changes), func(i int) error {
		defer countOne()
		return changes[i].measure()
	})
}

func (c *Change) measure() error {
	return OpenBoth(c.Old, c.New, func(before, after *Content) error {
		c.Binary = before.Binary || after.Binary
		switch {
		case !c.Old.Exists():
			return c.measureOnly(after, &c.Added)
		case !c.New.Exists():
			return c.measureOnly(before, &c.Removed)
		case before.Size != after.Size:
			return c.countLines(before, after)
		}
		equal, err := areEqual(before, after)
		if equal || err != nil {
			c.same = c.Old.Mode == c.New.Mode && c.Old.Path == c.New.Path
			return err
		}
		return OpenBoth(c.Old, c.New, c.countLines)
	})
}

// measureOnly measures a file that only one side has.
func (c *Change) measureOnly(content *Content, lines *int) error {
	digest := sha256.New()
	var counter lineCounter
	_, err := io.Copy(io.MultiWriter(digest, &counter), content)
	c.size, c.digest = content.Size, [sha256.Size]byte(digest.Sum(nil))
	if !c.Binary {
		*lines = counter.lines
	}
	return err
}

// lineCounter counts the lines that are written to it, of which the last may lack its newline.
type lineCounter struct {
	lines  int
	inLine bool
}

func (l *lineCounter) Write(part []byte) (int, error) {
	if len(part) > 0 {
		l.lines += linediff.CountLines(part)
		if l.inLine {
			l.lines--
		}
		l.inLine = part[len(part)-1] != '\n'
	}
	return len(part), nil
}

func (c *Change) countLines(before, after *Content) error {
	if c.Binary {
		return nil
	}
	diff, err := CompareLines(before, after)
	c.Added, c.Removed = diff.Count()
	return err
}

// CompareLines reads two texts to their ends.
func CompareLines(before, after *Content) (linediff.Diff, error) {
	defer TakeTurn(before.Size + after.Size)()
	diff, err := linediff.Compare(before.Reader, after.Reader)
	if errors.Is(err, linediff.ErrTooManyLines) {
		return diff, fmt.Errorf("%q is %w: %w; move it out of the SDK", cmp.Or(after.Entry.Path, before.Entry.Path), ErrTooLarge, err)
	}
	return diff, err
}

// areEqual reads two contents of one size up to their first difference.
func areEqual(a, b *Content) (bool, error) {
	for {
		partOfA, errOfA := a.Peek(bufferSize)
		partOfB, errOfB := b.Peek(bufferSize)
		for _, err := range []error{errOfA, errOfB} {
			if err != nil && !errors.Is(err, io.EOF) {
				return false, err
			}
		}
		if equal := bytes.Equal(partOfA, partOfB); !equal || len(partOfA) < bufferSize {
			return equal, nil
		}
		// What Peek has returned can always be discarded.
		_, _ = a.Discard(bufferSize)
		_, _ = b.Discard(bufferSize)
	}
}
