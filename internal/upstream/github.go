package upstream

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// githubSource is a repository's releases, and its tags where it makes no releases.
type githubSource struct {
	catalog *Catalog
	repo    ghclient.Repo
	policy  config.Upstream
}

func (s *githubSource) key() string { return strings.ToLower(s.repo.String()) }

func (s *githubSource) listReleases(ctx context.Context) ([]ghclient.Release, error) {
	listed, err := s.answerKeeper(ctx).releases.get(ctx, s.key(), func() ([]ghclient.Release, error) {
		return s.catalog.opts.GitHub.Releases(ctx, s.repo)
	})
	if err != nil {
		return nil, s.listError("releases", err)
	}
	return listed, nil
}

func (s *githubSource) Releases(ctx context.Context) ([]Release, error) {
	listed, err := s.listReleases(ctx)
	if err != nil {
		return nil, err
	}
	var releases []Release
	for _, r := range listed {
		if version := versionOfTag(r.Tag, s.policy.TagPrefix); version != nil && !r.Draft {
			releases = append(releases, Release{
				Version: version, Tag: r.Tag, Published: r.Published, Notes: r.Body, URL: r.URL, Prerelease: r.Prerelease, Assets: r.Assets,
			})
		}
	}
	releases = highestFirst(releases)
	if slices.ContainsFunc(releases, isRecent) {
		return releases, nil
	}
	tags, err := s.tags(ctx)
	if err != nil {
		return nil, err
	}
	releases = highestFirst(append(releases, tagsSince(releases, s.fromTags(tags))...))
	if len(releases) == 0 && len(tags) > 0 {
		return nil, fault.Input("no tag of %s has the form %sv1.2.3; one is %.80q", s.repo, strings.TrimSuffix(s.policy.TagPrefix, "v"), tags[0].Name).
			Hint("set upstream.tag-prefix to what stands before the version")
	}
	return releases, nil
}

// releasePause is how long an upstream may go without a release before its tags count too. Until
// then, a bare tag is more likely a release that is still being built, or one that was taken back.
const releasePause = 60 * 24 * time.Hour

func isRecent(release Release) bool { return time.Since(release.Published) < releasePause }

// tagsSince returns the tags above the highest stable release. releases are highest first.
func tagsSince(releases, tags []Release) []Release {
	for _, release := range releases {
		if !release.IsPrerelease() {
			return slices.DeleteFunc(tags, func(tag Release) bool { return CompareVersions(tag.Version, release.Version) <= 0 })
		}
	}
	return tags
}

func (s *githubSource) tags(ctx context.Context) ([]ghclient.Tag, error) {
	key, list := s.key(), s.catalog.opts.GitHub.Tags
	if s.policy.MinimumAge > 0 {
		key, list = key+" dated", s.catalog.opts.GitHub.DatedTags
	}
	tags, err := s.answerKeeper(ctx).tags.get(ctx, key, func() ([]ghclient.Tag, error) { return list(ctx, s.repo) })
	if err != nil {
		return nil, s.listError("tags", err)
	}
	if len(tags) > 0 {
		return tags, nil
	}
	// Every published release has a tag, so beside one an empty list is a wrong answer.
	releases, err := s.listReleases(ctx)
	if slices.ContainsFunc(releases, func(release ghclient.Release) bool { return !release.Draft }) {
		return nil, fault.Failed("GitHub lists releases of %s, but no tag", s.repo).Hint("try again later")
	}
	return nil, err
}

func (s *githubSource) listError(what string, err error) error {
	if errors.Is(err, ghclient.ErrNotFound) {
		return fault.Input("the upstream %s was %w", s.repo, ghclient.ErrNotFound).
			Hint("check the name; a private upstream needs a token that can read it, which a workflow's GITHUB_TOKEN cannot")
	}
	return fault.Failed("cannot list the %s of %s: %w", what, s.repo, err)
}

func (s *githubSource) fromTags(tags []ghclient.Tag) []Release {
	var releases []Release
	for _, tag := range tags {
		if version := versionOfTag(tag.Name, s.policy.TagPrefix); version != nil {
			address := s.catalog.opts.WebURL + "/" + s.repo.String() + releasePage + escapeRef(tag.Name)
			releases = append(releases, Release{Version: version, Tag: tag.Name, Published: tag.Date, URL: address})
		}
	}
	return highestFirst(releases)
}

func (s *githubSource) commit(ctx context.Context, tag string) (ghclient.Commit, error) {
	commit, err := s.answerKeeper(ctx).commits.get(ctx, s.key()+" "+tag, func() (ghclient.Commit, error) {
		return s.catalog.opts.GitHub.Commit(ctx, s.repo, "refs/tags/"+tag)
	})
	if err != nil {
		return commit, fault.Failed("cannot read the tag %s of %s: %w", tag, s.repo, err)
	}
	return commit, nil
}

func (s *githubSource) resolve(ctx context.Context, wanted string) (Release, error) {
	if version := versionOfTag(wanted, s.policy.TagPrefix); version != nil {
		wanted = version.String()
	}
	if _, err := config.ParseVersion(wanted); err != nil {
		return Release{}, err
	}
	releases, err := s.Releases(ctx)
	if err != nil {
		return Release{}, err
	}
	if release, err := Find(releases, wanted); err == nil {
		return release, nil
	}
	tags, err := s.tags(ctx)
	if err != nil {
		return Release{}, err
	}
	release, err := Find(highestFirst(append(releases, s.fromTags(tags)...)), wanted)
	if err != nil {
		return Release{}, fault.Input("%s: %w", s.repo, err)
	}
	return release, nil
}

const releasePage = "/releases/tag/"

func (s *githubSource) History(ctx context.Context, from *semver.Version, to Release) History {
	releases, err := s.Releases(ctx)
	if err != nil {
		s.catalog.opts.Log.Warnf("no release notes: %v", err)
	}
	if listed, err := Find(releases, to.Version.String()); err == nil {
		to = listed
	}
	history := History{RepositoryURL: s.catalog.opts.WebURL + "/" + s.repo.String(), Releases: []Release{to}}
	// A release's own address has the repository's current name.
	if current, _, found := strings.Cut(to.URL, releasePage); found {
		history.RepositoryURL = current
	}
	if from == nil || from.Equal(to.Version) {
		return history
	}
	for _, release := range releases {
		between := CompareVersions(release.Version, from) > 0 && CompareVersions(release.Version, to.Version) < 0
		if between && (!release.IsPrerelease() || to.IsPrerelease() || s.policy.Prerelease) {
			history.Releases = append(history.Releases, release)
		}
	}
	if to.Tag != "" {
		oldTag := strings.TrimSuffix(to.Tag, to.Version.Original()) + from.String()
		if old, err := Find(releases, from.String()); err == nil {
			oldTag = old.Tag
		}
		history.CompareURL = history.RepositoryURL + "/compare/" + escapeRef(oldTag) + "..." + escapeRef(to.Tag)
	}
	return history
}

func escapeRef(ref string) string { return strings.ReplaceAll(url.PathEscape(ref), "%2F", "/") }
