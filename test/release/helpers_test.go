package release_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/command/demo"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/ghfaketest"
	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
	"github.com/sdkregen/sdkregen/internal/testenv"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run runs a command with variables added to the test's own, and returns all that it printed.
func run(t *testing.T, dir string, environ []string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(cmd.Environ(), gittest.Environ(), environ)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", strings.Join(command, " "), err, output)
	}
	return strings.TrimSpace(string(output))
}

func write(t *testing.T, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(content), 0o755))
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func goEnv(t *testing.T, name string) string { return run(t, testenv.Root(), nil, "go", "env", name) }

// moduleCache returns Go's module cache, filled so that a build needs no proxy.
func moduleCache(t *testing.T) string {
	run(t, testenv.Root(), nil, "go", "mod", "download")
	return goEnv(t, "GOMODCACHE")
}

// sources returns the repository's files as they are now, committed or not. Looking at each tells
// go test's cache that the result depends on it.
func sources(t *testing.T) []string {
	names := strings.Split(run(t, testenv.Root(), nil, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00")
	return slices.DeleteFunc(names, func(name string) bool {
		info, err := os.Lstat(filepath.Join(testenv.Root(), name))
		return err != nil || info.IsDir()
	})
}

// behind returns a local GitHub with a repository that is one release behind.
func behind(t *testing.T) (*ghfake.Server, *ghfake.Repo) {
	gh := ghfaketest.Start(t)
	stage, err := demo.NewStage(t.Context(), gh, demo.SampleReleases()[0])
	check(t, err)
	stage.Publish(demo.SampleReleases()[1])
	return gh, stage.Repo
}

func wantPullRequest(t *testing.T, repo *ghfake.Repo) {
	t.Helper()
	if pulls := repo.PullRequests(); len(pulls) != 1 || pulls[0].Title != "Upgrade beacon from 1.0.0 to 1.1.0" {
		t.Errorf("the pull requests are %+v", pulls)
	}
}

// tryInstalled does what a new user does, far from the checkout and with no environment to speak of.
func tryInstalled(t *testing.T, program, version string) {
	t.Helper()
	dir := t.TempDir()
	bare := slices.Concat([]string{"env", "-i", "HOME=" + dir}, gittest.Environ())
	sdkregen := func(words ...string) string { return run(t, dir, nil, slices.Concat(bare, words)...) }
	contains(t, sdkregen(program, "--version"), "sdkregen version "+version+" (Pulumi's Python generator v3.")
	contains(t, sdkregen(program, "demo"), "#1 Upgrade beacon from 1.0.0 to 1.1.0", "#1 Upgrade beacon from 1.0.0 to 1.2.0")

	gh, repo := behind(t)
	run(t, dir, nil, "git", "clone", repo.CloneURL(), "clone")
	sdkregen("GITHUB_API_URL="+gh.APIURL, "GITHUB_SERVER_URL="+gh.URL, "GITHUB_TOKEN="+repo.ActionsToken(ghfake.ReadWrite), program, "-C", "clone", "run")
	wantPullRequest(t, repo)
}
