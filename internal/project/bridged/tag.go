package bridged

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// asksGitForVersion also knows the programs by a variable, as in $(PULUMICTL) get version.
var asksGitForVersion = regexp.MustCompile(`(pulumictl|[)}])"?\s+get\s+version|(git|[)}])\s+(describe|tag)\b`)

// packCommits copies the commits and tags into the checkout's own objects, because pulumictl does not read git's alternates.
const packCommits = `{ git rev-list HEAD --tags; git for-each-ref --format='%(objectname)' refs/tags; } |
	git pack-objects -q "$(git rev-parse --git-path objects)/pack/pack"`

// tagHead gives a checkout the tag that a Makefile takes the provider's version from. Without one,
// tfgen drops the major version from the Go SDK's import paths. The checkout is a copy, so the tag can stay.
func (b *build) tagHead(ctx context.Context) error {
	if !asksGitForVersion.MatchString(b.makefile) {
		return nil
	}
	if err := b.ws.Runner.Shell(ctx, "git pack-objects", b.ws.Root, packCommits); err != nil {
		return err
	}
	reachable, err := b.output(ctx, ".", "git", "tag", "--merged", "HEAD")
	if err != nil || reachable != "" && b.outcome.OwnMajor == 0 {
		return err
	}
	tags, err := b.releaseTags(ctx)
	if err != nil {
		return err
	}
	// From version 2 on, a tag of another major version would put wrong import paths into the Go SDK.
	major, _ := b.statedMajor()
	if major > 1 {
		tags = slices.DeleteFunc(tags, func(tag *semver.Version) bool { return tag.Major() != major })
	}
	tag := fmt.Sprintf("v%d.0.0-alpha.0", max(major, 1))
	if len(tags) > 0 {
		tag = tags[0].Original()
	}
	return b.exec(ctx, ".", "git", "update-ref", "refs/tags/"+tag, "HEAD")
}

// releaseTags returns the provider's own stable releases, the highest first.
func (b *build) releaseTags(ctx context.Context) ([]*semver.Version, error) {
	local, err := b.output(ctx, ".", "git", "tag", "--list")
	names := strings.Fields(local)
	if err == nil && b.ws.RemoteTags != nil {
		names, err = b.ws.RemoteTags(ctx)
	}
	var releases []*semver.Version
	for _, name := range names {
		if version, err := semver.StrictNewVersion(strings.TrimPrefix(name, "v")); err == nil && version.Prerelease() == "" {
			// Parsed again, so that Original has the tag's v.
			releases = append(releases, semver.MustParse(name))
		}
	}
	slices.SortFunc(releases, func(a, b *semver.Version) int { return b.Compare(a) })
	return releases, err
}
