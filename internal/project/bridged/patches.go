package bridged

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// patchedFiles returns the submodule's files that differ from its commit by the repository's patches
// alone, as after make upstream. Any other difference there is a person's work.
func (b *build) patchedFiles(ctx context.Context) ([]string, error) {
	// The patches go into a spare index, so that no file changes.
	git := func(args ...string) (string, error) {
		return b.gitWithIndex(ctx, b.pin.submodule, filepath.Join(b.temp, "patched"), args...)
	}
	if _, err := git("read-tree", "HEAD"); err != nil {
		return nil, err
	}
	for _, patch := range b.patches() {
		// The files of a patch that does not apply then count as a person's work, which is the safe side.
		_, _ = git("apply", "--cached", "--3way", "--quiet", "--whitespace=nowarn", filepath.Join(b.ws.Root, patch))
	}
	status, err := git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=no")
	var names []string
	for record := range strings.SplitSeq(status, "\x00") {
		// A record's first letter compares the index with HEAD, and its second the file with the index.
		if len(record) > 3 && record[1] == ' ' {
			names = append(names, path.Join(b.pin.submodule, record[3:]))
		}
	}
	return names, err
}

// patches returns the repository's patches to the upstream, in the order in which they apply.
func (b *build) patches() (names []string) {
	folder := path.Join(b.pkg.Dir, "patches")
	entries, _ := fs.ReadDir(b.files, folder)
	for _, entry := range entries {
		if path.Ext(entry.Name()) == ".patch" {
			names = append(names, path.Join(folder, entry.Name()))
		}
	}
	return names
}

var patchScripts = []string{"./scripts/upstream.sh", "./upstream.sh"}

// patchEnv lets git make the commits that patches are rebased as. They never leave the checkout,
// and keep the patches' authors.
var patchEnv = []string{
	"GIT_COMMITTER_NAME=sdkregen", "GIT_COMMITTER_EMAIL=sdkregen@invalid",
	"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=commit.gpgSign", "GIT_CONFIG_VALUE_0=false",
}

// patchScript returns the repository's script for rebasing its patches, if it has one.
// An older script of the same name can only apply them, which make upstream does.
func (b *build) patchScript() string {
	for _, script := range patchScripts {
		if strings.Contains(b.text(path.Join(b.pkg.Dir, script)), "check_in") {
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
