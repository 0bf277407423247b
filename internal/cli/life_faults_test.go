package cli_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/sdkregen/sdkregen/internal/ghfake"
)

var sweepOptions = []string{"--set", "labels=sdk", "--set", "reviewers=maintainer"}

// TestFaultSweep puts a fault into each request of a run in turn, git's too, and then runs again.
func TestFaultSweep(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes")
	}
	stories := map[string]func(w *world, version string, round int, runWithFault func()){
		"create": sweepCreate, "update": sweepUpdate, "close": sweepClose,
	}
	for name, story := range stories {
		for _, effect := range []ghfake.Effect{ghfake.Refuse, ghfake.LoseReply, ghfake.Crash} {
			// A close reads what an update reads, so only its writes are swept.
			match := ghfake.Match{}
			if name == "close" {
				match.Kind = ghfake.Write
			}
			t.Run(name+"/"+string(effect), func(t *testing.T) {
				t.Parallel()
				w := newWorld(t)
				for nth, hit := 1, true; hit; nth++ {
					story(w, fmt.Sprintf("1.0.%d", nth+1), nth, func() {
						fault := w.Inject(ghfake.Fault{Match: match, Nth: nth, Effect: effect})
						code, output := w.run(sweepOptions...)
						hit = fault.Hits() > 0
						w.ClearFaults()
						if code != 0 && effect != ghfake.Crash {
							t.Fatalf("one passing fault at request %d ended the run:\n%s", nth, output)
						}
						w.mustRun(sweepOptions...)
					})
					if !hit {
						t.Logf("swept %d requests", nth-1)
					}
				}
				w.requireSettled(sweepOptions...)
			})
		}
	}
}

func (w *world) requireOnePull(version string, total int) ghfake.PullRequest {
	w.t.Helper()
	open := w.openPulls()
	if len(open) != 1 || len(w.Repo.PullRequests()) != total {
		w.t.Fatalf("at %s: %d open of %d pull requests, want 1 of %d", version, len(open), len(w.Repo.PullRequests()), total)
	}
	if flaw := w.flaw(open[0], version); flaw != "" {
		w.t.Fatal(flaw)
	}
	if !slices.Equal(open[0].Labels, []string{"sdk"}) || !slices.Equal(open[0].Reviewers, []string{"maintainer"}) {
		w.t.Fatalf("at %s: labels %v, reviewers %v", version, open[0].Labels, open[0].Reviewers)
	}
	return open[0]
}

func sweepCreate(w *world, version string, round int, runWithFault func()) {
	w.release(version, "1.0.0")
	runWithFault()
	pr := w.requireOnePull(version, round)
	if err := w.Repo.As("maintainer").Squash(pr.Number); err != nil {
		w.t.Fatal(err)
	}
	w.Repo.DeleteBranch(botBranch)
}

func sweepUpdate(w *world, version string, round int, runWithFault func()) {
	if round == 1 {
		w.release("1.0.1", "1.0.0")
		w.mustRun(sweepOptions...)
		w.Repo.Commit(ghfake.Commit{Branch: botBranch, Author: "maintainer", Files: ghfake.Files{"fix.txt": "fix\n"}})
	}
	// The API changes each time, so that each update has a comment to leave.
	w.release(version, []string{"1.0.0", "1.1.0"}[round%2])
	runWithFault()
	pr := w.requireOnePull(version, 1)
	if commits := w.Repo.Git("log", "--format=%an", "main.."+botBranch); commits != "maintainer\n"+ghfake.ActionsLogin {
		w.t.Fatalf("at %s the branch has commits by:\n%s", version, commits)
	}
	if len(pr.Comments) != round {
		w.t.Fatalf("%d comments after %d updates", len(pr.Comments), round)
	}
}

func sweepClose(w *world, version string, round int, runWithFault func()) {
	w.release(version, "1.0.0")
	w.mustRun(sweepOptions...)
	fix := w.Repo.Commit(ghfake.Commit{Branch: botBranch, Author: "maintainer", Files: ghfake.Files{"fix.txt": version}})
	w.Upstream.Withdraw("v" + version)
	runWithFault()
	pr := w.Repo.PullRequest(round)
	kept := w.Repo.Git("for-each-ref", "--points-at", fix, "refs/sdkregen/kept")
	if pr.Open || len(pr.Comments) != 1 || w.Repo.Head(botBranch) != "" || kept == "" {
		w.t.Fatalf("#%d: open %t, %d comments, branch at %q, kept %q", pr.Number, pr.Open, len(pr.Comments), w.Repo.Head(botBranch), kept)
	}
}

// TestTwoRunsAtOnce starts a second, whole run at each write of the first.
func TestTwoRunsAtOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	patch := 0
	for total, race := range []ghfake.Match{
		{Kind: ghfake.GitPush}, {Method: "POST", Path: "/pulls"}, {Path: "/labels"}, {Method: "PATCH"}, {Method: "POST", Path: "/comments"},
	} {
		// First a create, then an update.
		for _, api := range []string{"1.0.0", "1.1.0"} {
			patch++
			version := fmt.Sprintf("1.0.%d", patch)
			w.release(version, api)
			w.Before(race, func(ghfake.Request) {
				if code, output := w.run(sweepOptions...); code != 0 {
					t.Errorf("the second run failed:\n%s", output)
				}
			})
			w.mustRun(sweepOptions...)
			w.ClearFaults()
			w.requireOnePull(version, total+1)
		}
		w.Repo.As("maintainer").Close(total + 1)
	}

	w.release("1.0.99", "1.0.0")
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			if code, output := w.run(sweepOptions...); code != 0 {
				t.Errorf("a run failed:\n%s", output)
			}
		})
	}
	both.Wait()
	w.requireOnePull("1.0.99", 6)
}

func TestTwoFailingRunsAtOnceLeaveOneIssue(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	config, _ := w.Repo.ReadFile("main", ".sdkregen.yml")
	w.Repo.CommitFiles(ghfake.Files{".sdkregen.yml": config + "    commands: {after: [exit 1]}\n"})
	w.release("1.1.0", "1.1.0")
	w.Before(ghfake.Match{Method: "POST", Path: "/issues"}, func(ghfake.Request) { w.run() })
	w.run()
	issues := w.Repo.Issues()
	if len(issues) != 2 || !issues[0].Open || issues[1].Open || issues[1].Body != "Duplicate of #1." {
		t.Errorf("got %+v, want the first issue open and the second closed", issues)
	}
}
