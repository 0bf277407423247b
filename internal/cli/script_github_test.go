package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sdkregen/sdkregen/internal/command/demo"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/ghfaketest"
)

func init() {
	scriptCommands["github"] = github
	// during MATCH_JSON VERB ARGS...: does a verb just before a request.
	githubVerbs["during"] = func(s *scene, args []string) {
		s.Before(s.match(args[0]), func(ghfake.Request) { githubVerbs[args[1]](s, args[2:]) })
	}
}

// scene is a script's local GitHub. repo is the repository that gets the pull requests.
type scene struct {
	*ghfake.Server
	ts             *testscript.TestScript
	repo, upstream *ghfake.Repo
}

type sceneKey struct{}

func sceneOf(ts *testscript.TestScript) *scene {
	s := ts.Value(sceneKey{}).(*scene)
	s.ts = ts
	return s
}

// githubVerbs are what `github VERB ARGS...` can do. People act as maintainer, who has write access.
var githubVerbs = map[string]func(s *scene, args []string){
	// start [enterprise]: starts the server and points the environment at it.
	"start": (*scene).start,
	// sample: starts it with the sample provider at 1.0.0 and its SDK repository, cloned into ./repo.
	"sample": (*scene).sample,
	// repo OWNER/NAME DIR: makes the repository that gets the pull requests from DIR, which becomes its clone.
	"repo": (*scene).makeRepo,
	// release OWNER/NAME TAG [files=DIR] [assets=DIR] [notes=FILE] [draft] [prerelease] [tag-only]
	"release": (*scene).release,
	// sample-release VERSION...: publishes the sample provider.
	"sample-release": func(s *scene, args []string) {
		for _, version := range args {
			(&demo.Stage{Upstream: s.upstream}).Publish(demo.Release{Version: version, Schema: demo.SampleSchema(version), Notes: "Notes of " + version})
		}
	},
	"withdraw": func(s *scene, args []string) { s.upstream.Withdraw(args[0]) },
	// move-upstreams: from here on, releases go to a second GitHub, and the first has none.
	"move-upstreams": func(s *scene, _ []string) {
		other := ghfaketest.Start(testOf(s.ts), ghfake.Options{Enterprise: true})
		s.upstream = other.CreateRepo(s.upstream.FullName())
		s.ts.Setenv("SDKREGEN_UPSTREAM_SERVER_URL", other.URL)
	},
	// rename OLD NEW
	"rename": func(s *scene, args []string) { s.Repo(args[0]).Rename(args[1]) },
	// token actions|pat|read-only|no-pull-requests|no-issues|keep-alive|app: replaces the credentials.
	"token": (*scene).token,
	// configure JSON: changes ghfake.Settings.
	"configure": func(s *scene, args []string) {
		s.repo.Configure(func(settings *ghfake.Settings) { s.ts.Check(json.Unmarshal([]byte(args[0]), settings)) })
	},
	// push BRANCH MESSAGE PATH=FILE...: commits to a branch. amend does the same to its tip; "-" keeps the message.
	"push":  func(s *scene, args []string) { s.repo.Commit(s.commit(args, false)) },
	"amend": func(s *scene, args []string) { s.repo.Commit(s.commit(args, true)) },
	// push-lfs BRANCH MESSAGE PATH=FILE...: the same, with the files in Git LFS.
	"push-lfs": func(s *scene, args []string) {
		commit := s.commit(args, false)
		commit.LFS, commit.Files = commit.Files, nil
		s.repo.Commit(commit)
	},
	// push-during MATCH_JSON BRANCH MESSAGE PATH=FILE...: pushes just before a request.
	"push-during": func(s *scene, args []string) {
		commit := s.commit(args[1:], false)
		s.Before(s.match(args[0]), func(ghfake.Request) { s.repo.Commit(commit) })
	},
	// outlast-tokens MATCH_JSON: lets two hours pass just before a request.
	"outlast-tokens": func(s *scene, args []string) {
		s.Before(s.match(args[0]), func(ghfake.Request) { s.Advance(2 * time.Hour) })
	},
	// advance DURATION: moves the server's clock.
	"advance": func(s *scene, args []string) {
		d, err := time.ParseDuration(args[0])
		s.ts.Check(err)
		s.Advance(d)
	},
	// take BRANCH: force-pushes the HEAD of the current folder.
	"take": func(s *scene, args []string) {
		s.repo.Git("fetch", "--quiet", s.ts.MkAbs("."), "+HEAD:refs/heads/"+args[0])
	},
	// fill N: adds text to a body until it is at GitHub's limit.
	"fill": func(s *scene, args []string) {
		pr := s.repo.PullRequest(s.number(args[0]))
		s.maintainer().EditBody(pr.Number, pr.Body+strings.Repeat("é", 65536-utf8.RuneCountInString(pr.Body)))
	},
	// inject FAULT_JSON
	"inject": func(s *scene, args []string) {
		var fault ghfake.Fault
		s.ts.Check(json.Unmarshal([]byte(args[0]), &fault))
		s.Inject(fault)
	},
	"heal": func(s *scene, _ []string) { s.ClearFaults() },
	// git ARGS...: runs git in the repository on the server, and prints the output.
	"git":     func(s *scene, args []string) { fmt.Fprintln(s.ts.Stdout(), s.repo.Git(args...)) },
	"close":   func(s *scene, args []string) { s.maintainer().Close(s.number(args[0])) },
	"merge":   func(s *scene, args []string) { s.ts.Check(s.maintainer().Merge(s.number(args[0]))) },
	"squash":  func(s *scene, args []string) { s.ts.Check(s.maintainer().Squash(s.number(args[0]))) },
	"reopen":  func(s *scene, args []string) { s.ts.Check(s.maintainer().Reopen(s.number(args[0]))) },
	"label":   func(s *scene, args []string) { s.maintainer().Label(s.number(args[0]), args[1:]...) },
	"unlabel": func(s *scene, args []string) { s.maintainer().Unlabel(s.number(args[0]), args[1]) },
	// auto-merge N on|off
	"auto-merge": func(s *scene, args []string) {
		if args[1] == "on" {
			s.ts.Check(s.maintainer().EnableAutoMerge(s.number(args[0]), "squash"))
		} else {
			s.maintainer().DisableAutoMerge(s.number(args[0]))
		}
	},
	// pass-checks N: lets the required checks pass, and prints what auto-merge then did.
	"pass-checks": func(s *scene, args []string) {
		merged, startsWorkflows := s.repo.PassChecks(s.number(args[0]))
		fmt.Fprintf(s.ts.Stdout(), "merged: %t\npush workflows: %t\n", merged, startsWorkflows)
	},
	// enqueue N and dequeue N: add a pull request to the merge queue, and take it out.
	"enqueue": func(s *scene, args []string) { s.maintainer().SetQueued(s.number(args[0]), true) },
	"dequeue": func(s *scene, args []string) { s.maintainer().SetQueued(s.number(args[0]), false) },
	// schedule FILE: prints whether GitHub still runs a workflow on its schedule.
	"schedule": func(s *scene, args []string) {
		fmt.Fprintln(s.ts.Stdout(), map[bool]string{true: "on", false: "off"}[s.repo.ScheduleIsOn(args[0])])
	},
	"retitle": func(s *scene, args []string) { s.maintainer().EditTitle(s.number(args[0]), args[1]) },
	// surround N BEFORE AFTER: adds text around the body.
	"surround": func(s *scene, args []string) {
		number := s.number(args[0])
		s.maintainer().EditBody(number, args[1]+"\r\n"+strings.ReplaceAll(s.repo.PullRequest(number).Body, "\n", "\r\n")+"\r\n"+args[2])
	},
	// open USER HEAD BODY_FILE: opens a pull request. A HEAD of USER:BRANCH is made in a new fork.
	"open": (*scene).open,
	// comment N USER TEXT: comments, and makes that the workflow's event.
	"comment": (*scene).comment,
	// pulls lists them, pull N shows one, body N prints its body, and issues shows all issues.
	"pulls":  (*scene).pulls,
	"pull":   (*scene).pull,
	"body":   func(s *scene, args []string) { fmt.Fprint(s.ts.Stdout(), s.repo.PullRequest(s.number(args[0])).Body) },
	"issues": (*scene).issues,
	// requests all|api|writes|fetches: prints those since the last call.
	"requests": func(s *scene, args []string) {
		kind := map[string]ghfake.Kind{"api": ghfake.API, "writes": ghfake.Write, "fetches": ghfake.GitFetch}[args[0]]
		for _, request := range s.Requests(kind) {
			fmt.Fprintln(s.ts.Stdout(), request)
		}
		s.ClearRequests()
	},
}

func github(ts *testscript.TestScript, _ bool, args []string) {
	verb := githubVerbs[args[0]]
	if verb == nil {
		ts.Fatalf("github has no verb %q", args[0])
	}
	fmt.Fprint(ts.Stdout()) // So that no earlier output is checked in place of none.
	verb(sceneOf(ts), args[1:])
}

func (s *scene) start(args []string) {
	s.Server = ghfaketest.Start(testOf(s.ts), ghfake.Options{Enterprise: slices.Contains(args, "enterprise")})
	s.ts.Setenv("GITHUB_API_URL", s.APIURL)
	s.ts.Setenv("GITHUB_SERVER_URL", s.URL)
}

func (s *scene) sample(args []string) {
	s.start(args)
	stage, err := demo.NewStage(context.Background(), s.Server, demo.SampleReleases()[0])
	s.ts.Check(err)
	s.repo, s.upstream = stage.Repo, stage.Upstream
	s.clone("repo")
}

func (s *scene) makeRepo(args []string) {
	s.repo = s.CreateRepo(args[0])
	s.repo.CommitFiles(s.files(args[1]))
	s.ts.Check(os.RemoveAll(s.ts.MkAbs(args[1])))
	s.clone(args[1])
}

func (s *scene) clone(dir string) {
	s.repo.AddCollaborator("maintainer", ghfake.CanWrite)
	s.token([]string{"actions"})
	s.ts.Check(s.ts.Exec("git", "clone", "--quiet", s.repo.CloneURL(), dir))
}

func (s *scene) token(args []string) {
	tokens := map[string]func() string{
		"actions":          func() string { return s.repo.ActionsToken(ghfake.ReadWrite) },
		"read-only":        func() string { return s.repo.ActionsToken(ghfake.ReadOnly) },
		"no-pull-requests": func() string { return s.repo.ActionsToken(ghfake.Permissions{Contents: ghfake.CanWrite}) },
		"no-issues": func() string {
			return s.repo.ActionsToken(ghfake.Permissions{Contents: ghfake.CanWrite, PullRequests: ghfake.CanWrite})
		},
		"keep-alive": func() string { return s.repo.ActionsToken(ghfake.Permissions{Actions: ghfake.CanWrite}) },
		"pat":        func() string { return s.Token("maintainer", ghfake.ReadWrite) },
		"app": func() string {
			app := s.CreateApp("updater", ghfake.ReadWrite)
			owner, _, _ := strings.Cut(s.repo.FullName(), "/")
			app.Install(owner)
			s.ts.Setenv("SDKREGEN_APP_ID", app.ID)
			s.ts.Setenv("SDKREGEN_APP_KEY", string(app.Key))
			return ""
		},
	}
	s.ts.Setenv("GITHUB_TOKEN", tokens[args[0]]())
}

func (s *scene) release(args []string) {
	if s.upstream = s.Repo(args[0]); s.upstream == nil {
		s.upstream = s.CreateRepo(args[0])
		s.upstream.CommitFiles(ghfake.Files{"README.md": args[0] + "\n"})
	}
	release := ghfake.Release{Tag: args[1], Draft: slices.Contains(args, "draft"), Prerelease: slices.Contains(args, "prerelease")}
	for _, option := range args[2:] {
		switch name, value, _ := strings.Cut(option, "="); name {
		case "files":
			release.Files = s.files(value)
		case "assets":
			release.Assets = s.files(value)
		case "notes":
			release.Notes = s.ts.ReadFile(value)
		}
	}
	if slices.Contains(args, "tag-only") {
		s.upstream.Tag(release.Tag, s.upstream.CommitFiles(release.Files))
	} else {
		s.upstream.Publish(release)
	}
}

func (s *scene) files(dir string) ghfake.Files {
	files, root := ghfake.Files{}, s.ts.MkAbs(dir)
	s.ts.Check(fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = s.ts.ReadFile(filepath.Join(root, name))
		}
		return err
	}))
	return files
}

func (s *scene) commit(args []string, amend bool) ghfake.Commit {
	commit := ghfake.Commit{Branch: args[0], Message: strings.TrimPrefix(args[1], "-"), Author: "maintainer", Amend: amend, Files: ghfake.Files{}}
	for _, pair := range args[2:] {
		name, source, _ := strings.Cut(pair, "=")
		commit.Files[name] = s.ts.ReadFile(source)
	}
	return commit
}

func (s *scene) open(args []string) {
	if _, branch, forked := strings.Cut(args[1], ":"); forked {
		s.repo.Fork(args[0]).Commit(ghfake.Commit{Branch: branch, Files: ghfake.Files{"theirs.txt": "theirs\n"}})
	}
	s.repo.As(args[0]).OpenPullRequest(ghfake.NewPullRequest{Title: "Theirs", Head: args[1], Body: s.ts.ReadFile(args[2])})
}

func (s *scene) comment(args []string) {
	number := s.number(args[0])
	event, err := json.Marshal(map[string]any{
		"action":  "created",
		"issue":   map[string]any{"number": number, "pull_request": map[string]any{}},
		"comment": map[string]any{"id": s.repo.As(args[1]).Comment(number, args[2]), "body": args[2], "user": map[string]any{"login": args[1], "type": "User"}},
	})
	s.ts.Check(err)
	path := filepath.Join(s.ts.Getenv("WORK"), "event.json")
	s.ts.Check(os.WriteFile(path, event, 0o644))
	s.ts.Setenv("GITHUB_EVENT_NAME", "issue_comment")
	s.ts.Setenv("GITHUB_EVENT_PATH", path)
}

func (s *scene) pulls([]string) {
	for _, pr := range s.repo.PullRequests() {
		fmt.Fprintf(s.ts.Stdout(), "#%d %s %s: %s\n", pr.Number, stateOf(pr.Issue, pr.Merged), pr.Head, pr.Title)
	}
}

func (s *scene) pull(args []string) {
	pr := s.repo.PullRequest(s.number(args[0]))
	fmt.Fprintf(s.ts.Stdout(), "head: %s\nbase: %s\ndraft: %t\nauto-merge: %s\nreviewers: %v\nteams: %v\nsigned: %t\n",
		pr.Head, pr.Base, pr.Draft, pr.AutoMerge, pr.Reviewers, pr.Teams, s.repo.Signed(pr.HeadSHA))
	s.show(pr.Issue, pr.Merged)
}

func (s *scene) issues([]string) {
	for _, issue := range s.repo.Issues() {
		s.show(issue, false)
	}
}

func (s *scene) show(issue ghfake.Issue, merged bool) {
	fmt.Fprintf(s.ts.Stdout(), "#%d %s: %s\nauthor: %s\nlabels: %v\nassignees: %v\n%s\n",
		issue.Number, stateOf(issue, merged), issue.Title, issue.Author, issue.Labels, issue.Assignees, issue.Body)
	for _, comment := range issue.Comments {
		fmt.Fprintf(s.ts.Stdout(), "comment by %s %v:\n%s\n", comment.Author, comment.Reactions, comment.Body)
	}
}

func stateOf(issue ghfake.Issue, merged bool) string {
	switch {
	case merged:
		return "merged"
	case issue.Open:
		return "open"
	}
	return "closed"
}

func (s *scene) maintainer() ghfake.Person { return s.repo.As("maintainer") }

func (s *scene) number(text string) int {
	number, err := strconv.Atoi(text)
	s.ts.Check(err)
	return number
}

func (s *scene) match(text string) (match ghfake.Match) {
	s.ts.Check(json.Unmarshal([]byte(text), &match))
	return match
}
