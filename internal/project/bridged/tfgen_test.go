package bridged_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/test/acttest"
)

// realBridgeWorld has all that the real bridge and tfgen need. It returns the upstream's module path too.
func realBridgeWorld(t *testing.T, upstreamSource string) (*world, string) {
	w := newWorld(t)
	pulumi := w.miseTool("github-pulumi-pulumi")
	if err := os.MkdirAll(pulumi, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(testenv.Tool(t, "gen-sdk"), filepath.Join(pulumi, "3.246.0")); err != nil {
		t.Fatal(err)
	}
	// Only with the usual module cache is the bridge compiled already. That cache keeps a version
	// for good, so the upstream's module is named after its content.
	w.env = append(w.env, "GOMODCACHE="+goCaches()[1], "GOFLAGS=-buildvcs=false")
	sum := sha256.Sum256([]byte(upstreamSource))
	return w, fmt.Sprintf("%x.test/acme/terraform-provider-notes", sum[:4])
}

// toolsModule returns the go.mod and go.sum of a module in dir that has the requirements of testdata/tools.
func toolsModule(t *testing.T, dir, modulePath string, lines ...string) files {
	tools := filepath.Join(testenv.Root(), "testdata", "tools")
	requirements := regexp.MustCompile(`(?m)^(module|tool|//) .*$`).ReplaceAllString(read(t, tools, "go.mod"), "")
	return files{
		dir + "/go.mod": fmt.Sprintf("module %s\n%s\n%s\n", modulePath, requirements, strings.Join(lines, "\n")),
		dir + "/go.sum": read(t, tools, "go.sum"),
	}
}

// providerModules are those of a provider on version 1.0.0 of the upstream at path.
func providerModules(t *testing.T, path string) files {
	return merge(
		toolsModule(t, "provider", "github.com/acme/pulumi-notes/provider", "require "+path+"/shim v0.0.0", "replace "+path+"/shim => ./shim"),
		toolsModule(t, "provider/shim", path+"/shim", "require "+path+" v1.0.0"))
}

// tfgenWorld has a provider that is bridged with the real tfgen, and one release behind.
func tfgenWorld(t *testing.T) *world {
	w, path := realBridgeWorld(t, read(t, "testdata", "tfgen-upstream.txtar"))
	first, changes := files{}, files{}
	for name, text := range fixture(t, "tfgen-upstream", path) {
		if changed, isNext := strings.CutPrefix(name, "next/"); isNext {
			changes[changed] = text
		} else {
			first[name] = text
		}
	}
	w.release("v1.0.0", first)
	w.commitProvider(fixture(t, "tfgen-provider", path), providerModules(t, path))
	w.release("v1.1.0", merge(first, changes))
	return w
}

// checkPullRequest checks the pull request for the upstream's second release.
func (h hosted) checkPullRequest() ghfake.PullRequest {
	h.t.Helper()
	pull := h.onlyPullRequest()
	wantIn(h.t, pull.Title, "notes", "1.1.0")
	wantIn(h.t, pull.Body, "`Folder`", "`Note.colour`", "sdk/nodejs", "The notes of v1.1.0.")
	changed := h.changedFiles(pull)
	wantIn(h.t, changed, "provider/go.mod\n", "provider/shim/go.sum\n", "provider/cmd/pulumi-resource-notes/schema.json\n",
		"sdk/python/pulumi_notes/folder.py\n", "sdk/nodejs/folder.ts\n")
	if strings.Contains(changed, "bin/") || !slices.Equal(pull.Reviewers, []string{"alice"}) {
		h.t.Errorf("reviewers: %v, files:\n%s", pull.Reviewers, changed)
	}
	return pull
}

const twoJobs = `on: workflow_dispatch
jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: sdkregen/sdkregen@v1
        id: plan
        with: {mode: plan, token: "${{ secrets.READ_ONLY }}"}
      - uses: actions/upload-artifact@v4
        with: {name: plan, path: "${{ steps.plan.outputs.plan }}"}
  publish:
    needs: plan
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: actions/download-artifact@v4
        with: {name: plan, path: "${{ runner.temp }}"}
      - uses: sdkregen/sdkregen@v1
        with: {mode: publish}
`

func TestRealTfgen(t *testing.T) {
	if testing.Short() {
		t.Skip("links the Terraform bridge")
	}
	t.Parallel()
	shared := tfgenWorld(t)
	host := func(t *testing.T, name string) hosted {
		w := *shared
		w.t = t
		return w.host(name)
	}

	t.Run("one pass, then verify", func(t *testing.T) {
		h := host(t, "acme/pulumi-notes")
		h.sdkregen(0, "run")
		pull := h.checkPullRequest()

		// The SDK is from another version of Pulumi than the embedded generator, which is no difference.
		h.sh(h.dir, "git fetch origin "+pull.Head+" && git checkout FETCH_HEAD")
		h.sdkregen(0, "verify")
		// This is what git add -A makes of the same upgrade, since the SDK's folder is ignored.
		h.sh(h.dir, "git rm sdk/python/pulumi_notes/folder.py")
		wantIn(t, h.sdkregen(3, "verify"), "Folder")
	})

	t.Run("two jobs under act", func(t *testing.T) {
		h := host(t, "acme/pulumi-notes-action")
		result := acttest.Run(t, acttest.Workflow{
			GitHub: h.github, Repo: h.repo, YAML: twoJobs, Env: h.env,
			Secrets: map[string]string{"READ_ONLY": h.repo.ActionsToken(ghfake.ReadOnly)},
		})
		h.checkPullRequest()
		wantIn(t, result.Log, "only text")
		if len(result.Errors) > 0 {
			t.Errorf("annotations: %q", result.Errors)
		}
	})
}
