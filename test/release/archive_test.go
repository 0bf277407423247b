package release_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/test/acttest"
)

// snapshot runs GoReleaser with the real config, cut down to this platform, and returns its dist folder.
func snapshot(t *testing.T, version string) string {
	goreleaser, dir := testenv.Program(t, "goreleaser"), t.TempDir()
	sources(t)
	text, err := os.ReadFile(filepath.Join(testenv.Root(), ".goreleaser.yml"))
	check(t, err)
	var config map[string]any
	check(t, yaml.Unmarshal(text, &config))
	build := config["builds"].([]any)[0].(map[string]any)
	build["goos"], build["goarch"] = []string{runtime.GOOS}, []string{runtime.GOARCH}
	config["dist"], config["snapshot"] = filepath.Join(dir, "dist"), map[string]string{"version_template": version}
	text, err = json.Marshal(config)
	check(t, err)
	write(t, filepath.Join(dir, "config.yml"), string(text))
	run(t, testenv.Root(), nil, goreleaser, "release", "--snapshot", "--config", filepath.Join(dir, "config.yml"))
	return filepath.Join(dir, "dist")
}

func TestGoReleaserConfig(t *testing.T) {
	t.Parallel()
	run(t, t.TempDir(), nil, testenv.Program(t, "goreleaser"), "check", filepath.Join(testenv.Root(), ".goreleaser.yml"))
}

func TestArchive(t *testing.T) {
	t.Parallel()
	const version = "1.2.3"
	dist, home := snapshot(t, version), t.TempDir()
	run(t, home, nil, "tar", "-xzf", filepath.Join(dist, "sdkregen_"+version+"_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"))
	program := filepath.Join(home, "sdkregen")

	t.Run("unpacked by hand", func(t *testing.T) { tryInstalled(t, program, version) })

	t.Run("completion in bash", func(t *testing.T) {
		const script = `
			source "$1"
			source <(sdkregen completion bash)
			COMP_LINE=$2 COMP_POINT=${#2} COMP_WORDS=($2)
			COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
			registered=$(complete -p sdkregen)
			[[ $registered =~ -F\ ([^ ]+) ]] && "${BASH_REMATCH[1]}" 2>/dev/null
			echo "${COMPREPLY[@]}"`
		library := testenv.Tool(t, "conda/bash-completion/share/bash-completion/bash_completion")
		for typed, want := range map[string]string{"sdkregen dem": "demo", "sdkregen run --dry": "--dry-run", "sdkregen diff --format mark": "markdown"} {
			if got := run(t, home, []string{"PATH=" + home + ":" + testenv.Path()}, "bash", "-c", script, "bash", library, typed); got != want {
				t.Errorf("%q completes to %q, want %q", typed, got, want)
			}
		}
	})

	t.Run("fetched by the Action", func(t *testing.T) {
		server := httptest.NewServer(http.FileServer(http.Dir(dist)))
		defer server.Close()
		gh, repo := behind(t)
		result := acttest.Run(t, acttest.Workflow{
			GitHub: gh, Repo: repo,
			Sum:  run(t, testenv.Root(), nil, ".ci/action-sum.sh", version, server.URL, filepath.Join(dist, "checksums.txt")),
			YAML: "on: workflow_dispatch\njobs: {sdk: {runs-on: ubuntu-latest, steps: [uses: sdkregen/sdkregen@v1]}}",
		})
		contains(t, result.Log, "sdkregen "+version+" (")
		wantPullRequest(t, repo)
	})
}
