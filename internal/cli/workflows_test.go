package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sdkregen/sdkregen/internal/cli"
	"github.com/sdkregen/sdkregen/internal/command/demo"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/ghfaketest"
	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/test/acttest"
)

func readText(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// initWorkflow returns what init writes for the config and the go.mod that the repository has now.
func (w *world) initWorkflow() string {
	dir := w.t.TempDir()
	for _, name := range []string{".sdkregen.yml", "go.mod"} {
		content, _ := w.Repo.ReadFile("main", name)
		if content != "" {
			testenv.WriteFile(w.t, filepath.Join(dir, name), []byte(content))
		}
	}
	var output strings.Builder
	if cli.Run(w.t.Context(), cli.Process{Args: []string{"init"}, Dir: dir, Stdout: &output, Stderr: &output}) != 0 {
		w.t.Fatal(output.String())
	}
	return readText(w.t, dir, ".github/workflows/sdkregen.yml")
}

func TestInitWorkflowInOneJob(t *testing.T) {
	w := newWorld(t)
	w.release("1.1.0", "1.1.0")
	w.release("1.2.0", "1.2.0")
	workflow := acttest.Workflow{GitHub: w.Server, Repo: w.Repo, YAML: w.initWorkflow(), Payload: `{"inputs": {"version": "1.1.0"}}`}
	acttest.Run(t, workflow)
	if flaw := w.flaw(w.Repo.PullRequest(1), "1.1.0"); flaw != "" {
		t.Fatal(flaw)
	}

	comment := func(text string) acttest.Result {
		workflow.Event, workflow.Payload = "issue_comment", fmt.Sprintf(`{"action": "created", "issue": {"number": 1, "pull_request": {"url": "1"}},
			"comment": {"id": %d, "body": %q, "user": {"login": "maintainer", "type": "User"}}}`, w.Repo.As("maintainer").Comment(1, text), text)
		w.ClearRequests()
		return acttest.Run(t, workflow)
	}
	if result := comment("Looks good. Do we need /sdkregen rebase?"); len(w.Requests(0)) > 0 {
		t.Errorf("chatter started a job:\n%s", result.Log)
	}
	if result := comment("/sdkregen use 1.2.0"); w.pinAt(botBranch) != "1.2.0" {
		t.Errorf("the command was not obeyed:\n%s", result.Log)
	}

	config, _ := w.Repo.ReadFile("main", ".sdkregen.yml")
	w.Repo.CommitFiles(ghfake.Files{".sdkregen.yml": config + "    commands:\n      after: exit 1\n"})
	workflow.Event, workflow.Payload = "", ""
	if result := acttest.Try(t, workflow); !result.Failed || !strings.Contains(result.Log, "`sdkregen init` again") {
		t.Errorf("commands that came later should be refused:\n%s", result.Log)
	}
}

func TestInitWorkflowInTwoJobs(t *testing.T) {
	w := newWorld(t)
	config, _ := w.Repo.ReadFile("main", ".sdkregen.yml")
	w.Repo.CommitFiles(ghfake.Files{"go.mod": "module beacon\n", ".sdkregen.yml": config + `    commands:
      after: [test $SDKREGEN_NEW_VERSION != 1.1.0, 'mkdir -p "$GOCACHE" && echo compiled > "$GOCACHE/built"']
`})
	workflow := acttest.Workflow{GitHub: w.Server, Repo: w.Repo, Event: "schedule"}
	// act ignores a job's permissions, so each job is handed the token that they stand for.
	workflow.YAML = strings.Replace(w.initWorkflow(), "mode: plan\n", "mode: plan\n          token: ${{ secrets.READ_ONLY }}\n", 1)
	workflow.YAML = strings.Replace(workflow.YAML, "${{ github.token }}", "${{ secrets.KEEP_ALIVE }}", 1)
	w.Repo.CommitFiles(ghfake.Files{".github/workflows/sdkregen.yml": workflow.YAML})
	passDays := func(days time.Duration) {
		w.Advance(days * 24 * time.Hour)
		workflow.Secrets = map[string]string{
			"READ_ONLY": w.Repo.ActionsToken(ghfake.ReadOnly), "KEEP_ALIVE": w.Repo.ActionsToken(ghfake.Permissions{Actions: ghfake.CanWrite}),
		}
	}

	passDays(59)
	if result := acttest.Run(t, workflow); result.Outputs["plan"]["pending"] != "false" || result.Outputs["publish"] != nil {
		t.Fatalf("with nothing to do, nothing should be published:\n%s", result.Log)
	}
	passDays(59)
	if !w.Repo.ScheduleIsOn("sdkregen.yml") {
		t.Error("the schedule went off in a quiet repository")
	}
	w.release("1.1.0", "1.1.0")
	if result := acttest.Try(t, workflow); !result.Failed || len(w.Repo.Issues()) != 1 || len(w.Repo.PullRequests()) > 0 {
		t.Fatalf("a failed plan should fail the run and file an issue:\n%s", result.Log)
	}
	w.release("1.2.0", "1.2.0")
	workflow.Event, workflow.Payload = "repository_dispatch", `{"action": "sdkregen", "client_payload": {"package": "beacon"}}`
	result := acttest.Run(t, workflow)
	if len(w.openPulls()) != 1 || w.Repo.Issues()[0].Open {
		t.Fatalf("want a pull request, and the issue closed:\n%s", result.Log)
	}
	if !strings.Contains(result.Log, "cache save compiled") {
		t.Errorf("what the build left in GOCACHE was not saved:\n%s", result.Log)
	}
}

func TestPackageMatrixExample(t *testing.T) {
	w := newWorld(t)
	config := "packages:\n"
	for _, name := range []string{"one", "two"} {
		config += fmt.Sprintf("  - {name: %s, version: 1.0.0, upstream: example/pulumi-beacon, schema: {asset: schema}, sdk: %[1]s}\n", name)
	}
	w.Repo.CommitFiles(ghfake.Files{".sdkregen.yml": config})
	workflow := acttest.Workflow{GitHub: w.Server, Repo: w.Repo, YAML: readText(t, testenv.Root(), "examples/package-matrix.yml")}
	if result := acttest.Run(t, workflow); result.Outputs["find"]["matrix"] != `{"include":[]}` || result.Outputs["upgrade"] != nil {
		t.Fatalf("an empty matrix should start no job:\n%s", result.Log)
	}
	w.release("1.1.0", "1.1.0")
	if result := acttest.Run(t, workflow); len(w.openPulls()) != 2 || strings.Count(result.Log, ", mode run") != 2 {
		t.Fatalf("want two pull requests from two jobs:\n%s", result.Log)
	}
}

// tokenStandIn hands out the token in the variable OWNER_NAME, which reaches that repository alone.
const tokenStandIn = `
inputs: {owner: {}, repositories: {}, client-id: {}, private-key: {}}
outputs:
  token: {value: "${{ steps.token.outputs.token }}"}
runs:
  using: composite
  steps:
    - id: token
      shell: bash
      env: {NAME: "${{ inputs.owner }}_${{ inputs.repositories }}"}
      run: echo "token=$(printenv "${NAME//-/_}")" >> "$GITHUB_OUTPUT"
`

func TestFleetMatrixExample(t *testing.T) {
	gh := ghfaketest.Start(t)
	repos := stageFleet(t, gh, 4, 2)
	repos[3].CommitFiles(ghfake.Files{".sdkregen.yml": "pakages: []\n"})
	app := gh.CreateApp("updater", ghfake.ReadWrite)
	app.Install("acme")
	home := gh.CreateRepo("operator/fleet")
	home.CommitFiles(ghfake.Files{"README.md": "The fleet's workflow.\n"})
	workflow := acttest.Workflow{
		GitHub: gh, Repo: home, YAML: strings.ReplaceAll(readText(t, testenv.Root(), "examples/fleet-matrix.yml"), "vars.", "secrets."),
		Secrets:  map[string]string{"SDKREGEN_APP_ID": app.ID, "SDKREGEN_APP_KEY": string(app.Key)},
		StandIns: map[string]string{"actions/create-github-app-token": tokenStandIn},
	}
	for _, repo := range repos {
		workflow.Env = append(workflow.Env, strings.NewReplacer("/", "_", "-", "_").Replace(repo.FullName())+"="+repo.ActionsToken(ghfake.ReadWrite))
	}
	result := acttest.Try(t, workflow)
	if !result.Failed || len(repos[0].PullRequests()) != 1 || len(repos[1].PullRequests()) != 1 || strings.Count(result.Summary, "1 repository: 1 created.") != 2 {
		t.Fatalf("want a job and a pull request for two repositories, beside the broken one's failure:\n%s", result.Log)
	}
	if plugin, _ := repos[1].ReadFile(botBranch, demo.SDKFolder+"/pulumi_beacon/pulumi-plugin.json"); !strings.Contains(plugin, "1.1.0") {
		t.Errorf("the branch has %s", plugin)
	}

	repos[3].Configure(func(settings *ghfake.Settings) { settings.Archived = true })
	if result := acttest.Run(t, workflow); result.Outputs["find"]["matrix"] != `{"include":[]}` || result.Outputs["upgrade"] != nil {
		t.Errorf("an empty matrix should start no job:\n%s", result.Log)
	}
}

func TestInitReviewWorkflow(t *testing.T) {
	w, dir := newWorld(t), t.TempDir()
	const projectFile = "name: shop\nruntime: python\n"
	testenv.WriteFile(t, filepath.Join(dir, "Pulumi.yaml"), []byte(projectFile))
	var output strings.Builder
	if cli.Run(t.Context(), cli.Process{Args: []string{"init"}, Dir: dir, Stdout: &output, Stderr: &output}) != 0 {
		t.Fatal(output.String())
	}
	w.Repo.CommitFiles(ghfake.Files{"Pulumi.yaml": projectFile, "__main__.py": "import pulumi_beacon\npulumi_beacon.Check('a', address='b', contacts=[])\n"})
	w.release("1.2.0", "1.2.0")
	w.mustRun("--set", "commit-fixes=false")

	workflow := acttest.Workflow{
		GitHub: w.Server, Repo: w.Repo, YAML: readText(t, dir, ".github/workflows/sdkregen-review.yml"), Event: "pull_request", Payload: `{"number": 1}`,
	}
	result := acttest.Try(t, workflow)
	if !result.Failed || result.Outputs["review"]["broken-lines"] != "1" || len(w.Repo.PullRequest(1).Comments) != 1 {
		t.Fatalf("want a comment, and a failure for one line:\n%s", result.Log)
	}
	workflow.Event, workflow.Payload = "merge_group", ""
	acttest.Run(t, workflow)
}
