package cli_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sdkregen/sdkregen/internal/cli"
	"github.com/sdkregen/sdkregen/internal/command/demo"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/ghfaketest"
	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
	"github.com/sdkregen/sdkregen/regen"
)

// stageFleet fills the organization acme with repositories that keep the sample provider's SDK.
// The first ones are a release behind.
func stageFleet(tb testing.TB, gh *ghfake.Server, count, behind int) []*ghfake.Repo {
	releases := demo.SampleReleases()[:2]
	stage := demo.Stage{Upstream: gh.CreateRepo("example/pulumi-beacon")}
	var contents []ghfake.Files
	for _, release := range releases {
		stage.Publish(release)
		sdk, err := regen.Generate(tb.Context(), release.Schema, regen.Options{Version: release.Version})
		if err != nil {
			tb.Fatal(err)
		}
		files := ghfake.Files{".sdkregen.yml": "packages:\n  - name: beacon\n    version: " + release.Version +
			"\n    upstream: example/pulumi-beacon\n    schema: {asset: schema}\n"}
		for name, content := range sdk {
			files[demo.SDKFolder+"/"+name] = string(content)
		}
		contents = append(contents, files)
	}
	repos := make([]*ghfake.Repo, count)
	for i := range repos {
		repos[i] = gh.CreateRepo(fmt.Sprintf("acme/sdk-%03d", i))
		repos[i].AddCollaborator("maintainer", ghfake.CanWrite)
		if i < behind {
			repos[i].CommitFiles(contents[0])
		} else {
			repos[i].CommitFiles(contents[1])
		}
	}
	gh.ClearRequests()
	return repos
}

func runFleet(tb testing.TB, gh *ghfake.Server, args ...string) string {
	var stdout, stderr strings.Builder
	code := cli.Run(tb.Context(), cli.Process{
		Args: append([]string{"fleet", "--org", "acme"}, args...), Stdout: &stdout, Stderr: &stderr,
		Environ: append(gittest.Environ(), "GITHUB_API_URL="+gh.APIURL, "GITHUB_SERVER_URL="+gh.URL, "GITHUB_TOKEN="+gh.Token("maintainer", ghfake.ReadWrite)),
	})
	if code != 0 {
		tb.Fatalf("exit code %d:\n%s%s", code, &stdout, &stderr)
	}
	return stdout.String()
}

func TestFleetWorksOnAsManyAtOnceAsItMay(t *testing.T) {
	gh := ghfaketest.Start(t)
	repos := stageFleet(t, gh, 3, 0)
	// The first two are held until both have begun. The third must not begin meanwhile.
	begun := make(chan struct{}, 2)
	release := sync.OnceFunc(func() {
		for range 2 {
			select {
			case <-begun:
			case <-time.After(time.Minute):
				t.Error("two repositories were never worked on at once")
			}
		}
		time.Sleep(200 * time.Millisecond)
		if requests := fmt.Sprint(gh.Requests(0)); strings.Contains(requests, repos[2].FullName()) {
			t.Errorf("a third repository began: %s", requests)
		}
	})
	for _, repo := range repos[:2] {
		gh.Before(ghfake.Match{Path: repo.FullName() + "/git/trees/"}, func(ghfake.Request) {
			begun <- struct{}{}
			release()
		})
	}
	if output := runFleet(t, gh, "--parallel", "2"); !strings.Contains(output, "3 unchanged") || len(begun) > 0 {
		t.Error(output)
	}
}

// BenchmarkFleet is one run over 200 repositories, of which 10 are behind.
func BenchmarkFleet(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		gh, err := ghfake.Start(ghfake.Options{OnError: func(err error) { b.Error(err) }})
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { _ = gh.Close() })
		stageFleet(b, gh, 200, 10)
		b.StartTimer()
		if output := runFleet(b, gh); !strings.Contains(output, "200 repositories: 10 created, 190 unchanged.") {
			b.Fatal(output)
		}
		cloned := map[string]bool{}
		for _, fetch := range gh.Requests(ghfake.GitFetch) {
			cloned[fetch.Path] = true
		}
		b.ReportMetric(float64(len(cloned)), "clones")
		for unit, kind := range map[string]ghfake.Kind{"api-requests": ghfake.API, "git-requests": ghfake.Git, "writes": ghfake.Write} {
			b.ReportMetric(float64(len(gh.Requests(kind))), unit)
		}
	}
}
