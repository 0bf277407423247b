package cli

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/sdkregen/sdkregen/internal/cli/action"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/testenv"
)

func readOwnFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(testenv.Root(), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// tableNames returns, by heading, the names in the first column of a page's tables.
func tableNames(t *testing.T, page string) map[string][]string {
	code, names, heading := regexp.MustCompile("`([^` ]+)[^`]*`"), map[string][]string{}, ""
	for line := range strings.Lines(readOwnFile(t, page)) {
		if title, ok := strings.CutPrefix(line, "## "); ok {
			heading = regexp.MustCompile(" [[A-Z].*|`").ReplaceAllString(strings.TrimSpace(title), "")
			names[heading] = nil
		} else if row, ok := strings.CutPrefix(line, "| "); ok {
			cell, _, _ := strings.Cut(row, "|")
			for _, match := range code.FindAllStringSubmatch(cell, -1) {
				names[heading] = append(names[heading], match[1])
			}
		}
	}
	return names
}

func wantListed(t *testing.T, place string, listed, names []string) {
	t.Helper()
	for _, name := range names {
		if !slices.Contains(listed, name) {
			t.Errorf("%s lacks %s", place, name)
		}
	}
}

func wantExactly(t *testing.T, place string, listed, names []string) {
	t.Helper()
	wantListed(t, place, listed, names)
	wantListed(t, "the program, unlike "+place+",", names, listed)
}

func TestReferenceHasEveryCommandAndFlag(t *testing.T) {
	page, root := tableNames(t, "docs/cli.md"), rootCommand(newEnv(Process{}))
	root.InitDefaultVersionFlag()
	headings := []string{"Shell completion", "Environment"}
	for _, cmd := range append(root.Commands(), root) {
		if cmd.Hidden {
			continue
		}
		var flags []string
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				flags = append(flags, "--"+flag.Name)
			}
			if flag.Shorthand != "" {
				flags = append(flags, "-"+flag.Shorthand)
			}
		})
		wantExactly(t, "docs/cli.md at "+cmd.CommandPath(), page[cmd.CommandPath()], flags)
		headings = append(headings, cmd.CommandPath())
	}
	wantExactly(t, "docs/cli.md", slices.Collect(maps.Keys(page)), headings)
}

func TestReferenceHasEveryVariable(t *testing.T) {
	read, variables := regexp.MustCompile(`[gG]etenv\("(\w+)"\)`), []string{}
	err := fs.WalkDir(os.DirFS(testenv.Root()), "internal", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".go") && !strings.Contains(name, "test") {
			for _, match := range read.FindAllStringSubmatch(readOwnFile(t, name), -1) {
				variables = append(variables, match[1])
			}
		}
		return err
	})
	if err != nil || len(variables) == 0 {
		t.Fatalf("found %d variables: %v", len(variables), err)
	}
	ofTheSystem := strings.Fields("HOME PATH SYSTEMROOT USERPROFILE APPDATA LOCALAPPDATA PROGRAMDATA XDG_CACHE_HOME XDG_CONFIG_HOME XDG_CONFIG_DIRS")
	wantListed(t, "docs/cli.md", append(tableNames(t, "docs/cli.md")["Environment"], ofTheSystem...), variables)
}

func TestActionIsInStepWithProgramAndPage(t *testing.T) {
	var manifest struct {
		Inputs  map[string]any
		Outputs map[string]struct{ Value string }
		Runs    struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(readOwnFile(t, "action.yml")), &manifest); err != nil {
		t.Fatal(err)
	}
	page, inputs, outputs := tableNames(t, "docs/action.md"), slices.Collect(maps.Keys(manifest.Inputs)), slices.Collect(maps.Keys(action.Outputs{}.Values()))
	wantExactly(t, "the inputs in docs/action.md", page["Inputs"], inputs)
	wantExactly(t, "the outputs in docs/action.md", page["Outputs"], outputs)
	wantExactly(t, "the outputs in action.yml", slices.Collect(maps.Keys(manifest.Outputs)), outputs)
	for name, output := range manifest.Outputs {
		if output.Value != "${{ steps.sdkregen.outputs."+name+" }}" {
			t.Errorf("the output %s is %s", name, output.Value)
		}
	}

	// action.sh reads binary. A setting may go without an input.
	read := []string{"binary"}
	_, err := action.ReadInputs(func(variable string) string {
		if name, ok := strings.CutPrefix(variable, "INPUT_"); ok && !strings.Contains(name, "_") {
			read = append(read, strings.ToLower(name))
		}
		return ""
	})
	if err != nil {
		t.Fatal(err)
	}
	wantListed(t, "the program", read, inputs)
	wantListed(t, "action.yml", append(config.Settings(), inputs...), read)

	_, err = action.ReadInputs(func(variable string) string { return map[string]string{"INPUT_MODE": "?"}[variable] })
	_, modes, _ := strings.Cut(err.Error(), "use one of ")
	wantExactly(t, "the modes in docs/action.md", page["Modes"], strings.Split(modes, ", "))

	install, run := manifest.Runs.Steps[0], manifest.Runs.Steps[1]
	for _, name := range inputs {
		variable := "INPUT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		if install.Env[variable]+run.Env[variable] != "${{ inputs."+name+" }}" || (install.Env[variable] != "") != (name == "binary") {
			t.Errorf("action.yml does not pass %s as %s to the one step that needs it", name, variable)
		}
	}
	if strings.Contains(install.Run+run.Run, "${{") {
		t.Error("action.yml puts an expression into a shell script")
	}
}
