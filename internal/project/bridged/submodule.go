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
func (b *build) moveSubmodule(ctx context.Context) error {
	b.env = append(b.env, patchEnv...)
	var err error
	if b.outcome.Reproducible, err = b.patchedFiles(ctx); err != nil {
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
func (b *build) checkOutPinned(ctx context.Context) (err error) {
	b.env, b.commit = append(b.env, patchEnv...), b.pin.commit
	if b.outcome.Reproducible, err = b.patchedFiles(ctx); err != nil {
		return err
	}
	if err := b.initSubmodule(ctx); err != nil || !b.hasTarget("upstream") {
		return err
	}
	return b.exec(ctx, b.pkg.Dir, "make", "upstream")
}

func (b *build) initSubmodule(ctx context.Context) error {
	if _, err := fs.Stat(b.files, path.Join(b.pin.submodule, ".git")); err == nil {
		return nil
	}
	return b.exec(ctx, ".", "git", "--literal-pathspecs", "submodule", "update", "--init", "--", b.pin.submodule)
}

// fetchRelease gets the release's tag into the submodule, and returns its commit.
func (b *build) fetchRelease(ctx context.Context) (string, error) {
	if err := b.initSubmodule(ctx); err != nil {
		return "", err
	}
	tag := "refs/tags/" + b.move.To.Tag
	if err := b.exec(ctx, b.pin.submodule, "git", "fetch", "--no-tags", "origin", "+"+tag+":"+tag); err != nil {
		return "", err
	}
	return b.output(ctx, b.pin.submodule, "git", "rev-parse", "--verify", tag+"^{commit}")
}

// patchScript returns the repository's script for rebasing its patches, if it has one.
// An older script of the same name can only apply them, which make upstream does.
func (b *build) patchScript() string {
	for _, script := range patchScripts {
		file, err := textfile.Read(b.files, path.Join(b.pkg.Dir, script))
		if err == nil && strings.Contains(file.Text, "check_in") {
			return script
		}
	}
	return ""
}

func (b *build) rebasePatches(ctx context.Context, script, commit string) error {
	before := len(b.patches())
	if err := b.exec(ctx, b.pkg.Dir, script, "checkout"); err != nil {
		return err
	}
	if err := b.exec(ctx, b.pkg.Dir, script, "rebase", "-o", commit); err != nil {
		unmerged, _ := b.output(ctx, b.pin.submodule, "git", "diff", "--name-only", "--diff-filter=U")
		var conflicts []string
		for name := range strings.Lines(unmerged) {
			conflicts = append(conflicts, "\n    there is a conflict in "+strings.TrimSpace(name))
		}
		return fault.Failed("the patches do not rebase onto %s: %w%s", b.move.To.Tag, err, strings.Join(conflicts[:min(len(conflicts), maxListed)], "")).
			Hint("in a checkout, run `%s checkout` and `%[1]s rebase -o %s`; resolve the conflicts in %s and run `git rebase --continue` there; "+
				"then run `%[1]s check_in`, `go mod tidy` in each module, and %[4]s", script, commit, b.pin.submodule, b.generateStep())
	}
	if err := b.exec(ctx, b.pkg.Dir, script, "check_in"); err != nil {
		return err
	}
	if len(b.patches()) < before {
		b.notice("There are fewer files in %s: git drops a patch whose change the upstream has made itself.", path.Join(b.pkg.Dir, "patches"))
	}
	return nil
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
