package bridged_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sdkregen/sdkregen/internal/cli"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sdkregen": func() { os.Exit(cli.Main()) }})
}

// hosted is the provider on the local GitHub, with a checkout of it.
type hosted struct {
	*world
	repo *ghfake.Repo
	dir  string
}

func (w *world) host(name string) hosted {
	h := hosted{world: w, repo: w.github.CreateRepo(name), dir: filepath.Join(w.t.TempDir(), "checkout")}
	h.repo.AddCollaborator("alice", ghfake.CanWrite)
	h.repo.Git("fetch", "--quiet", "--update-head-ok", w.provider.Dir, "main:main")
	w.provider.Git("clone", "--quiet", "--depth=1", h.repo.CloneURL(), h.dir)
	return h
}

// sdkregen runs the program in the checkout, and returns all that it printed.
func (h hosted) sdkregen(exitCode int, args ...string) string {
	h.t.Helper()
	cmd := exec.Command("sdkregen", args...)
	cmd.Dir = h.dir
	cmd.Env = append(slices.Clone(h.env), "GITHUB_API_URL="+h.github.APIURL, "GITHUB_SERVER_URL="+h.github.URL,
		"GITHUB_REPOSITORY="+h.repo.FullName(), "GITHUB_TOKEN="+h.repo.ActionsToken(ghfake.ReadWrite))
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exitCode {
		h.t.Fatalf("sdkregen %s: %v, want exit code %d\n%s", args, err, exitCode, out)
	}
	return string(out)
}

func (h hosted) onlyPullRequest() ghfake.PullRequest {
	h.t.Helper()
	pulls := h.repo.PullRequests()
	if len(pulls) != 1 {
		h.t.Fatalf("there are %d pull requests", len(pulls))
	}
	return pulls[0]
}

func (h hosted) changedFiles(pull ghfake.PullRequest) string {
	return h.repo.Git("diff", "--name-only", "main", pull.HeadSHA) + "\n"
}

func TestAFailedPatchIsAnIssueUntilItWorks(t *testing.T) {
	w := quickWorld(t)
	w.patchedProvider(notes, w.release("v1.0.0", notesAt(notes, "note")))
	h := w.host("acme/pulumi-notes")

	for _, tag := range []string{"v1.1.0", "v1.2.0"} {
		w.release(tag, merge(notesAt(notes, tag), files{"agent.txt": "opentofu\n"}))
		h.sdkregen(1, "run")
	}
	issues := h.repo.Issues()
	if len(issues) != 1 || !issues[0].Open || len(h.repo.PullRequests()) > 0 || h.repo.Head("sdkregen/notes") != "" {
		t.Fatalf("want one open issue and nothing pushed, got %+v", issues)
	}
	wantIn(t, issues[0].Body, "v1.2.0", "./scripts/upstream.sh rebase -o", "there is a conflict in agent.txt", "upstream.sh check_in")
	if strings.Contains(issues[0].Body, "CONFLICT") {
		t.Errorf("the issue has the script's output:\n%s", issues[0].Body)
	}

	w.release("v1.2.1", notesAt(notes, "note folder"))
	h.sdkregen(0, "run")
	pull := h.onlyPullRequest()
	wantIn(t, h.repo.Git("ls-tree", pull.HeadSHA, "upstream"), "160000 commit "+w.upstream.Head("v1.2.1"))
	wantIn(t, h.changedFiles(pull), "sdk/nodejs/folder.ts\n", "sdk/python/pulumi_notes/folder.py\n")
	if h.repo.Issues()[0].Open {
		t.Error("the issue is still open")
	}
}

func TestANewMajorVersionNeedsAllowMajor(t *testing.T) {
	w := quickWorld(t)
	w.plainProvider(notes, w.release("v1.0.0", notesAt(notes, "note")))
	w.release("v2.0.0", notesAt(notes+"/v2", "note folder"))
	h := w.host("acme/pulumi-notes")

	wantIn(t, h.sdkregen(0, "run"), "2.0.0", "allow-major")
	if writes := w.github.Requests(ghfake.Write); len(writes) > 0 {
		t.Fatalf("wrote %v", writes)
	}

	h.repo.CommitFiles(files{".upgrade-config.yml": "allow-major: true\npr-assign: alice\n"})
	h.sdkregen(0, "run")
	pull := h.onlyPullRequest()
	wantIn(t, pull.Body, "the provider goes from version 4 to 5")
	if pull.Head != "sdkregen/notes-v2" || !slices.Equal(pull.Assignees, []string{"alice"}) {
		t.Errorf("the branch is %s, assigned to %v", pull.Head, pull.Assignees)
	}
}

func TestLocalRunWithStepsBeforeAndAfter(t *testing.T) {
	w := quickWorld(t)
	w.patchedProvider(notes, w.release("v1.0.0", notesAt(notes, "note")), files{
		".sdkregen.yml": "packages:\n- name: notes\n  commands:\n    before: cp " + resourceList + " steps.txt\n" +
			"    after: cat " + resourceList + " >>steps.txt; env >env.txt\n",
	})
	w.release("v1.1.0", notesAt(notes, "folder"))
	h := w.host("acme/pulumi-notes")
	w.sh(h.dir, "make upstream")

	h.sdkregen(0, "run", "--local")
	wantIn(t, read(t, h.dir, "steps.txt"), "note\nfolder\n")
	if env := read(t, h.dir, "env.txt"); strings.Contains(env, "GITHUB_") {
		t.Errorf("the commands saw:\n%s", env)
	}
	if head := gittest.At(t, filepath.Join(h.dir, "upstream")).Git("rev-parse", "HEAD"); head != w.upstream.Head("v1.1.0") {
		t.Errorf("the submodule is at %s", head)
	}
	wantIn(t, h.sdkregen(0, "check"), "1.1.0")
	if status := w.sh(h.dir, "git -C upstream status --porcelain"); status != "M agent.txt" {
		t.Errorf("the submodule should differ by its patch alone:\n%s", status)
	}
}

func TestLocalRunKeepsWorkInTheSubmodule(t *testing.T) {
	w := quickWorld(t)
	w.patchedProvider(notes, w.release("v1.0.0", notesAt(notes, "note")))
	w.release("v1.1.0", notesAt(notes, "folder"))
	h := w.host("acme/pulumi-notes")
	w.sh(h.dir, "make upstream; echo mine >>upstream/agent.txt")

	wantIn(t, h.sdkregen(2, "run", "--local"), "git could not bring back what is now in:\n    upstream/agent.txt\n")
	wantIn(t, read(t, h.dir, "upstream/agent.txt"), "pulumi\nmine\n")
	if head := gittest.At(t, filepath.Join(h.dir, "upstream")).Git("rev-parse", "HEAD"); head != w.upstream.Head("v1.0.0") {
		t.Errorf("the submodule moved to %s", head)
	}
	if status := w.sh(h.dir, "git status --porcelain --ignore-submodules=dirty"); status != "" {
		t.Errorf("changed:\n%s", status)
	}
}

func TestLocalRunWithASubmoduleThatIsNotCheckedOut(t *testing.T) {
	w := quickWorld(t)
	w.patchedProvider(notes, w.release("v1.0.0", notesAt(notes, "note")))
	w.release("v1.1.0", notesAt(notes, "folder"))
	h := w.host("acme/pulumi-notes")

	h.sdkregen(0, "run", "--local")
	wantIn(t, w.sh(h.dir, "git add --all; git ls-files --stage upstream; ls sdk/python/pulumi_notes"), w.upstream.Head("v1.1.0"), "folder.py")
}
