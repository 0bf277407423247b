package scaffold

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/sdkregen/sdkregen/internal/testenv"
)

// everyWorkflow returns one for each combination of the template's parts.
func everyWorkflow(t *testing.T) map[string]workflow {
	all := map[string]workflow{}
	for bits := range 1 << 11 {
		on := func(bit int) bool { return bits>>bit&1 == 1 }
		w := workflow{Dir: ".", Minute: 7, TwoJobs: on(0), OnPush: on(3), App: on(1), Review: on(10), Tools: tools{Go: on(2), Pulumi: on(2), Pulumictl: on(2), GoCache: on(3), SchemaCache: on(5), UV: on(5)}}
		if on(4) {
			w.Tools.Java, w.Tools.Gradle, w.Tools.Node, w.Tools.DotNet = "11", "8.10", "lts/*", "8.0.x"
		}
		if on(6) {
			w.Dir = `it's a "folder": #1`
		}
		if on(7) {
			w.Tools.Mise = []string{".", "providers/dns"}
		}
		if on(8) {
			w.Tools.Poetry = "poetry<2"
		}
		if on(9) {
			w.Secrets = []string{"TF_TOKEN_tf_my__corp_test"}
		}
		text, err := w.render()
		if err != nil {
			t.Fatal(err)
		}
		all[text] = w
	}
	return all
}

func TestEveryWorkflowPassesActionlint(t *testing.T) {
	// Starting shellcheck for every file would be all of the cost. It sees the keep-alive's script in examples.
	args, dir := []string{"-shellcheck=", "-pyflakes="}, t.TempDir()
	for text := range everyWorkflow(t) {
		args = append(args, fmt.Sprint(len(args), ".yml"))
		if err := os.WriteFile(filepath.Join(dir, args[len(args)-1]), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	lint := exec.CommandContext(t.Context(), testenv.Program(t, "actionlint"), args...)
	lint.Dir = dir
	if output, err := lint.CombinedOutput(); err != nil {
		t.Errorf("%v\n%.3000s", err, output)
	}
}

func TestEveryWorkflowKeepsCodeAndCredentialsApart(t *testing.T) {
	var action struct{ Inputs map[string]any }
	definition, err := os.ReadFile(filepath.Join(testenv.Root(), "action.yml"))
	if err != nil || yaml.Unmarshal(definition, &action) != nil {
		t.Fatal("cannot read action.yml", err)
	}
	for text, w := range everyWorkflow(t) {
		var parsed struct {
			Jobs map[string]struct {
				Permissions map[string]string
				Steps       []struct {
					Uses string
					With map[string]string
				}
			}
		}
		if err := yaml.Unmarshal([]byte(text), &parsed); err != nil {
			t.Fatal(err)
		}
		require := func(holds bool, what string) {
			if !holds {
				t.Fatalf("%s:\n%s", what, text)
			}
		}
		for name, job := range parsed.Jobs {
			require(name != "plan" || !strings.Contains(fmt.Sprint(job.Permissions), "write"), "the plan may write")
			require(name != "plan" || !strings.Contains(fmt.Sprint(job), "APP_KEY"), "the plan has the App's key")
			require(name != "publish" || len(job.Steps) == 3, "publishing has a step too many")
			require((job.Permissions["actions"] != "") == (name == "keep-alive"), "the wrong job may enable workflows")
			require(w.Review || job.Permissions["pull-requests"] != "write" || job.Permissions["issues"] == "write", "labels cannot be created")
			if name == "keep-alive" {
				require(len(job.Steps) == 1 && job.Steps[0].Uses == "" && len(job.Permissions) == 1, "the keep-alive does more")
				continue
			}
			require(job.Steps[0].With["persist-credentials"] == "false" || w.Review && len(job.Steps) == 1, "the checkout keeps its credentials")
			for _, step := range job.Steps {
				require(name != "upgrade" || step.Uses != "sdkregen/sdkregen@v1" || step.With["allow-code"] == "false", "code may run beside a token that writes")
				if strings.HasPrefix(step.Uses, "actions/cache") {
					// GitHub restores a cache only to the path that it was saved from.
					require(name == "plan" && strings.HasPrefix(step.With["path"], "${{ runner.temp }}/sdkregen-"), "another job could restore the cache")
					require(strings.Contains(text, "GOCACHE: "+step.With["path"]+"\n") || strings.Contains(text, "SDKREGEN_CACHE_DIR: "+step.With["path"]+"\n"), "nothing uses the cache")
					require(!strings.Contains(text, "pull_request:") && !strings.Contains(text, "pull_request_target"), "a pull request can write to the cache")
					require(len(w.Secrets) == 0 || !strings.HasSuffix(step.With["path"], "-schemas"), "a pull request can read a private provider's schema")
				}
				for input := range step.With {
					require(step.Uses != "sdkregen/sdkregen@v1" || action.Inputs[input] != nil, "the Action has no input "+input)
				}
				require(step.Uses != "sdkregen/sdkregen@v1" || w.Dir == "." || step.With["working-directory"] == w.Dir, "the folder is lost")
			}
		}
	}
}

func TestAFolderNameIsNeverAnExpression(t *testing.T) {
	if _, err := (workflow{Dir: "${{ secrets.KEY }}"}).render(); err == nil {
		t.Error("it was written")
	}
}

func TestQuotedTextReadsBackAsItself(t *testing.T) {
	for _, text := range []string{"sdk/python", "1.2.3", "1.10", "123", "No", "~", "a: b", "a #b", "{tag}.json", "v{version}.json", "é\n\"\\", "sdkregen (a/b)"} {
		var read any
		if err := yaml.Unmarshal([]byte(quote(text)), &read); err != nil || read != text {
			t.Errorf("%s reads back as %#v, %v", quote(text), read, err)
		}
	}
}
