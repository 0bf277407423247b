// Package gittest lets a test act as a person with real git.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/testenv"
)

// Repo is a repository that a test runs git in. A command that fails ends the test.
type Repo struct {
	Dir string
	t   testing.TB
}

// Environ is an environment in which git reads none of this machine's settings.
func Environ() []string {
	return []string{
		"PATH=" + testenv.Path(),
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0",
		"GIT_AUTHOR_NAME=Maintainer", "GIT_AUTHOR_EMAIL=maintainer@example.com",
		"GIT_COMMITTER_NAME=Maintainer", "GIT_COMMITTER_EMAIL=maintainer@example.com",
	}
}

// At returns the repository in dir.
func At(t testing.TB, dir string) Repo {
	t.Helper()
	testenv.Program(t, "git")
	return Repo{Dir: dir, t: t}
}

// Init makes an empty repository on the branch main.
func Init(t testing.TB) Repo {
	t.Helper()
	repo := At(t, t.TempDir())
	repo.Git("init", "--quiet", "--template=", "--initial-branch=main")
	return repo
}

// Try runs git and returns its trimmed output, errors included.
func (r Repo) Try(args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = r.Dir, Environ()
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// Git runs git and returns its trimmed output.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.Try(args...)
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return out
}

// Write puts files into the working tree.
func (r Repo) Write(files map[string]string) {
	r.t.Helper()
	for name, content := range files {
		path := filepath.Join(r.Dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			r.t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			r.t.Fatal(err)
		}
	}
}

// Commit writes files, commits everything and returns the commit's id.
func (r Repo) Commit(message string, files map[string]string) string {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return r.Git("rev-parse", "HEAD")
}
