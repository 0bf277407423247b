package upstream

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

const day = 24 * time.Hour

var now = time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC)

func releasesOf(versions string) []Release {
	var releases []Release
	for version := range strings.FieldsSeq(versions) {
		releases = append(releases, Release{Version: semver.MustParse(version)})
	}
	return releases
}

func wantVersions(t *testing.T, releases []Release, err error, want string) {
	t.Helper()
	var got []string
	for _, release := range releases {
		got = append(got, release.Version.String())
	}
	if err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %v, %v; want [%s]", got, err, want)
	}
}

func wantBadInput(t *testing.T, err error, want string) {
	t.Helper()
	if kind, _ := fault.KindOf(err); kind != fault.BadInput || !strings.Contains(err.Error(), want) {
		t.Errorf("got error: %v\nwant bad input with: %s", err, want)
	}
}

func TestEligible(t *testing.T) {
	releases := releasesOf("1.11.0 1.9.0 2.0.0-rc.2 1.10.1 2.0.0-rc.1 1.8.0 1.10.0 2.0.0")
	releases[0].Prerelease = true
	for want, policy := range map[string]config.Upstream{
		"2.0.0 1.10.1 1.10.0":         {AllowMajor: new(false)},
		"1.10.1 1.10.0":               {Constraint: "<2"},
		"1.11.0 1.10.1 1.10.0":        {Constraint: "<2", Prerelease: true},
		"2.0.0 2.0.0-rc.2 2.0.0-rc.1": {Constraint: "2.x", Prerelease: true},
		"2.0.0 2.0.0-rc.2":            {Constraint: ">=2.0.0-rc.2", Prerelease: true},
		"2.0.0 2.0.0-rc.1":            {Ignore: []string{"1.x", "2.0.0-rc.2"}, Prerelease: true},
		"2.0.0":                       {Ignore: []string{"1.10"}},
		"1.10.0":                      {Ignore: []string{"v1.10.1", ">=2"}},
		"":                            {Constraint: "~1.9"},
	} {
		got, err := Eligible(t.Context(), nil, releases, policy, semver.MustParse("1.9"), now)
		wantVersions(t, got, err, want)
	}
	got, err := Eligible(t.Context(), nil, releases, config.Upstream{Constraint: "<1.10"}, nil, now)
	wantVersions(t, got, err, "1.9.0 1.8.0")
}

func TestNumbersInPrereleasesCountAsNumbers(t *testing.T) {
	releases := releasesOf("1.0.0-beta9 1.0.0-rc-10 1.0.0-beta10 1.0.0 1.0.0-beta.11 1.0.0-rc-2 1.0.0-beta08 1.0.0-beta")
	got, err := Eligible(t.Context(), nil, releases, config.Upstream{Prerelease: true}, nil, now)
	wantVersions(t, got, err, "1.0.0 1.0.0-rc-10 1.0.0-rc-2 1.0.0-beta.11 1.0.0-beta10 1.0.0-beta9 1.0.0-beta08 1.0.0-beta")
	got, err = Eligible(t.Context(), nil, releases, config.Upstream{Prerelease: true, Constraint: "<=1.0.0-beta10"}, semver.MustParse("1.0.0-beta9"), now)
	wantVersions(t, got, err, "1.0.0-beta10")
}

// agesInNotes is a source like a registry: only its history has dates.
type agesInNotes map[string]time.Duration

func (agesInNotes) Releases(context.Context) ([]Release, error) { return nil, nil }

func (ages agesInNotes) History(_ context.Context, _ *semver.Version, to Release) History {
	if age, known := ages[to.Version.String()]; known {
		to.Published = now.Add(-age)
	}
	return History{Releases: []Release{to}}
}

func TestMinimumAgeWithoutDatesInTheList(t *testing.T) {
	eligible := func(ages agesInNotes) ([]Release, error) {
		return Eligible(t.Context(), ages, releasesOf("2.1.0 2.0.0 1.2.0 1.1.0"), config.Upstream{MinimumAge: 3 * day}, semver.MustParse("1.0.0"), now)
	}
	got, err := eligible(agesInNotes{"2.1.0": day, "2.0.0": 3 * day, "1.1.0": 9 * day})
	wantVersions(t, got, err, "2.0.0 1.1.0")
	got, err = eligible(agesInNotes{"1.0.0": 90 * day})
	wantVersions(t, got, err, "")
	_, err = eligible(nil)
	wantBadInput(t, err, "minimum-age cannot be applied")
}

func TestFind(t *testing.T) {
	releases := releasesOf("3.0.0 2.1.0+b 2.1.0+a 2.0.0 1.10.0 1.1.0 1.0.0")
	for version, want := range map[string]string{"v2.0.0": "2.0.0", "2.0.0": "2.0.0", "1.10": "1.10.0", "2.1.0+a": "2.1.0+a", "2.1.0": "2.1.0+b"} {
		got, err := Find(releases, version)
		wantVersions(t, []Release{got}, err, want)
	}
	_, err := Find(releases, "v1.2.0")
	wantBadInput(t, err, "there is no version 1.2.0\n  hint: the nearest are 2.0.0, 1.10.0, 1.1.0, 1.0.0")
	_, err = Find(releases, "latest")
	wantBadInput(t, err, `"latest" is not a version`)
}

func FuzzVersionOfTag(f *testing.F) {
	f.Add("sdk/v1.2.3-rc.1+build", "sdk/")
	f.Add("V1.10", "")
	f.Fuzz(func(t *testing.T, tag, prefix string) {
		version := versionOfTag(tag, prefix)
		if version == nil {
			return
		}
		// A version goes into branch names, paths and URLs, and must be found again by its name.
		if _, err := Find([]Release{{Version: version}}, version.String()); err != nil || strings.ContainsAny(version.String(), "/\\ \n$`'\"") {
			t.Errorf("%q gave %q: %v", tag, version, err)
		}
	})
}
