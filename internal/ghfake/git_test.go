package ghfake_test

import (
	"crypto/rand"
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/ghfaketest"
)

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func start(t *testing.T) (*ghfake.Server, *ghfake.Repo) {
	gh := ghfaketest.Start(t)
	repo := gh.CreateRepo("acme/widgets")
	repo.CommitFiles(ghfake.Files{"README.md": "widgets\n", ".github/workflows/ci.yml": "on: push\n"})
	return gh, repo
}

// checkout is a folder in which real git runs, with one Authorization header for each token.
type checkout struct {
	t      *testing.T
	dir    string
	tokens []string
}

func clone(t *testing.T, repo *ghfake.Repo, token string, flags ...string) *checkout {
	t.Helper()
	c := &checkout{t, t.TempDir(), []string{token}}
	c.git(append(append([]string{"clone"}, flags...), repo.CloneURL(), ".")...)
	return c
}

func (c *checkout) try(args ...string) (string, error) {
	config := []string{"-c", "user.name=Alice", "-c", "user.email=alice@example.com", "-c", "maintenance.auto=false"}
	for _, token := range c.tokens {
		config = append(config, "-c", "http.extraHeader=Authorization: Basic "+base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token)))
	}
	cmd := exec.Command("git", append(config, args...)...)
	cmd.Dir = c.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_TERMINAL_PROMPT=0", "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (c *checkout) git(args ...string) string {
	c.t.Helper()
	out, err := c.try(args...)
	if err != nil {
		c.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return out
}

func (c *checkout) refused(words string, args ...string) {
	c.t.Helper()
	if out, err := c.try(args...); err == nil || !strings.Contains(out, words) {
		c.t.Errorf("git %v: %v, want %q in\n%s", args, err, words, out)
	}
}

func (c *checkout) commit(name, content string) string {
	c.t.Helper()
	if err := os.WriteFile(filepath.Join(c.dir, name), []byte(content), 0o644); err != nil {
		c.t.Fatal(err)
	}
	c.git("add", name)
	c.git("commit", "-m", "Change "+name)
	return c.git("rev-parse", "HEAD")
}

func noise(size int) string {
	data := make([]byte, size)
	rand.Read(data)
	return string(data)
}

func TestPartialShallowCloneAndLargePush(t *testing.T) {
	gh, repo := start(t)
	old := repo.Head("main")
	repo.CommitFiles(ghfake.Files{"README.md": "newer\n"})
	c := clone(t, repo, repo.ActionsToken(ghfake.ReadWrite), "--depth=1", "--filter=blob:none", "--no-checkout")
	same(t, strings.Count(c.git("rev-list", "--objects", "--missing=print", "HEAD"), "?"), 2)
	c.git("fetch", "origin", old)
	same(t, c.git("show", old+":README.md"), "widgets")

	c.git("checkout", "main")
	head := c.commit("large", noise(2<<20))
	c.git("push", "origin", "HEAD:refs/heads/topic")
	same(t, repo.Head("topic"), head)
	same(t, repo.Git("fsck", "--no-dangling"), "")
	same(t, gh.Requests(ghfake.Write), []ghfake.Request{{
		Kind: ghfake.GitPush, Method: "POST", Path: "/acme/widgets.git/git-receive-pack", Body: "refs/heads/topic", Authorized: true, Status: 200,
	}})

	gh.ClearRequests()
	c.git("ls-remote")
	c.git("-c", "protocol.version=0", "ls-remote")
	same(t, len(gh.Requests(ghfake.GitFetch)), 0)
}

func TestGitAccess(t *testing.T) {
	gh, repo := start(t)
	writer := repo.ActionsToken(ghfake.ReadWrite)
	c := clone(t, repo, writer)
	c.commit("new", "")
	for words, tokens := range map[string][]string{
		"could not read Username":       {"stale"},
		"terminal prompts disabled":     nil,
		"error: 400":                    {writer, writer},
		"denied to github-actions[bot]": {repo.ActionsToken(ghfake.ReadOnly)},
		"error: 403":                    {gh.CreateRepo("acme/other").ActionsToken(ghfake.ReadWrite)},
		"denied to stranger":            {gh.Token("stranger", ghfake.ReadWrite)},
	} {
		c.tokens = tokens
		c.refused(words, "push")
	}
	c.tokens = []string{gh.Token("alice", ghfake.ReadWrite)}
	repo.Configure(func(to *ghfake.Settings) { to.Private = true })
	c.refused("Repository not found", "fetch")
	repo.AddCollaborator("alice", ghfake.CanWrite)
	c.git("push")
}

func TestPushRules(t *testing.T) {
	gh, repo := start(t)
	c := clone(t, repo, repo.ActionsToken(ghfake.ReadWrite))
	c.refused("hidden ref", "push", "origin", "HEAD:refs/pull/1/head")

	c.commit(".github/workflows/ci.yml", "on: schedule\n")
	c.refused("[remote rejected] HEAD -> topic (refusing to allow a GitHub App to create or update workflow `.github/workflows/ci.yml`",
		"push", "origin", "HEAD:refs/heads/topic")
	same(t, repo.Head("topic"), "")
	c.tokens = []string{gh.Token("acme", ghfake.Permissions{Contents: ghfake.CanWrite, Workflows: ghfake.CanWrite})}
	c.git("push")

	repo.Configure(func(to *ghfake.Settings) { to.MaxFileSize = 1000 })
	c.commit("fits", noise(1000))
	c.git("push")
	c.commit("large", noise(1001))
	c.refused("Large files detected", "push")
}

func TestPushFaults(t *testing.T) {
	gh, repo := start(t)
	c := clone(t, repo, repo.ActionsToken(ghfake.ReadWrite))
	for effect, carriedOut := range map[ghfake.Effect]bool{
		ghfake.Refuse: false, ghfake.Reset: false, ghfake.Crash: false, ghfake.LoseReply: true, ghfake.CutOff: true,
	} {
		head := c.commit("file", string(effect))
		gh.ClearFaults()
		fault := gh.Inject(ghfake.Fault{Match: ghfake.Match{Kind: ghfake.GitPush}, Effect: effect})
		out, err := c.try("push")
		if err == nil || fault.Hits() != 1 || (repo.Head("main") == head) != carriedOut {
			t.Errorf("%s: %v after %d hits, main at %s\n%s", effect, err, fault.Hits(), repo.Head("main"), out)
		}
	}
}

func TestHookWinsTheRaceAgainstALease(t *testing.T) {
	gh, repo := start(t)
	c := clone(t, repo, repo.ActionsToken(ghfake.ReadWrite))
	c.commit("ours", "")
	gh.Before(ghfake.Match{Kind: ghfake.GitPush}, func(ghfake.Request) { repo.CommitFiles(ghfake.Files{"theirs": ""}) })
	c.refused("rejected", "push", "--force-with-lease")
	_, kept := repo.ReadFile("main", "theirs")
	same(t, kept, true)
}

func TestNthRequestAndCrash(t *testing.T) {
	gh, repo := start(t)
	c := clone(t, repo, repo.ActionsToken(ghfake.ReadOnly))
	gh.Inject(ghfake.Fault{Match: ghfake.Match{Path: "/info/refs"}, Nth: 2, Effect: ghfake.Crash})
	c.git("ls-remote")
	c.refused("400", "ls-remote")
	c.refused("400", "ls-remote")
	gh.ClearFaults()
	c.git("ls-remote")
}

func TestPushesThatGitHubRejects(t *testing.T) {
	gh, repo := start(t)
	repo.Commit(ghfake.Commit{LFS: ghfake.Files{"stored.bin": "large"}})
	c := clone(t, repo, repo.ActionsToken(ghfake.ReadWrite))
	c.commit("file", "")
	for effect, words := range map[ghfake.Effect]string{
		ghfake.PushTimeout: "(Unable to determine if workflow can be", ghfake.PushCommitRefs: "remote: fatal error in commit_refs", ghfake.RejectPush: "declined",
	} {
		gh.Inject(ghfake.Fault{Effect: effect})
		c.refused(words, "push")
	}

	pointer, _ := repo.ReadFile("main", "stored.bin")
	c.commit("copy.bin", pointer)
	c.git("push")
	c.commit("copy.bin", strings.Replace(pointer, "size 5", "size 6", 1))
	c.refused("GH008", "push")
	c.git("reset", "--hard", "HEAD^")

	repo.Configure(func(to *ghfake.Settings) { to.PushProtection = true })
	c.commit("secret", "ghp_"+strings.Repeat("x", 36))
	c.refused("Push cannot contain secrets", "push")

	repo.Commit(ghfake.Commit{Branch: "topic", Files: ghfake.Files{"topic": ""}})
	alice := repo.As("alice")
	alice.SetQueued(alice.OpenPullRequest(ghfake.NewPullRequest{Title: "Topic", Head: "topic"}), true)
	c.refused("added to a merge queue", "push", "origin", ":topic")
}
