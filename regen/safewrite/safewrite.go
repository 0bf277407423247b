// Package safewrite changes many files of a working tree in one step, and loses nobody's work.
//
// A [Batch] is applied under a lock. It first checks that each file is still what the batch was
// made from, and that git or a generator can bring back whatever it replaces. It then writes a
// journal, and only after that touches the files. If the process dies, [Finish] does the rest.
// Nothing is ever rolled back.
//
// The lock and the journal are in the checkout's git directory. Outside a checkout they are in a
// folder .sdkregen-journal, which is gone once the batch is done. Inside one, the package runs git.
package safewrite

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
)

// Sum identifies a file's content. The zero Sum means that there is no file.
type Sum string

// SumOf returns the Sum of a regular file with this content.
func SumOf(content []byte) Sum { return Sum(fmt.Sprintf("%x", sha256.Sum256(content))) }

// SumOfStream is [SumOf] for a file that may be too large to hold in memory.
func SumOfStream(content io.Reader) (Sum, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, content)
	return Sum(fmt.Sprintf("%x", hash.Sum(nil))), err
}

// Origin says what is known about the content that a [Change] replaces.
type Origin int

// The origins.
const (
	// Handwritten content is replaced only if it is committed, or an earlier batch generated it.
	Handwritten Origin = iota
	// LooksGenerated content is also replaced where nothing shows that it was edited: git has no
	// other version of the file, and no earlier batch wrote one.
	LooksGenerated
	// Replaceable content can be made again, or lives on in the new content.
	Replaceable
)

// File is a file's content. A Mode of 0 keeps the permissions of the file that it replaces.
// With [fs.ModeSymlink], Data is the link's target.
type File struct {
	Data []byte
	Mode fs.FileMode
}

// Sum returns the zero Sum for a nil file.
func (f *File) Sum() Sum {
	switch {
	case f == nil:
		return ""
	case f.Mode&fs.ModeSymlink != 0:
		return "link " + SumOf(f.Data)
	}
	return SumOf(f.Data)
}

// Change writes or removes one file.
type Change struct {
	// Path is a slash path below the batch's folder.
	Path string
	// Before is what the file held when the change was worked out, and Origin where that came from.
	Before Sum
	Origin Origin
	// After is nil to remove the file.
	After *File
	// Generated marks After as a generator's output, which a later batch may replace uncommitted.
	Generated bool
}

// Submodule points a submodule's HEAD and its entry in the index at a commit that it already has.
// Its files are changes of their own.
type Submodule struct{ Path, Commit string }

// Batch is a set of changes to make together. Removals come first, then the other changes in
// their order, then the submodules.
type Batch struct {
	// Dir is the folder that the paths start from. It need not exist.
	Dir        string
	Changes    []Change
	Submodules []Submodule
	// Progress, if set, is called before each write.
	Progress func(done, total int)
}

// Apply makes all the changes, or none where a check fails. A refusal to lose work matches
// regen.ErrInvalidSchema. Once the first file has changed, a cancelled ctx no longer stops it.
func (b Batch) Apply(ctx context.Context) error {
	if len(b.Changes)+len(b.Submodules) == 0 {
		return nil
	}
	tree, err := locate(b.Dir)
	if err != nil {
		return err
	}
	work := journal{Changes: slices.Clone(b.Changes), Submodules: slices.Clone(b.Submodules)}
	if err := work.checkPaths(); err != nil {
		return err
	}
	for i := range work.Changes {
		work.Changes[i].Path = path.Join(tree.dir, work.Changes[i].Path)
	}
	for i := range work.Submodules {
		work.Submodules[i].Path = path.Join(tree.dir, work.Submodules[i].Path)
	}
	return tree.locked(func() error {
		if _, err := tree.finish(ctx); err != nil {
			return err
		}
		if err := tree.check(ctx, work); err != nil {
			return err
		}
		return tree.write(ctx, work, b.Progress)
	})
}

// Finish completes a batch that a dead process left half-done in dir, or in the checkout that
// holds dir. It returns how many files were still to do. Call it before reading what to change.
func Finish(ctx context.Context, dir string) (files int, err error) {
	tree, err := locate(dir)
	if err != nil || !tree.hasLeftovers() {
		return 0, err
	}
	err = tree.locked(func() error {
		files, err = tree.finish(ctx)
		return err
	})
	return files, err
}
