package upstream

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/ghfaketest"
)

var widget = config.Upstream{GitHub: "acme/pulumi-widget"}

type scene struct {
	*Catalog
	gh   *ghfake.Server
	repo *ghfake.Repo
}

func newScene(t *testing.T) scene {
	t.Helper()
	gh := ghfaketest.Start(t)
	repo := gh.CreateRepo(widget.GitHub)
	repo.CommitFiles(ghfake.Files{"README.md": "widget"})
	client, err := ghclient.New(ghclient.Options{APIURL: gh.APIURL, Token: gh.Token("acme", ghfake.ReadOnly)})
	if err != nil {
		t.Fatal(err)
	}
	return scene{NewCatalog(CatalogOptions{GitHub: client, WebURL: gh.URL}), gh, repo}
}

func (s scene) publish(tags ...string) {
	for _, tag := range tags {
		s.repo.Publish(ghfake.Release{Tag: tag, Notes: "notes of " + tag})
	}
}

func (s scene) list(ctx context.Context, upstream config.Upstream) ([]Release, error) {
	source, err := s.Source(upstream)
	if err != nil {
		return nil, err
	}
	return source.Releases(ctx)
}

func (s scene) wantRequests(t *testing.T, want int) {
	t.Helper()
	if got := s.gh.Requests(0); len(got) != want {
		t.Errorf("got the requests %v, want %d", got, want)
	}
}

func TestReleasesSkipWhatIsNoVersion(t *testing.T) {
	s := newScene(t)
	s.publish("v1.10.0", "nightly", "v1.10", "v2", "2024-01-01", "1.9.0", "sdk/v3.0.0", "v2.0.0-rc.1")
	s.repo.Publish(ghfake.Release{Tag: "v4.0.0", Draft: true})
	s.repo.Publish(ghfake.Release{Tag: "v1.2.0", Prerelease: true})
	releases, err := s.list(t.Context(), widget)
	wantVersions(t, releases, err, "2.0.0-rc.1 1.10.0 1.9.0 1.2.0")
	if releases[1].Tag != "v1.10.0" || releases[1].IsPrerelease() || !releases[3].IsPrerelease() {
		t.Errorf("got %+v", releases)
	}
	releases, err = s.list(t.Context(), config.Upstream{GitHub: "ACME/Pulumi-Widget", TagPrefix: "sdk/"})
	wantVersions(t, releases, err, "3.0.0")
	s.wantRequests(t, 1)
}

func TestTagsCountOnceReleasesHaveStopped(t *testing.T) {
	for age, want := range map[time.Duration]string{59 * day: "2.0.0-rc.1 1.1.0", 61 * day: "2.0.0-rc.1 1.2.0 1.1.0"} {
		s := newScene(t)
		s.gh.Advance(-age)
		s.publish("v1.1.0", "v2.0.0-rc.1")
		s.repo.Tag("v1.0.0", "")
		s.repo.Tag("v1.2.0", "")
		releases, err := s.list(t.Context(), widget)
		wantVersions(t, releases, err, want)
		if releases[0].Notes == "" {
			t.Error("a tag took the place of its release")
		}
	}
}

func TestEveryPageOfTagsIsReadOnce(t *testing.T) {
	s := newScene(t)
	head := s.repo.Head("main")
	for minor := range 150 {
		s.repo.ListTag(fmt.Sprintf("v1.%d.0", minor), head)
	}
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			if releases, err := s.list(t.Context(), widget); len(releases) != 150 || releases[0].Tag != "v1.149.0" {
				t.Errorf("got %d releases, %v", len(releases), err)
			}
		})
	}
	callers.Wait()
	s.wantRequests(t, 3)
}

func TestCancellationIsNotRemembered(t *testing.T) {
	var answers memo[int]
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := answers.get(ctx, "k", func() (int, error) { cancel(); return 0, ctx.Err() }); err == nil {
		t.Error("the cancelled caller got no error")
	}
	if got, err := answers.get(t.Context(), "k", func() (int, error) { return 7, nil }); got != 7 {
		t.Errorf("the next caller got %d, %v", got, err)
	}
}

func TestUpstreamsThatCannotBeListed(t *testing.T) {
	s := newScene(t)
	s.repo.Tag("widget-1.0.0", "")
	for want, upstream := range map[string]config.Upstream{
		"the upstream acme/gone was not found": {GitHub: "acme/gone"},
		"set upstream.tag-prefix":              widget,
		"is on gitlab.example.com":             {GitHub: widget.GitHub, GitHubHost: "gitlab.example.com"},
	} {
		_, err := s.list(t.Context(), upstream)
		wantBadInput(t, err, want)
	}
}

func TestHistoryFollowsARenameAndCostsNoRequest(t *testing.T) {
	s := newScene(t)
	s.publish("1.0.0", "v1.1.0", "v1.2.0-rc.1", "v1.2.0", "v1.3.0")
	s.repo.Rename("acme-labs/widget")
	source, _ := s.Source(widget)
	to, err := s.Resolve(t.Context(), widget, "1.2.0")
	if err != nil {
		t.Fatal(err)
	}
	s.gh.ClearRequests()
	history := source.History(t.Context(), semver.MustParse("1.0.0"), to)
	wantVersions(t, history.Releases, nil, "1.2.0 1.1.0")
	if want := s.gh.URL + "/acme-labs/widget/compare/1.0.0...v1.2.0"; history.CompareURL != want || history.Releases[1].Notes != "notes of v1.1.0" {
		t.Errorf("got %+v, want the link %s", history, want)
	}
	if first := source.History(t.Context(), nil, Release{Version: to.Version}); len(first.Releases) != 1 || first.Releases[0].Notes != to.Notes || first.CompareURL != "" {
		t.Errorf("with no pin: %+v", first)
	}
	s.wantRequests(t, 0)
}

func TestResolve(t *testing.T) {
	s := newScene(t)
	s.publish("sdk/v1.0.0", "sdk/v1.2.0")
	s.repo.Tag("sdk/v1.1.0", "")
	prefixed := config.Upstream{GitHub: widget.GitHub, TagPrefix: "sdk/", Constraint: "<1"}
	for version, want := range map[string]string{"1.2.0": "sdk/v1.2.0", "sdk/v1.0.0": "sdk/v1.0.0", "v1.1": "sdk/v1.1.0"} {
		if got, err := s.Resolve(t.Context(), prefixed, version); got.Tag != want {
			t.Errorf("%s: got %q, %v", version, got.Tag, err)
		}
	}
	_, err := s.Resolve(t.Context(), prefixed, "1.3.0")
	wantBadInput(t, err, "acme/pulumi-widget: there is no version 1.3.0\n  hint: the nearest are 1.2.0, 1.1.0")
	s.gh.ClearRequests()
	offline, err := s.Resolve(t.Context(), config.Upstream{Registry: "hashicorp/tls", GitHub: "acme/other"}, "v4.1.0")
	wantVersions(t, []Release{offline}, err, "4.1.0")
	s.wantRequests(t, 0)
}

func TestTagsAndCommits(t *testing.T) {
	s := newScene(t)
	s.publish("v1.0.0", "v1.0.1-rc.1", "v1.0.1", "latest")
	tagged, untagged := s.repo.Head("main"), s.repo.CommitFiles(ghfake.Files{"later": ""})
	if got, err := s.TagOfCommit(t.Context(), widget, tagged[:12]); got.Tag != "v1.0.1" {
		t.Errorf("got %q, %v", got.Tag, err)
	}
	for _, prefix := range []string{untagged, ""} {
		if _, err := s.TagOfCommit(t.Context(), widget, prefix); !errors.Is(err, ErrUntagged) {
			t.Errorf("%q: got %v", prefix, err)
		}
	}
	if got, err := s.CommitOfTag(t.Context(), widget, "v1.0.0"); got != tagged {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestMinimumAgeOfReleasesAndBareTags(t *testing.T) {
	for name, publish := range map[string]func(s scene, tag string){
		"releases": func(s scene, tag string) { s.publish(tag) },
		"tags":     func(s scene, tag string) { s.repo.Tag(tag, s.repo.CommitFiles(ghfake.Files{tag: ""})) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			publish(s, "v1.1.0")
			s.gh.Advance(5 * day)
			publish(s, "v1.2.0")
			source, _ := s.Source(widget)
			releases, _ := source.Releases(t.Context())
			got, err := Eligible(t.Context(), source, releases, config.Upstream{MinimumAge: 3 * day}, nil, s.gh.Now().Add(time.Hour))
			wantVersions(t, got, err, "1.1.0")
		})
	}
}
