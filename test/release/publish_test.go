package release_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/sdkregen/sdkregen/internal/testenv"
)

// TestPublishScript releases several versions to a local origin. gh only notes what it is asked.
func TestPublishScript(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	origin := func(args ...string) string {
		return run(t, filepath.Join(dir, "origin"), nil, append([]string{"git"}, args...)...)
	}
	write(t, filepath.Join(dir, "bin", "gh"), "#!/bin/sh\necho \"gh $*\"\n")
	write(t, filepath.Join(dir, "origin", "action.sum"), "")
	origin("init", "--initial-branch", "main")
	origin("config", "receive.denyCurrentBranch", "updateInstead")
	origin("add", ".")
	origin("commit", "-m", "Start")

	for _, release := range []struct{ version, flags, imageTags, v1, main string }{
		{"1.9.0", "--latest dist", "1.9.0 latest 1", "1.9.0", "1.9.0"},
		{"1.10.0-rc.1", "--latest=false --prerelease dist", "1.10.0-rc.1", "1.9.0", "1.9.0"},
		{"1.10.0", "--latest dist", "1.10.0 latest 1", "1.10.0", "1.10.0"},
		{"1.9.1", "--latest=false dist", "1.9.1", "1.10.0", "1.10.0"},
		{"2.0.0", "--latest dist", "2.0.0 latest 2", "1.10.0", "2.0.0"},
	} {
		work, archive := filepath.Join(dir, release.version), "sdkregen_"+release.version+"_linux_amd64.tar.gz"
		run(t, dir, nil, "git", "clone", "origin", work)
		source := origin("rev-parse", "main")
		origin("commit", "--allow-empty", "-m", "Land something during the build")
		write(t, filepath.Join(work, "dist", "checksums.txt"), "abc123  "+archive+"\ndef456  other.zip\n")
		contains(t, run(t, work, []string{
			"PATH=" + filepath.Join(dir, "bin") + ":" + testenv.Path(), "GITHUB_OUTPUT=outputs",
			"GITHUB_SERVER_URL=https://git.example.com", "GITHUB_REPOSITORY=acme/tool", "GITHUB_REF=refs/heads/main",
		}, filepath.Join(testenv.Root(), ".ci", "publish-release.sh"), release.version), "gh release create v"+release.version, release.flags)

		tag := "v" + release.version
		_, sum, _ := strings.Cut(origin("show", tag+":action.sum"), "\n")
		for what, pair := range map[string][2]string{
			"action.sum":       {sum, "version " + release.version + "\nurl https://git.example.com/acme/tool/releases/download/" + tag + "\n" + archive + " abc123"},
			"the tag's parent": {origin("rev-parse", tag+"^"), source},
			"v1":               {origin("rev-parse", "v1"), origin("rev-parse", "v"+release.v1)},
			"main's release":   {origin("show", "main:action.sum"), origin("show", "v"+release.main+":action.sum")},
			"the output":       {run(t, work, nil, "cat", "outputs"), "image-tags=" + release.imageTags},
		} {
			if pair[0] != pair[1] {
				t.Errorf("after %s, %s is %q, want %q", tag, what, pair[0], pair[1])
			}
		}
	}
}

func TestTheImageHasALowerCaseName(t *testing.T) {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	text, err := os.ReadFile(filepath.Join(testenv.Root(), ".github", "workflows", "release.yml"))
	if err != nil || yaml.Unmarshal(text, &workflow) != nil {
		t.Fatal("cannot read release.yml", err)
	}
	script := workflow.Jobs["image"].Steps[0].Run + "; cat variables"
	contains(t, run(t, t.TempDir(), []string{"GITHUB_REPOSITORY=Acme/SDKRegen", "GITHUB_ENV=variables"}, "bash", "-c", script), "IMAGE=ghcr.io/acme/sdkregen")
}
