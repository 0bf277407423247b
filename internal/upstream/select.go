package upstream

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Eligible returns the releases above pinned, which may be nil, that the policy accepts, highest
// first. It leaves AllowMajor to the caller. For MinimumAge, the date of an undated release costs a
// request, so such a release is left out once a higher one of its major version is accepted.
func Eligible(ctx context.Context, source Source, releases []Release, policy config.Upstream, pinned *semver.Version, now time.Time) ([]Release, error) {
	if pinned != nil && len(releases) == 0 {
		return nil, fault.Failed("the upstream lists no version at all, not even the pinned %s", pinned).
			Hint("check that the upstream is the right one; if it is, try again later")
	}
	allowed, err := inAnyRange(policy.Constraint)
	if err != nil {
		return nil, err
	}
	ignored, err := inAnyRange(policy.Ignore...)
	if err != nil {
		return nil, err
	}
	var candidates []Release
	for _, release := range releases {
		switch {
		case pinned != nil && CompareVersions(release.Version, pinned) <= 0:
		case release.IsPrerelease() && !policy.Prerelease:
		case policy.Constraint != "" && !allowed(release.Version):
		case ignored(release.Version):
		default:
			candidates = append(candidates, release)
		}
	}
	candidates = highestFirst(candidates)
	if policy.MinimumAge == 0 || len(candidates) == 0 {
		return candidates, nil
	}
	return publishedBy(ctx, source, candidates, pinned, now.Add(-policy.MinimumAge))
}

// inAnyRange counts a prerelease as the version it leads to, so 6.0.0-rc.1 is outside "<6" and
// inside "6.x". A range that names a prerelease is compared with the full version.
func inAnyRange(texts ...string) (func(*semver.Version) bool, error) {
	var ranges []*semver.Constraints
	for _, text := range texts {
		if text == "" {
			continue
		}
		parsed, err := semver.NewConstraint(rangeWithNumbersApart(text))
		if err != nil {
			return nil, fault.Input("%q is not a version or a range", text)
		}
		ranges = append(ranges, parsed)
	}
	return func(version *semver.Version) bool {
		stable := semver.New(version.Major(), version.Minor(), version.Patch(), "", "")
		return slices.ContainsFunc(ranges, func(r *semver.Constraints) bool {
			if strings.Contains(r.String(), "-") {
				return r.Check(withNumbersApart(version))
			}
			return r.Check(stable)
		})
	}, nil
}

// publishedBy returns the candidates published by cutoff, and holds back those of unknown age.
// A source with no dates at all is an error, because its releases would wait for ever.
func publishedBy(ctx context.Context, source Source, candidates []Release, pinned *semver.Version, cutoff time.Time) ([]Release, error) {
	var accepted []Release
	hasDates := false
	for _, release := range candidates {
		if release.Published.IsZero() {
			if len(accepted) > 0 && accepted[len(accepted)-1].Version.Major() == release.Version.Major() {
				continue
			}
			var err error
			if release.Published, err = dateOf(ctx, source, release); err != nil {
				return nil, err
			}
		}
		hasDates = hasDates || !release.Published.IsZero()
		if !release.Published.IsZero() && !release.Published.After(cutoff) {
			accepted = append(accepted, release)
		}
	}
	if !hasDates && (pinned == nil || dateInHistory(ctx, source, Release{Version: pinned}).IsZero()) {
		return nil, fault.Input("minimum-age cannot be applied: the upstream gives no date for %s", candidates[0].Version).
			Hint("set upstream.github to the repository that has its releases, or remove minimum-age")
	}
	return accepted, nil
}

// dateOf dates a bare tag by its commit.
func dateOf(ctx context.Context, source Source, release Release) (time.Time, error) {
	if github, ok := source.(*githubSource); ok {
		commit, err := github.commit(ctx, release.Tag)
		return commit.Date, err
	}
	return dateInHistory(ctx, source, release), nil
}

// dateInHistory finds a registry version's date beside its release notes.
func dateInHistory(ctx context.Context, source Source, release Release) time.Time {
	for _, noted := range source.History(ctx, nil, release).Releases {
		if noted.Version.Equal(release.Version) {
			return noted.Published
		}
	}
	return time.Time{}
}

// nearVersions is how many versions on each side of a missing one an error names.
const nearVersions = 2

// Find returns the release of a version, given with or without its v. releases are highest first.
func Find(releases []Release, version string) (Release, error) {
	wanted, err := config.ParseVersion(version)
	if err != nil {
		return Release{}, err
	}
	above := 0
	for _, release := range releases {
		if release.Version.Equal(wanted) && (wanted.Metadata() == "" || wanted.Metadata() == release.Version.Metadata()) {
			return release, nil
		}
		if CompareVersions(release.Version, wanted) > 0 {
			above++
		}
	}
	var near []string
	for _, release := range releases[max(0, above-nearVersions):min(len(releases), above+nearVersions)] {
		near = append(near, release.Version.String())
	}
	missing := fault.Input("there is no version %s", wanted)
	if len(near) == 0 {
		return Release{}, missing.Hint("the upstream has published no version yet")
	}
	return Release{}, missing.Hint("the nearest are %s", strings.Join(near, ", "))
}
