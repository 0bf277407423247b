package bridged

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// moveSubmodule moves a pin that is a submodule, and carries the repository's patches along.
func (b *build) moveSubmodule(ctx context.Context) error {
	if err := b.openSubmodule(ctx); err != nil {
		return err
	}
	commit, err := b.fetchRelease(ctx)
	if err != nil {
		return err
	}
	if script := b.patchScript(); script != "" {
		err = b.rebasePatches(ctx, script, commit)
	} else {
		err = b.checkOut(ctx, commit)
	}
	if err != nil {
		return err
	}
	b.commit = commit

	modules, err := b.affectedModules()
	if err != nil {
		return err
	}
	if declared := b.modulePathIn(b.pin.source); declared != b.pin.required.Path && declared == b.withNewMajor(b.pin.required.Path) {
		if err := b.renameUpstream(modules, declared); err != nil {
			return err
		}
	}
	for _, file := range modules {
		if err := b.tidy(ctx, moduleDir(file)); err != nil {
			return err
		}
	}
	return nil
}

// checkOutPinned puts the upstream's code in place, with its patches, when another pin moves.
func (b *build) checkOutPinned(ctx context.Context) error {
	b.commit = b.pin.commit
	if err := b.openSubmodule(ctx); err != nil || !b.hasTarget("upstream") {
		return err
	}
	return b.exec(ctx, b.pkg.Dir, "make", "upstream")
}

// openSubmodule clones the submodule, or notes which files the patches have changed in one that is there.
func (b *build) openSubmodule(ctx context.Context) error {
	b.env = append(b.env, patchEnv...)
	if _, err := fs.Stat(b.files, path.Join(b.pin.submodule, ".git")); !errors.Is(err, fs.ErrNotExist) {
		b.outcome.Reproducible, err = b.patchedFiles(ctx)
		return err
	}
	return b.exec(ctx, ".", "git", "--literal-pathspecs", "submodule", "update", "--init", "--", b.pin.submodule)
}

// fetchRelease gets the release's tag into the submodule, and returns its commit.
func (b *build) fetchRelease(ctx context.Context) (string, error) {
	tag := "refs/tags/" + b.move.To.Tag
	if err := b.exec(ctx, b.pin.submodule, "git", "fetch", "--no-tags", "origin", "+"+tag+":"+tag); err != nil {
		return "", err
	}
	return b.output(ctx, b.pin.submodule, "git", "rev-parse", "--verify", tag+"^{commit}")
}

func (b *build) checkOut(ctx context.Context, commit string) error {
	checkout := []string{"git", "checkout", "--detach", commit}
	if b.hasTarget("upstream") {
		// The changes in the submodule are then the applied patches, which make puts back.
		checkout = slices.Insert(checkout, 2, "--force")
	}
	if err := b.exec(ctx, b.pin.submodule, checkout...); err != nil {
		return err
	}
	// git submodule update, which Makefiles run, goes back to the commit in the index.
	if err := b.exec(ctx, ".", "git", "update-index", "--", b.pin.submodule); err != nil || !b.hasTarget("upstream") {
		return err
	}
	return b.exec(ctx, b.pkg.Dir, "make", "upstream")
}

// checkSubmodule makes sure that what gets pinned is the release, and not a commit that exists only here.
func (b *build) checkSubmodule(ctx context.Context) error {
	if b.pin.submodule == "" {
		return nil
	}
	head, err := b.output(ctx, b.pin.submodule, "git", "rev-parse", "HEAD")
	if err != nil || head == b.commit {
		return err
	}
	return fault.Failed("the repository's scripts left the submodule %s at %.12s, and not at %.12s", b.pin.submodule, head, b.commit).
		Hint("make them leave the submodule at the commit in the index, with the patches applied but not committed")
}
