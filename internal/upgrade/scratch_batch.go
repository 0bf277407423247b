package upgrade

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/regen/safewrite"
)

// Batch returns what the upgrade changed in the copy, as changes to the working tree.
func (s *Scratch) Batch(ctx context.Context, result Result) (safewrite.Batch, error) {
	batch := safewrite.Batch{Dir: s.original}
	before, err := s.list(ctx, s.original)
	if err != nil {
		return batch, err
	}
	after, err := s.list(ctx, s.Dir)
	if err != nil {
		return batch, err
	}
	// The working tree's list finds what the upgrade removed. A file saved there since is not ours to look at.
	before = slices.DeleteFunc(before, func(name string) bool { return s.copied[name].sum == "" })
	names := slices.Compact(slices.Sorted(slices.Values(slices.Concat(before, after, result.Outcome.Generated))))
	if batch.Changes, err = s.changes(names, result); err != nil {
		return batch, err
	}
	// The pin goes last, so that even `sdkregen check` is right about a half-written tree.
	slices.SortStableFunc(batch.Changes, func(a, b safewrite.Change) int {
		return cmp.Compare(slices.Index(s.named, a.Path), slices.Index(s.named, b.Path))
	})
	batch.Submodules, err = s.movedSubmodules(ctx)
	return batch, err
}

func (s *Scratch) changes(names []string, result Result) (changes []safewrite.Change, err error) {
	original, err := os.OpenRoot(s.original)
	if err != nil {
		return nil, err
	}
	defer original.Close()
	copyRoot, err := os.OpenRoot(s.Dir)
	if err != nil {
		return nil, err
	}
	defer copyRoot.Close()
	var inSDK []string
	for _, name := range names {
		copied, wasCopied := s.copied[name]
		info, err := copyRoot.Lstat(name)
		if err != nil && !isMissing(err) {
			return nil, err
		}
		change := safewrite.Change{Path: name, Before: copied.sum}
		if err == nil && isFileOrLink(info) {
			if wasCopied && isUntouched(copied.info, info) {
				continue
			}
			if change.After, err = safewrite.Read(copyRoot, name); err != nil {
				return nil, err
			}
		}
		if change.After.Sum() == change.Before && (change.After == nil || info.Mode() == copied.info.Mode()) {
			continue
		}
		// Where an ignored file was not copied, it is still the one that gets replaced.
		old, err := safewrite.Read(original, name)
		if err != nil {
			return nil, err
		}
		if !wasCopied {
			change.Before = old.Sum()
		}
		change.Origin, change.Generated = s.originOf(change, old, wasCopied, result)
		changes = append(changes, change)
		if relative, ok := strings.CutPrefix(name, s.pkg.SDK+"/"); ok && old != nil {
			inSDK = append(inSDK, relative)
		}
	}
	return changes, s.markGenerated(changes, inSDK, result)
}

func isUntouched(before, now fs.FileInfo) bool {
	return os.SameFile(before, now) && before.ModTime().Equal(now.ModTime()) && before.Size() == now.Size() && before.Mode() == now.Mode()
}

// editedInPlace are files that Go's tools change a few lines of.
var editedInPlace = []string{"go.mod", "go.sum", "go.work", "go.work.sum"}

// originOf says what the working tree would lose by a change, and whether the new content can be generated again.
func (s *Scratch) originOf(change safewrite.Change, old *safewrite.File, wasCopied bool, result Result) (origin safewrite.Origin, generated bool) {
	name := change.Path
	within := func(folder string) bool { return project.Within(name, folder) }
	isEdit := wasCopied && change.After != nil && old != nil
	switch {
	case old == nil:
		return safewrite.Handwritten, !slices.Contains(s.named, name) || name == s.pkg.SchemaFile
	case name == s.pkg.SchemaFile:
		return safewrite.LooksGenerated, true
	case isEdit && slices.Contains(s.named, name), isEdit && change.After.Sum() == change.Before:
		return safewrite.Replaceable, false
	case slices.Contains(result.Outcome.Reproducible, name):
		return safewrite.Replaceable, true
	case within(s.pkg.SDK), slices.ContainsFunc(slices.Collect(maps.Keys(s.submodules)), within):
		return safewrite.Handwritten, true
	case generatedHeader.Match(old.Data):
		return safewrite.LooksGenerated, true
	case isEdit && (slices.ContainsFunc(s.pkg.Inputs, within) || slices.Contains(editedInPlace, path.Base(name)) || keepsLines(old.Data, change.After.Data)):
		return safewrite.Replaceable, false
	case isEdit && len(s.checkouts) == 0:
		// Outside git, nothing tells the output of the config's own commands from a person's file.
		return safewrite.LooksGenerated, true
	}
	return safewrite.Handwritten, true
}

func keepsLines(before, after []byte) bool {
	return !bytes.Contains(before, []byte{0}) && len(linesNotIn(before, after)) == 0
}

// markGenerated lets the batch replace those of the old SDK's files that show no edit by hand.
// The names are slash paths from the SDK's top.
func (s *Scratch) markGenerated(changes []safewrite.Change, names []string, result Result) error {
	if len(names) == 0 {
		return nil
	}
	looksGenerated, err := regen.LooksGenerated(filepath.Join(s.original, s.pkg.SDK), names)
	if err != nil {
		return err
	}
	for i, change := range changes {
		name, inSDK := strings.CutPrefix(change.Path, s.pkg.SDK+"/")
		_, edited := result.pinned.handEdits.edited[name]
		switch {
		case !inSDK || change.Origin != safewrite.Handwritten || edited:
		// We looked for edits after commands.before, which may have thrown some away.
		case result.pinned.handEdits.unedited[name] && len(s.pkg.Commands.Before) == 0:
			changes[i].Origin = safewrite.Replaceable
		case looksGenerated[name]:
			changes[i].Origin = safewrite.LooksGenerated
		}
	}
	return nil
}

// movedSubmodules also gives each checked-out submodule of the working tree the commit that it moves to.
func (s *Scratch) movedSubmodules(ctx context.Context) (moved []safewrite.Submodule, err error) {
	for _, name := range slices.Sorted(maps.Keys(s.submodules)) {
		if !isCheckout(filepath.Join(s.Dir, name)) {
			continue
		}
		inCopy, err := git.Open(ctx, filepath.Join(s.Dir, name), s.environ)
		if err != nil {
			return nil, err
		}
		commit, err := inCopy.Resolve(ctx, "HEAD")
		if err != nil {
			return nil, err
		}
		if commit == s.submodules[name] {
			continue
		}
		if checkout := s.checkouts[name]; checkout != nil {
			if err := checkout.TakeHead(ctx, inCopy); err != nil {
				return nil, err
			}
		}
		moved = append(moved, safewrite.Submodule{Path: name, Commit: commit})
	}
	return moved, nil
}
