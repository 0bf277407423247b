package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/command/review"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/ghfaketest"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

const (
	module     = "sdk/python/cloud/tools.py"
	baseConfig = "packages:\n  - name: cloud\n    version: 1.0.0\n    upstream: {github: acme/cloud}\n    schema: {path: schema.json}\n"
)

// scene is a repository with a pull request from a fork.
type scene struct {
	t          *testing.T
	server     *ghfake.Server
	repo, fork *ghfake.Repo
	number     int
	token      string
	env        map[string]string
	log        strings.Builder
}

func newScene(t *testing.T, head ghfake.Files) *scene {
	t.Parallel()
	return openPullRequest(t, ghfake.Files{
		".sdkregen.yml": baseConfig, "sdk/python/cloud/__init__.py": "", module: "def start(): ...\ndef stop(): ...\n",
	}, ghfake.Commit{Files: head})
}

func openPullRequest(t *testing.T, base ghfake.Files, head ghfake.Commit) *scene {
	s := &scene{t: t, server: ghfaketest.Start(t)}
	s.env = map[string]string{"HOME": t.TempDir(), "PIP_CONFIG_FILE": os.DevNull, "UV_NO_CONFIG": "1", "PIP_INDEX_URL": "http://127.0.0.1:1/simple"}
	s.repo = s.server.CreateRepo("me/infra")
	s.repo.CommitFiles(base)
	s.fork = s.repo.Fork("visitor")
	head.Branch = "topic"
	s.fork.Commit(head)
	s.number = s.repo.As("visitor").OpenPullRequest(ghfake.NewPullRequest{Title: "Change", Head: "visitor:topic"})
	s.token = s.repo.ActionsToken(ghfake.ReadWrite)
	return s
}

func (s *scene) push(files ghfake.Files) { s.fork.Commit(ghfake.Commit{Branch: "topic", Files: files}) }

func (s *scene) request() review.Request {
	client, err := ghclient.New(ghclient.Options{APIURL: s.server.APIURL, Token: s.token})
	if err != nil {
		s.t.Fatal(err)
	}
	log, getenv := progress.NewConsole(&s.log, false), func(name string) string { return s.env[name] }
	index := pypi.NewClient(getenv, log)
	index.FirstWait = time.Millisecond
	return review.Request{
		Number: s.number, Scope: bot.Scope{Dir: "."}, Index: index,
		Repo: bot.Repository{
			Forge:  pullreq.Forge{Client: client, Repo: ghclient.Repo{Owner: "me", Name: "infra"}},
			Remote: git.Remote{URL: s.repo.CloneURL()},
		},
		Bot: &bot.Bot{
			Catalog: upstream.NewCatalog(upstream.CatalogOptions{GitHub: client}), Log: log,
			Environ: append(gittest.Environ(), "PATH="+os.Getenv("PATH")), Getenv: getenv,
		},
	}
}

func (s *scene) review() *review.Result { return s.run(s.request()) }

func (s *scene) run(req review.Request) *review.Result {
	s.t.Helper()
	result, err := req.Review(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	return result
}

// expectComments checks that there is one comment for each text, and that it has that text.
func (s *scene) expectComments(texts ...string) []ghfake.Comment {
	s.t.Helper()
	comments := s.repo.PullRequest(s.number).Comments
	if len(comments) != len(texts) {
		s.t.Fatalf("%d comments, want %d: %+v", len(comments), len(texts), comments)
	}
	for i, comment := range comments {
		if !strings.Contains(comment.Body, texts[i]) {
			s.t.Fatalf("comment %d lacks %q:\n%s", i, texts[i], comment.Body)
		}
	}
	return comments
}

var (
	removeStop = ghfake.Files{module: "def start(): ...\n"}
	removeBoth = ghfake.Files{module: "\n"}
)

const (
	stopRemoved = "- " + module + " +0 -1"
	bothRemoved = "- " + module + " +1 -2"
)

func TestOneCommentFollowsThePullRequest(t *testing.T) {
	s := newScene(t, removeStop)
	s.review()
	s.expectComments(stopRemoved)

	s.server.ClearRequests()
	s.review()
	if !strings.Contains(s.log.String(), "the comment is up to date: http") || len(s.server.Requests(ghfake.Write)) > 0 {
		t.Errorf("a second review lost the comment, or wrote %v", s.server.Requests(ghfake.Write))
	}

	s.push(removeBoth)
	s.review()
	s.expectComments(bothRemoved)

	s.push(ghfake.Files{module: "def start(): ...\ndef stop(): ...\n"})
	s.review()
	s.expectComments("changes no Python SDK")
}

func TestNoCommentWhereNoSDKChanges(t *testing.T) {
	s := newScene(t, ghfake.Files{"README.md": "Hello"})
	s.repo.CommitFiles(removeBoth) // the base's own progress is not this pull request's
	s.review()
	s.expectComments()
}

func TestACopiedMarkerIsNotOurs(t *testing.T) {
	s := newScene(t, removeStop)
	s.review()
	copied := s.expectComments(stopRemoved)[0].Body

	s.fork.Commit(ghfake.Commit{Branch: "second", Files: removeBoth})
	s.number = s.repo.As("visitor").OpenPullRequest(ghfake.NewPullRequest{Title: "Second", Head: "visitor:second"})
	s.repo.As("visitor").Comment(s.number, copied)
	s.repo.As(ghfake.ActionsLogin).Comment(s.number, "Another workflow quotes: "+copied)
	s.review()
	s.expectComments(stopRemoved, stopRemoved, bothRemoved)
}

func TestADuplicateCommentIsDeleted(t *testing.T) {
	s := newScene(t, removeStop)
	s.review()
	s.repo.As(ghfake.ActionsLogin).Comment(s.number, s.expectComments(stopRemoved)[0].Body)
	s.push(removeBoth)
	s.review()
	s.expectComments(bothRemoved)
}

func TestAnOvertakenReviewWritesNothing(t *testing.T) {
	s := newScene(t, removeStop)
	s.server.Before(ghfake.Match{Path: "/comments"}, func(ghfake.Request) { s.push(removeBoth) })
	s.review()
	s.expectComments()
}

func TestATokenThatCannotWriteStillGetsTheReport(t *testing.T) {
	s := newScene(t, removeStop)
	for _, s.token = range []string{s.repo.ActionsToken(ghfake.ReadOnly), ""} {
		s.log.Reset()
		result := s.review()
		if !strings.Contains(result.Markdown(0, ""), stopRemoved) || !strings.Contains(s.log.String(), "cannot comment") {
			t.Errorf("report:\n%s\nlog:\n%s", result.Markdown(0, ""), &s.log)
		}
	}
	s.expectComments()
}

func TestTheHeadHasNoSay(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret.py")
	if err := os.WriteFile(secret, []byte("def private_name(): ...\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	ran := filepath.Join(t.TempDir(), "ran")
	s := newScene(t, ghfake.Files{
		module:           "def start(): ...\n",
		".gitattributes": "*.py binary\n",
		".sdkregen.yml":  baseConfig + fmt.Sprintf("    sdk: elsewhere\n    commands: {before: [touch %s]}\nrules: {name-removed: off}\n", ran),
	})
	const link = "sdk/python/cloud/link.py"
	s.fork.Commit(ghfake.Commit{Branch: "topic", Files: ghfake.Files{link: secret}, Modes: map[string]string{link: "120000"}})
	s.review()
	body := s.expectComments(stopRemoved)[0].Body
	if _, err := os.Stat(ran); err == nil || strings.Contains(body, "private_name") {
		t.Errorf("the head's command ran or its link was followed:\n%s", body)
	}
}

func TestAFolderInsteadOfAPackage(t *testing.T) {
	s := newScene(t, ghfake.Files{"new/pkg/a.py": "x = 1\n", module: "def start(): ...\n"})
	req := s.request()
	req.SDK = "new"
	s.run(req)
	s.review()
	s.expectComments("- new/pkg/a.py +1 -0", stopRemoved)

	req.SDK = "."
	if report := s.run(req).Markdown(0, ""); !strings.Contains(report, stopRemoved) {
		t.Errorf("the top folder's report:\n%s", report)
	}
}

func TestAPinsNameStandsForItsPackage(t *testing.T) {
	s := newScene(t, removeStop)
	req := s.request()
	req.Scope.Packages = []string{"cloud@bridge"}
	s.run(req)
	s.expectComments(stopRemoved)
}

func TestBadRequests(t *testing.T) {
	s := newScene(t, removeStop)
	for want, misuse := range map[string]func(*review.Request){
		"me/infra has no pull request 99": func(r *review.Request) { r.Number = 99 },
		"there is no folder sdk/pyton":    func(r *review.Request) { r.SDK = "sdk/pyton" },
		"on the base branch":              func(r *review.Request) { r.Scope.ConfigPath = "missing.yml" },
		"clod":                            func(r *review.Request) { r.Scope.Packages = []string{"clod"} },
	} {
		req := s.request()
		misuse(&req)
		_, err := req.Review(t.Context())
		if kind, _ := fault.KindOf(err); kind != fault.BadInput || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input with %q", err, want)
		}
	}
	s.expectComments()
}

func TestCommittedSchemasAreCompared(t *testing.T) {
	const schema = "provider/cmd/pulumi-resource-cloud/schema.json"
	s := newScene(t, removeStop)
	s.repo.CommitFiles(ghfake.Files{schema: `{"name": "cloud"}`})
	s.repo.Commit(ghfake.Commit{Branch: "own", Files: removeStop})
	s.number = s.repo.As("me").OpenPullRequest(ghfake.NewPullRequest{Title: "Own", Head: "own"})
	if !s.review().SDKs[0].Report.SchemasCompared {
		t.Error("the schemas were not compared")
	}
	for _, broken := range []string{"<<<<<<< HEAD", `["a list"]`} {
		s.repo.Commit(ghfake.Commit{Branch: "own", Files: ghfake.Files{schema: broken}})
		if s.review().SDKs[0].Report.SchemasCompared {
			t.Errorf("%q was taken for a schema", broken)
		}
	}
}
