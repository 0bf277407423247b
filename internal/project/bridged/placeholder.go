package bridged

import (
	"cmp"
	"context"
	"path"
	"regexp"

	"golang.org/x/mod/module"

	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

var asksGitForVersion = regexp.MustCompile(`pulumictl get version|git describe`)

// packCommits copies the commits and tags into the checkout's own objects, because pulumictl does not read git's alternates.
const packCommits = `{ git rev-list HEAD --tags; git for-each-ref --format='%(objectname)' refs/tags; } |
	git pack-objects -q "$(git rev-parse --git-path objects)/pack/pack"`

// tagPlaceholder gives a version to a checkout with no tags, for a Makefile that takes the provider's
// from git. Without one, tfgen drops the major version from the Go SDK's import paths.
func (b *build) tagPlaceholder(ctx context.Context) (untag func() error, err error) {
	untag = func() error { return nil }
	makefile, _ := textfile.Read(b.files, path.Join(b.pkg.Dir, "Makefile"))
	if makefile == nil || !asksGitForVersion.MatchString(makefile.Text) {
		return untag, nil
	}
	if err := b.ws.Runner.Shell(ctx, "git pack-objects", b.ws.Root, packCommits); err != nil {
		return nil, err
	}
	if tags, err := b.output(ctx, ".", "git", "tag", "--merged", "HEAD"); err != nil || tags != "" {
		return untag, err
	}
	ref := "refs/tags/" + cmp.Or(b.sdkMajor(), "v1") + ".0.0-alpha.0"
	// The empty old value leaves a tag of this name on another commit alone.
	if err := b.exec(ctx, ".", "git", "update-ref", ref, "HEAD", ""); err != nil {
		return nil, err
	}
	return func() error { return b.exec(context.WithoutCancel(ctx), ".", "git", "update-ref", "-d", ref) }, nil
}

// sdkMajor returns the vN in the Go SDK's module path, or "".
func (b *build) sdkMajor() string {
	_, major, _ := module.SplitPathVersion(b.modulePathIn(path.Join(b.pkg.Dir, "sdk")))
	return module.PathMajorPrefix(major)
}
