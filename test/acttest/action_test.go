package acttest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/command/demo"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/ghfaketest"
	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/test/acttest"
)

// scene is a repository with the sample provider's SDK at 1.0.0. The provider is at 1.2.0.
type scene struct {
	*demo.Stage
	gh *ghfake.Server
}

func newScene(t *testing.T) scene {
	t.Parallel()
	gh, releases := ghfaketest.Start(t), demo.SampleReleases()
	stage, err := demo.NewStage(t.Context(), gh, releases[0])
	check(t, err)
	stage.Publish(releases[1])
	stage.Publish(releases[2])
	return scene{stage, gh}
}

func (s scene) workflow(event, yaml string) acttest.Workflow {
	return acttest.Workflow{GitHub: s.gh, Repo: s.Repo, Event: event, YAML: yaml}
}

// withSteps returns a workflow whose only job, sdk, has the steps.
func (s scene) withSteps(steps ...string) acttest.Workflow {
	return s.workflow("workflow_dispatch", "on: workflow_dispatch\njobs:\n  sdk:\n    runs-on: ubuntu-latest\n    steps:\n      - "+strings.Join(steps, "\n      - "))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantOutputs(t *testing.T, result acttest.Result, job string, want map[string]string) {
	t.Helper()
	for name, value := range want {
		if got := result.Outputs[job][name]; got != value {
			t.Fatalf("the output %s is %q, want %q\n%s", name, got, value, result.Log)
		}
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestDispatchThenSchedule(t *testing.T) {
	s := newScene(t)
	workflow := s.workflow("workflow_dispatch", documented(t, "Upgrade the SDK"))
	workflow.Payload = `{"inputs": {"version": "v1.1.0"}}`
	result := acttest.Run(t, workflow)
	wantOutputs(t, result, "upgrade", map[string]string{
		"operation": "created", "pull-request-number": "1", "pull-request-url": s.Repo.URL() + "/pull/1", "branch": "sdkregen/beacon",
		"old-version": "1.0.0", "new-version": "1.1.0", "breaking": "false", "bump": "minor",
	})
	contains(t, result.Summary, "StatusPage")
	contains(t, result.Outputs["upgrade"]["report"], "sdkregen-report-")

	s.Publish(demo.Release{Version: "1.3.0", Schema: demo.SampleSchema("1.3.0")})
	workflow.Event, workflow.Payload = "schedule", `{"schedule": "17 5 * * *"}`
	wantOutputs(t, acttest.Run(t, workflow), "upgrade", map[string]string{
		"operation": "updated", "pull-request-number": "1", "new-version": "1.3.0", "breaking": "true", "bump": "major",
	})

	s.gh.ClearRequests()
	wantOutputs(t, acttest.Run(t, workflow), "upgrade", map[string]string{"operation": "none", "pull-request-number": "1", "report": ""})
	if writes := s.gh.Requests(ghfake.Write); len(writes) > 0 {
		t.Errorf("a run with nothing new wrote %v", writes)
	}
}

func TestPushWithInputsAlone(t *testing.T) {
	s := newScene(t)
	s.Repo.Commit(ghfake.Commit{Delete: []string{".sdkregen.yml"}})
	s.Upstream.Publish(ghfake.Release{Tag: "v1.3.0", Files: ghfake.Files{"provider/cmd/pulumi-resource-beacon/schema.json": string(demo.SampleSchema("1.3.0"))}})
	yaml := strings.NewReplacer("pulumi/pulumi-tls", s.Upstream.FullName(), "resource-tls", "resource-beacon").Replace(documented(t, "Build"))
	result := acttest.Run(t, s.workflow("push", yaml))
	wantOutputs(t, result, "build", map[string]string{"operation": "created", "old-version": "1.0.0", "new-version": "1.3.0"})
	contains(t, result.Log, "Please review "+s.Repo.URL()+"/pull/1")
	if labels := s.Repo.PullRequest(1).Labels; !slices.Equal(labels, []string{"dependencies", "python"}) {
		t.Errorf("the labels are %q", labels)
	}
}

// inTwoJobs gives the first job the read-only token that GitHub would.
func (s scene) inTwoJobs(t *testing.T) acttest.Workflow {
	workflow := s.workflow("schedule", strings.Replace(documented(t, "Upgrade in two jobs"), "mode: plan", "mode: plan\n          token: ${{ secrets.READ }}", 1))
	workflow.Secrets = map[string]string{"READ": s.Repo.ActionsToken(ghfake.ReadOnly)}
	return workflow
}

func TestPlanThenPublish(t *testing.T) {
	s := newScene(t)
	result := acttest.Run(t, s.inTwoJobs(t))
	wantOutputs(t, result, "plan", map[string]string{"operation": "none", "pending": "true", "breaking": "true"})
	wantOutputs(t, result, "publish", map[string]string{"operation": "created", "new-version": "1.2.0", "breaking": "true"})

	result = acttest.Run(t, s.inTwoJobs(t))
	wantOutputs(t, result, "plan", map[string]string{"pending": "false"})
	if result.Outputs["publish"] != nil {
		t.Error("the second job ran with nothing to publish")
	}
}

func TestFailedPlanStillPublishesItsIssue(t *testing.T) {
	s := newScene(t)
	config, _ := s.Repo.ReadFile("main", ".sdkregen.yml")
	s.Repo.CommitFiles(ghfake.Files{".sdkregen.yml": config + "    commands:\n      after: echo '::warning::from the build'; exit 7\n"})
	result := acttest.Try(t, s.inTwoJobs(t))
	if !result.Failed || len(result.Errors) != 1 || len(result.Warnings) != 0 || len(s.Repo.Issues()) != 1 || len(s.Repo.PullRequests()) != 0 {
		t.Errorf("want a failure with one annotation and one issue, got %q, %q and %d issues\n%s", result.Errors, result.Warnings, len(s.Repo.Issues()), result.Log)
	}
	contains(t, result.Log, "from the build")
}

func TestReview(t *testing.T) {
	s := newScene(t)
	s.Repo.Commit(ghfake.Commit{Branch: "topic", Delete: []string{demo.SDKFolder + "/pulumi_beacon/check.py"}})
	number := s.Repo.As("colleague").OpenPullRequest(ghfake.NewPullRequest{Title: "Tidy up", Head: "topic"})
	workflow := s.workflow("pull_request", strings.Replace(documented(t, "Review the SDK"), "fail-on: used", "fail-on: breaking", 1))
	workflow.Payload = fmt.Sprintf(`{"action": "opened", "number": %d}`, number)
	result := acttest.Try(t, workflow)
	wantOutputs(t, result, "review", map[string]string{"operation": "none", "breaking": "true", "bump": "major"})
	if comments := s.Repo.PullRequest(number).Comments; !result.Failed || len(comments) != 1 {
		t.Fatalf("want a failure and one comment, got %v\n%s", comments, result.Log)
	}
	contains(t, result.Summary, "was removed")
}

func TestInputsAreNoShell(t *testing.T) {
	s := newScene(t)
	const odd = `it's "$(echo 1.1.0)"`
	result := acttest.Try(t, s.withSteps(fmt.Sprintf("{uses: sdkregen/sdkregen@v1, with: {version: %q}}", odd)))
	if !result.Failed || len(result.Errors) != 1 {
		t.Fatalf("want one error\n%s", result.Log)
	}
	contains(t, result.Errors[0], "$(echo 1.1.0)")
}

func TestWrongChecksum(t *testing.T) {
	s := newScene(t)
	workflow, sum := s.withSteps("uses: sdkregen/sdkregen@v1"), acttest.Release(t)
	workflow.Sum = sum[:strings.LastIndex(sum, " ")+1] + strings.Repeat("0", 64) + "\n"
	result := acttest.Try(t, workflow)
	if !result.Failed || len(s.gh.Requests(0)) > 0 {
		t.Fatalf("the program ran\n%s", result.Log)
	}
	contains(t, strings.Join(result.Errors, "\n"), "but action.sum says 0000")
}

func TestOwnBinary(t *testing.T) {
	s := newScene(t)
	workflow := s.withSteps("run: ln -s \"$PROGRAM\" 'my sdkregen'", "{uses: sdkregen/sdkregen@v1, with: {binary: ./my sdkregen}}")
	workflow.Sum, workflow.Env = "version 1.0.0\n", []string{"PROGRAM=" + acttest.Binary(t)}
	wantOutputs(t, acttest.Run(t, workflow), "sdk", map[string]string{"operation": "created"})
}

// The Action is used in place, since Go would compile a copy anew.
func TestBuildFromSourceAndSetUp(t *testing.T) {
	s := newScene(t)
	workflow := s.withSteps(
		"uses: actions/checkout@v7", `run: ln -s "$SOURCE" own`,
		"{uses: ./own, with: {binary: source, mode: setup}, env: {GOOS: plan9}}", "run: sdkregen check",
	)
	workflow.Sum, workflow.Env = "# unused\n", []string{"SOURCE=" + testenv.Root()}
	contains(t, acttest.Run(t, workflow).Log, "Building sdkregen from source", "behind")
}
