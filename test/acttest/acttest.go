// Package acttest runs a workflow under act against the local GitHub, with no network and no Docker.
//
// Workflows run as users write them. sdkregen/sdkregen@ANY is the real action.yml, which fetches
// the working tree's program from a locally served release. actions/checkout, cache, upload-artifact and
// download-artifact have small stand-ins, and any other action does nothing.
package acttest

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
	"github.com/sdkregen/sdkregen/internal/testenv"
)

// Workflow is one run of a workflow.
type Workflow struct {
	GitHub *ghfake.Server
	Repo   *ghfake.Repo
	// YAML is the workflow file. Its jobs run on ubuntu-latest.
	YAML string
	// Event is the event's name. Default: workflow_dispatch.
	Event string
	// Payload is the event's JSON, such as {"inputs": {"version": "1.2.0"}}.
	Payload string
	// Ref is what a checkout gets. Default: the default branch.
	Ref string
	// Secrets has by default a GITHUB_TOKEN that can write. act ignores a job's permissions, so a job
	// that is to read only needs a token of its own here.
	Secrets map[string]string
	// Env are NAME=VALUE pairs for every step, over testenv.Path, Go's settings and an empty HOME.
	Env []string
	// Sum replaces the Action's action.sum. Default: that of Release.
	Sum string
	// StandIns are the action.yml files of composite actions to run in place of those named OWNER/NAME.
	StandIns map[string]string
}

var usedAction = regexp.MustCompile(`(?m)\buses:\s*["']?([\w-]+/[\w.-]+)[\w./-]*@([\w./-]+)`)

// Run runs the workflow, and fails the test if the workflow fails.
func Run(t testing.TB, w Workflow) Result {
	t.Helper()
	result := Try(t, w)
	if result.Failed {
		t.Fatalf("the workflow failed:\n%s", result.Log)
	}
	return result
}

// Try runs a workflow that may fail.
func Try(t testing.TB, w Workflow) Result {
	t.Helper()
	act, dir := testenv.Program(t, "act"), t.TempDir()
	if w.Sum == "" {
		w.Sum = Release(t)
	}
	files := map[string]string{
		"workflow.yml": w.YAML, "event.json": cmp.Or(w.Payload, "{}"), "sdkregen/action.sum": w.Sum,
		"home/.keep": "", "start/.keep": "", "artifacts/.keep": "",
	}
	for _, name := range []string{"action.yml", "action.sh"} {
		content, err := os.ReadFile(filepath.Join(testenv.Root(), name))
		check(t, err)
		files["sdkregen/"+name] = string(content)
	}
	for name, content := range w.StandIns {
		files["stand-ins/"+name+"/action.yml"] = content
	}
	for name, content := range files {
		check(t, os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o755))
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}

	cmd := exec.CommandContext(t.Context(), act, w.arguments(dir)...)
	cmd.Dir = filepath.Join(dir, "start")
	cmd.Env = slices.Concat(gittest.Environ(), goSettings(t), []string{
		"PATH=" + testenv.Path(), "HOME=" + filepath.Join(dir, "home"),
		"ACT_DISABLE_VERSION_CHECK=1", "ACTTEST_ARTIFACTS=" + filepath.Join(dir, "artifacts"),
	}, w.Env)
	output, err := cmd.CombinedOutput()
	_, failed := errors.AsType[*exec.ExitError](err)
	if !failed {
		check(t, err)
	}
	result := readLog(string(output))
	result.Failed, result.Artifacts = failed, filepath.Join(dir, "artifacts")
	return result
}

func (w Workflow) arguments(dir string) []string {
	args := []string{
		cmp.Or(w.Event, "workflow_dispatch"), "--json", "--workflows", filepath.Join(dir, "workflow.yml"), "--eventpath", filepath.Join(dir, "event.json"),
		"--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-",
		"--action-offline-mode", "--no-cache-server", "--no-skip-checkout", "--action-cache-path", filepath.Join(dir, "act"),
	}
	ref := cmp.Or(w.Ref, w.Repo.Git("symbolic-ref", "HEAD"))
	for name, value := range map[string]string{
		"GITHUB_SERVER_URL": w.GitHub.URL, "GITHUB_API_URL": w.GitHub.APIURL, "GITHUB_GRAPHQL_URL": w.GitHub.GraphQLURL,
		"GITHUB_REPOSITORY": w.Repo.FullName(), "GITHUB_REF": ref, "SHA_REF": w.Repo.Head(ref),
		"GITHUB_WORKFLOW_REF": w.Repo.FullName() + "/.github/workflows/sdkregen.yml@" + ref,
	} {
		args = append(args, "--env", name+"="+value)
	}
	secrets := map[string]string{"GITHUB_TOKEN": w.Repo.ActionsToken(ghfake.ReadWrite)}
	maps.Copy(secrets, w.Secrets)
	for name, value := range secrets {
		args = append(args, "--secret", name+"="+value)
	}
	standIns := filepath.Join(testenv.Root(), "test", "acttest", "actions")
	for _, used := range usedAction.FindAllStringSubmatch(w.YAML, -1) {
		folder := filepath.Join(standIns, "nothing")
		switch used[1] {
		case "sdkregen/sdkregen":
			folder = filepath.Join(dir, "sdkregen")
		case "actions/cache", "actions/checkout", "actions/upload-artifact", "actions/download-artifact":
			folder = filepath.Join(standIns, path.Base(used[1]))
		}
		if w.StandIns[used[1]] != "" {
			folder = filepath.Join(dir, "stand-ins", used[1])
		}
		args = append(args, "--local-repository", used[1]+"@"+used[2]+"="+folder)
	}
	return args
}

// goSettings keeps Go's caches in reach although HOME moves.
func goSettings(t testing.TB) []string {
	t.Helper()
	output, err := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPATH", "GOENV", "GOPROXY", "GOSUMDB", "GOFLAGS", "CGO_ENABLED").Output()
	check(t, err)
	var settings map[string]string
	check(t, json.Unmarshal(output, &settings))
	var environ []string
	for name, value := range settings {
		environ = append(environ, name+"="+strings.TrimSpace(value))
	}
	return environ
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
