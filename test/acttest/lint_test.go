package acttest_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/testenv"
)

var (
	yamlBlock  = regexp.MustCompile("(?ms)^```ya?ml\n(.*?)^```")
	hasJobs    = regexp.MustCompile(`(?m)^jobs:`)
	hasTrigger = regexp.MustCompile(`(?m)^on:`)
	startsStep = regexp.MustCompile(`\A(\s*#.*\n)*\s*- (uses|run|id|if):`)
	ownAction  = regexp.MustCompile(`uses: sdkregen/sdkregen@\S+`)
	lineStart  = regexp.MustCompile(`(?m)^`)
)

// workflowsIn returns the workflows in a YAML file or a Markdown page. Loose steps and jobs are made whole.
func workflowsIn(t *testing.T, name string) []string {
	content, err := os.ReadFile(filepath.Join(testenv.Root(), name))
	check(t, err)
	texts := []string{string(content)}
	if strings.HasSuffix(name, ".md") {
		texts = nil
		for _, block := range yamlBlock.FindAllStringSubmatch(string(content), -1) {
			texts = append(texts, block[1])
		}
	}
	var workflows []string
	for _, text := range texts {
		if startsStep.MatchString(text) {
			text = "jobs:\n  job:\n    runs-on: ubuntu-latest\n    steps:\n" + lineStart.ReplaceAllString(text, "      ")
		}
		if !hasTrigger.MatchString(text) {
			text = "on: push\n" + text
		}
		if hasJobs.MatchString(text) {
			workflows = append(workflows, text)
		}
	}
	return workflows
}

// documented returns the workflow of that name in docs/action.md.
func documented(t *testing.T, name string) string {
	workflows := workflowsIn(t, "docs/action.md")
	index := slices.IndexFunc(workflows, func(text string) bool { return strings.HasPrefix(text, "name: "+name+"\n") })
	if index < 0 {
		t.Fatalf("docs/action.md has no workflow %q", name)
	}
	return workflows[index]
}

// actionlint returns its complaints. It knows the inputs and outputs of a local action only, so ours is made one.
func actionlint(t *testing.T, workflows map[string]string) string {
	program, dir := testenv.Program(t, "actionlint"), t.TempDir()
	folder := filepath.Join(dir, ".github", "workflows")
	check(t, os.MkdirAll(folder, 0o755))
	check(t, os.Mkdir(filepath.Join(dir, ".git"), 0o755))
	check(t, os.Symlink(filepath.Join(testenv.Root(), "action.yml"), filepath.Join(dir, "action.yml")))
	for name, text := range workflows {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(ownAction.ReplaceAllString(text, "uses: ./")), 0o644))
	}
	cmd := exec.Command(program, "-no-color", "-shellcheck", testenv.Program(t, "shellcheck"), "-pyflakes=")
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Sprintf("%v\n%s", err, output)
	}
	return ""
}

func TestEveryWorkflowPassesActionlint(t *testing.T) {
	t.Parallel()
	workflows := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(testenv.Root()), ".", func(name string, entry fs.DirEntry, err error) error {
		top, _, _ := strings.Cut(name, "/")
		switch {
		case err != nil:
			return err
		case entry.IsDir() && !slices.Contains([]string{".", ".github", "docs", "examples"}, top):
			return fs.SkipDir
		case slices.Contains([]string{".md", ".yml", ".yaml"}, filepath.Ext(name)):
			for i, text := range workflowsIn(t, name) {
				file, ours := strings.CutPrefix(name, ".github/workflows/")
				if !ours {
					file = fmt.Sprintf("%s-%d.yml", strings.ReplaceAll(name, "/", "-"), i+1)
				}
				workflows[file] = text
			}
		}
		return nil
	}))
	if workflows["release.yml"] == "" || workflows["docs-action.md-5.yml"] == "" {
		t.Errorf("only %d workflows were found", len(workflows))
	}
	if complaints := actionlint(t, workflows); complaints != "" {
		t.Error(complaints)
	}
}

func TestActionlintKnowsOurInputsAndOutputs(t *testing.T) {
	t.Parallel()
	misspelt := strings.NewReplacer("labels:", "lables:", "outputs.operation", "outputs.op").Replace(documented(t, "Build"))
	contains(t, actionlint(t, map[string]string{"build.yml": misspelt}), `input "lables" is not defined`, `property "op" is not defined`)
}
