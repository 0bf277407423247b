package cli_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/sdkregen/sdkregen/internal/cli"
	"github.com/sdkregen/sdkregen/internal/command/demo"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/ghfaketest"
	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
	"github.com/sdkregen/sdkregen/internal/testenv"
)

const botBranch = "sdkregen/beacon"

// world is the sample provider and its SDK repository, with sdkregen run in this process.
type world struct {
	*ghfake.Server
	Repo, Upstream *ghfake.Repo
	t              *testing.T
	token          string
	scratch        string
	// pins holds the pinned version at each commit that was looked at.
	pins map[string]string
}

func newWorld(t *testing.T) *world {
	testenv.Program(t, "git")
	server := ghfaketest.Start(t)
	stage, err := demo.NewStage(t.Context(), server, demo.SampleReleases()[0])
	if err != nil {
		t.Fatal(err)
	}
	stage.Repo.AddCollaborator("maintainer", ghfake.CanWrite)
	return &world{
		Server: server, Repo: stage.Repo, Upstream: stage.Upstream, t: t,
		token: stage.Repo.ActionsToken(ghfake.ReadWrite), scratch: t.TempDir(), pins: map[string]string{},
	}
}

// release publishes a version with the API of another.
func (w *world) release(version, api string) {
	(&demo.Stage{Upstream: w.Upstream}).Publish(demo.Release{Version: version, Schema: demo.SampleSchema(api), Notes: "Notes of " + version})
}

func (w *world) run(args ...string) (int, string) {
	var output strings.Builder
	code := cli.Run(w.t.Context(), cli.Process{
		Args: append([]string{"run"}, args...), Dir: w.scratch, Stdout: &output, Stderr: &output,
		Environ: append(gittest.Environ(), "GITHUB_API_URL="+w.APIURL, "GITHUB_SERVER_URL="+w.URL,
			"GITHUB_REPOSITORY="+w.Repo.FullName(), "GITHUB_TOKEN="+w.token, "RUNNER_TEMP="+w.scratch),
		Sleep: func(context.Context, time.Duration) error { return nil },
	})
	return code, output.String()
}

func (w *world) mustRun(args ...string) string {
	w.t.Helper()
	code, output := w.run(args...)
	if code != 0 {
		w.t.Fatalf("exit code %d:\n%s", code, output)
	}
	return output
}

// requireSettled checks that a further run writes nothing.
func (w *world) requireSettled(args ...string) {
	w.t.Helper()
	w.ClearRequests()
	if output := w.mustRun(args...); len(w.Requests(ghfake.Write)) > 0 {
		w.t.Fatalf("a further run wrote %v:\n%s", w.Requests(ghfake.Write), output)
	}
}

func (w *world) openPulls() []ghfake.PullRequest {
	var open []ghfake.PullRequest
	for _, pr := range w.Repo.PullRequests() {
		if pr.Open {
			open = append(open, pr)
		}
	}
	return open
}

var (
	pinLine     = regexp.MustCompile(`version: (\S+)`)
	commentName = regexp.MustCompile(`^<!-- sdkregen:comment \S+`)
)

func (w *world) pinAt(ref string) string {
	commit := w.Repo.Head(ref)
	if w.pins[commit] == "" {
		config, _ := w.Repo.ReadFile(ref, ".sdkregen.yml")
		w.pins[commit] = pinLine.FindStringSubmatch(config)[1]
	}
	return w.pins[commit]
}

// flaw says how a pull request fails to be the right one for a version, or "".
func (w *world) flaw(pr ghfake.PullRequest, version string) string {
	plugin, _ := w.Repo.ReadFile(pr.Head, demo.SDKFolder+"/pulumi_beacon/pulumi-plugin.json")
	switch {
	case !strings.HasSuffix(pr.Title, " to "+version) || !strings.Contains(pr.Body, "Notes of "+version):
		return fmt.Sprintf("#%d is %q, and should be for %s", pr.Number, pr.Title, version)
	case w.pinAt(pr.Head) != version || !strings.Contains(plugin, `"`+version+`"`):
		return fmt.Sprintf("the branch of #%d has the pin %s and %s, not %s", pr.Number, w.pinAt(pr.Head), plugin, version)
	}
	return doubledComment(pr)
}

func doubledComment(pr ghfake.PullRequest) string {
	seen := map[string]bool{}
	for _, comment := range pr.Comments {
		name := commentName.FindString(comment.Body)
		if seen[name] || seen[comment.Body[len(name):]] {
			return fmt.Sprintf("#%d has this comment twice: %s", pr.Number, comment.Body)
		}
		seen[name], seen[comment.Body[len(name):]] = true, true
	}
	return ""
}
