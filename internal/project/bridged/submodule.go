package bridged

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

var patchScripts = []string{"./scripts/upstream.sh", "./upstream.sh"}

// patchEnv lets git make the commits that patches are rebased as. They never leave the checkout,
// and keep the patches' authors.
var patchEnv = []string{
	"GIT_COMMITTER_NAME=sdkregen", "GIT_COMMITTER_EMAIL=sdkregen@invalid",
	"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=commit.gpgSign", "GIT_CONFIG_VALUE_0=false",
}

// moveSubmodule moves a pin that is a submodule, and carries the repository's patches along.
func (u *upgrade) moveSubmodule(ctx context.Context) error {
	u.env = append(u.env, patchEnv...)
	commit, err := u.fetchRelease(ctx)
	if err != nil {
		return err
	}
	if script := u.patchScript(); script != "" {
		err = u.rebasePatches(ctx, script, commit)
	} else {
		err = u.checkOut(ctx, commit)
	}
	if err != nil {
		return err
	}
	u.commit = commit

	modules, err := u.affectedModules()
	if err != nil {
		return err
	}
	if declared := u.modulePathIn(u.pin.source); declared != u.pin.required.Path && declared == u.withNewMajor(u.pin.required.Path) {
		if err := u.renameUpstream(modules, declared); err != nil {
			return err
		}
	}
	for _, file := range modules {
		if err := u.tidy(ctx, moduleDir(file)); err != nil {
			return err
		}
	}
	return nil
}

// fetchRelease gets the release's tag into the submodule, and returns its commit.
func (u *upgrade) fetchRelease(ctx context.Context) (string, error) {
	if _, err := fs.Stat(u.files, path.Join(u.pin.submodule, ".git")); err != nil {
		if err := u.exec(ctx, ".", "git", "--literal-pathspecs", "submodule", "update", "--init", "--", u.pin.submodule); err != nil {
			return "", err
		}
	}
	tag := "refs/tags/" + u.to.Tag
	if err := u.exec(ctx, u.pin.submodule, "git", "fetch", "--no-tags", "origin", "+"+tag+":"+tag); err != nil {
		return "", err
	}
	return u.output(ctx, u.pin.submodule, "git", "rev-parse", "--verify", tag+"^{commit}")
}

// patchScript returns the repository's script for rebasing its patches, if it has one.
// An older script of the same name can only apply them, which make upstream does.
func (u *upgrade) patchScript() string {
	for _, script := range patchScripts {
		file, err := textfile.Read(u.files, path.Join(u.pkg.Dir, script))
		if err == nil && strings.Contains(file.Text, "check_in") {
			return script
		}
	}
	return ""
}

func (u *upgrade) rebasePatches(ctx context.Context, script, commit string) error {
	patches := func() int {
		names, _ := fs.ReadDir(u.files, path.Join(u.pkg.Dir, "patches"))
		return len(slices.DeleteFunc(names, func(entry fs.DirEntry) bool { return path.Ext(entry.Name()) != ".patch" }))
	}
	before := patches()
	if err := u.exec(ctx, u.pkg.Dir, script, "checkout"); err != nil {
		return err
	}
	if err := u.exec(ctx, u.pkg.Dir, script, "rebase", "-o", commit); err != nil {
		return fault.Failed("the patches do not rebase onto %s: %w", u.to.Tag, err).Hint("%s", u.byHand(
			"resolve the conflicts in "+u.pin.submodule+", run `git rebase --continue` there and then `"+script+" check_in`"))
	}
	if err := u.exec(ctx, u.pkg.Dir, script, "check_in"); err != nil {
		return err
	}
	if patches() < before {
		u.notice("There are fewer files in %s: git drops a patch whose change the upstream has made itself.", path.Join(u.pkg.Dir, "patches"))
	}
	return nil
}

func (u *upgrade) checkOut(ctx context.Context, commit string) error {
	targets, err := makeTargets(u.files, u.pkg.Dir)
	if err != nil {
		return err
	}
	checkout := []string{"git", "checkout", "--detach", commit}
	if targets["upstream"] {
		// The changes in the submodule are then the applied patches, which make puts back.
		checkout = slices.Insert(checkout, 2, "--force")
	}
	if err := u.exec(ctx, u.pin.submodule, checkout...); err != nil {
		return err
	}
	// git submodule update, which Makefiles run, goes back to the commit in the index.
	if err := u.exec(ctx, ".", "git", "update-index", "--", u.pin.submodule); err != nil || !targets["upstream"] {
		return err
	}
	return u.exec(ctx, u.pkg.Dir, "make", "upstream")
}

// checkSubmodule makes sure that what gets pinned is the release, and not a commit that exists only here.
func (u *upgrade) checkSubmodule(ctx context.Context) error {
	if u.pin.submodule == "" {
		return nil
	}
	head, err := u.output(ctx, u.pin.submodule, "git", "rev-parse", "HEAD")
	if err != nil || head == u.commit {
		return err
	}
	return fault.Failed("the repository's scripts left the submodule %s at %.12s, but %s is %.12s", u.pin.submodule, head, u.to.Tag, u.commit).
		Hint("make them leave the submodule at the commit in the index, with the patches applied but not committed")
}
