package bridged_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/ghfake"
)

// The provider starts on an older release of the real bridge. Nothing builds with that release, in
// these tests or in sdkregen, which spares compiling a second Pulumi.
const (
	olderBridge, newerBridge = "v3.120.0", "v3.133.0"
	olderFork, newerFork     = "v2.0.0-20250923233607-7f1981c8674a", "v2.0.0-20260318212141-5525259d096b"
)

// storyReleases give each upstream release its resources. A tag has an id that Pulumi cannot use as it is.
var storyReleases = map[string]string{
	"v1.0.0": "note pad", "v1.1.0": "note pad folder", "v1.2.0": "note folder", "v1.3.0": "note folder tag", "v2.0.0": "note folder tag",
}

// story is a provider on the real bridge and the real tfgen, with its maintainer alice.
type story struct {
	hosted
	upstreamPath string
}

func newStory(t *testing.T) story {
	w, path := realBridgeWorld(t, read(t, "testdata", "tfgen-upstream.txtar")+fmt.Sprint(storyReleases))
	s := story{hosted: hosted{world: w}, upstreamPath: path}
	s.releaseUpstream("v1.0.0")
	w.commitProvider(fixture(t, "tfgen-provider", path), fixture(t, "story", path), providerModules(t, path),
		toolsModule(t, "sdk", "github.com/acme/pulumi-notes/sdk"))

	const utilities = "sdk/python/pulumi_notes/_utilities.py"
	w.sh(w.provider.Dir, "go -C sdk mod tidy")
	w.provider.Commit("Go back to an older bridge", files{
		"provider/go.mod": strings.NewReplacer(newerBridge, olderBridge, newerFork, olderFork).Replace(read(t, w.provider.Dir, "provider/go.mod")),
		utilities:         read(t, w.provider.Dir, utilities) + "\ndef only_that_generator_wrote_this():\n    pass\n",
	})
	bridgeReleases := w.github.CreateRepo("pulumi/pulumi-terraform-bridge")
	for _, tag := range []string{olderBridge, newerBridge} {
		bridgeReleases.Publish(ghfake.Release{Tag: tag, Notes: "The bridge's notes of " + tag + "."})
	}
	write(t, w.proxy, files{framework + "/@v/list": "v1.19.0\n"})
	s.hosted = w.host("acme/pulumi-notes")
	s.repo.Tag("v1.4.0", "main")
	return s
}

func (s story) releaseUpstream(tag string) {
	path := s.upstreamPath
	if strings.HasPrefix(tag, "v2.") {
		path += "/v2"
	}
	content := fixture(s.t, "tfgen-upstream", path)
	delete(content, "next/internal/provider/resources.go")
	head, _, _ := strings.Cut(content["internal/provider/resources.go"], "\t\"notes_note\"")
	for name := range strings.FieldsSeq(storyReleases[tag]) {
		id := map[string]string{"tag": `, "id": schema.Int64Attribute{Computed: true}`}[name]
		head += fmt.Sprintf("\t\"notes_%s\": {\"text\": schema.StringAttribute{Required: true}%s},\n", name, id)
	}
	content["internal/provider/resources.go"] = head + "}\n"
	s.release(tag, content)
}

// run makes one pass, after which exactly one pull request must be open, with the given number among all.
func (s story) run(exitCode, count int, branch string) ghfake.PullRequest {
	s.t.Helper()
	s.sh(s.dir, "git pull --quiet --ff-only")
	log := s.sdkregen(exitCode, "run")
	pulls := s.repo.PullRequests()
	open := slices.DeleteFunc(slices.Clone(pulls), func(pull ghfake.PullRequest) bool { return !pull.Open })
	if len(pulls) != count || len(open) != 1 || open[0].Head != branch || open[0].Draft != (exitCode != 0) {
		s.t.Fatalf("want pull request %d alone, from %s, got %+v\n%s", count, branch, open, log)
	}
	return open[0]
}

func (s story) file(pull ghfake.PullRequest, name string) string {
	text, _ := s.repo.ReadFile(pull.HeadSHA, name)
	return text
}

// wantOwnCommit checks that a commit has this subject, and changes the mappings alone.
func (s story) wantOwnCommit(pull ghfake.PullRequest, subject string) {
	s.t.Helper()
	got := s.repo.Git("log", "--format=%s", "--name-only", "--fixed-strings", "--grep="+subject, "main.."+pull.HeadSHA)
	if got != subject+"\n\nprovider/resources.go" {
		s.t.Errorf("the commit %q is:\n%s", subject, got)
	}
}

func (s story) merge(pull ghfake.PullRequest, byItself bool) {
	s.t.Helper()
	if (pull.AutoMerge != "") != byItself {
		s.t.Errorf("auto-merge is %q for:\n%s", pull.AutoMerge, pull.Body)
	}
	if err := s.repo.As("alice").Squash(pull.Number); err != nil {
		s.t.Fatal(err)
	}
}

func TestEachOfAMaintainersUpgradesIsOnePullRequest(t *testing.T) {
	if testing.Short() {
		t.Skip("links the Terraform bridge")
	}
	t.Parallel()
	s := newStory(t)
	const mappings = "provider/resources.go"

	// The bridge has a new release, whose generator writes another _utilities.py.
	pull := s.run(0, 1, "sdkregen/notes--bridge")
	wantIn(t, pull.Title, "bridge", "3.133.0")
	wantIn(t, pull.Body, "bridge's notes of v3.133.0")
	wantIn(t, s.file(pull, "provider/go.mod"), bridge+" "+newerBridge, pluginSDKFork+" "+newerFork, s.upstreamPath+" v1.0.0")
	wantIn(t, s.changedFiles(pull), "_utilities.py\n")
	s.merge(pull, true)

	// A new resource needs a mapping.
	s.releaseUpstream("v1.1.0")
	pull = s.run(0, 2, "sdkregen/notes")
	s.wantOwnCommit(pull, "Map the resource notes_folder")
	wantIn(t, pull.Body, "Mapped the new resource `notes_folder`", "`Folder`")
	wantIn(t, s.file(pull, mappings), "// Writing\n", "// the first one\n", `"notes_folder": {Tok: tfbridge.MakeResource("notes", "index", "Folder")},`)
	wantIn(t, s.changedFiles(pull), "sdk/python/pulumi_notes/folder.py\n", "sdk/go/notes/folder.go\n")
	s.merge(pull, false)

	// A resource is gone.
	s.releaseUpstream("v1.2.0")
	pull = s.run(0, 3, "sdkregen/notes")
	s.wantOwnCommit(pull, "Remove the mapping of the resource notes_pad")
	wantIn(t, pull.Body, "Removed the mapping of the resource `notes_pad`", "`Pad`", "breaking")
	if strings.Contains(s.file(pull, mappings), "notes_pad") || s.file(pull, "sdk/python/pulumi_notes/pad.py") != "" {
		t.Error("Pad is still there")
	}
	s.merge(pull, false)

	// A new resource's id needs a person, who also changes the name that was chosen.
	s.releaseUpstream("v1.3.0")
	pull = s.run(1, 4, "sdkregen/notes")
	wantIn(t, pull.Body, mappings, "notes_tag has no id", "ComputeID")
	if changed := s.changedFiles(pull); strings.Contains(changed, "sdk/") || !strings.Contains(changed, "provider/shim/go.mod") {
		t.Errorf("the draft should hold the pin, and no SDK:\n%s", changed)
	}
	const hers = `"Label"), Fields: map[string]*tfbridge.SchemaInfo{"id": {Type: "string"}}`
	s.repo.Commit(ghfake.Commit{Branch: pull.Head, Author: "alice", Message: "Call a tag a label", Files: files{
		mappings: strings.Replace(s.file(pull, mappings), `"Tag")`, hers, 1),
	}})
	pull = s.run(0, 4, "sdkregen/notes")
	s.wantOwnCommit(pull, "Call a tag a label")
	wantIn(t, s.file(pull, "sdk/python/pulumi_notes/label.py"), "class Label(")
	s.merge(pull, false)

	// A major version of the upstream is one of the provider too.
	s.releaseUpstream("v2.0.0")
	pull = s.run(0, 5, "sdkregen/notes-v2")
	wantIn(t, pull.Body, "from version 1 to 2")
	for name, want := range map[string]string{
		"provider/go.mod":        "module github.com/acme/pulumi-notes/provider/v2\n",
		"provider/shim/go.mod":   s.upstreamPath + "/v2 v2.0.0",
		"sdk/go.mod":             "module github.com/acme/pulumi-notes/sdk/v2\n",
		"sdk/go/notes/folder.go": `"github.com/acme/pulumi-notes/sdk/v2/go/notes/internal"`,
		".ci-mgmt.yaml":          "major-version: 2\n",
		"Makefile":               "PROVIDER_VERSION ?= 2.0.0-alpha.0+dev\n",
	} {
		wantIn(t, s.file(pull, name), want)
	}
	s.merge(pull, false)

	s.sh(s.dir, "git pull --quiet --ff-only")
	s.sdkregen(0, "run")
	s.sdkregen(0, "verify")
	if pulls, issues := s.repo.PullRequests(), s.repo.Issues(); len(pulls) != 5 || len(issues) > 0 {
		t.Errorf("in the end there are %d pull requests and %d issues", len(pulls), len(issues))
	}
}
