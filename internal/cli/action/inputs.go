package action

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// The modes. Each is the job that one step does.
const (
	Run     = "run"
	Plan    = "plan"
	Publish = "publish"
	Review  = "review"
	Local   = "local"
	Verify  = "verify"
	Check   = "check"
	Setup   = "setup"
)

var modes = []string{Run, Plan, Publish, Review, Local, Verify, Check, Setup}

// Inputs are the Action's inputs. An empty one is unset.
type Inputs struct {
	Mode                    string
	Token, AppID, AppKey    string
	Repo, Directory, Config string
	Packages                []string
	Version, Base, Plan     string
	DryRun, RefuseCode      bool
	FailOn                  string
	// Settings are those of config.Settings that have a value.
	Settings map[string]string
}

// ReadInputs reads the INPUT_ variables. It returns the credentials also with an error, so that
// they can be masked before anything is printed.
func ReadInputs(getenv func(string) string) (Inputs, error) {
	runner := githubactions.New(githubactions.WithGetenv(getenv))
	// The runner keeps a name's hyphens, which no shell can set.
	input := func(name string) string {
		return cmp.Or(runner.GetInput(name), runner.GetInput(strings.ReplaceAll(name, "-", "_")))
	}
	in := Inputs{
		Token: input("token"), AppID: input("app-id"), AppKey: input("app-key"),
		Repo: input("repo"), Directory: input("working-directory"), Config: input("config"),
		Packages: strings.FieldsFunc(input("package"), func(r rune) bool { return r == ',' || r == '\n' }),
		Version:  input("version"), Base: input("base"), Plan: input("plan"),
		Settings: map[string]string{},
	}
	for _, name := range config.Settings() {
		if value := input(name); value != "" && name != "base" {
			in.Settings[name] = value
		}
	}
	var err error
	if in.Mode, err = oneOf("mode", input("mode"), modes); err != nil {
		return in, err
	}
	if in.FailOn, err = oneOf("fail-on", input("fail-on"), command.ProgramGates()); err != nil {
		return in, err
	}
	if in.DryRun, err = textfile.Literal("the input dry-run", cmp.Or(input("dry-run"), "false")).Bool(); err != nil {
		return in, err
	}
	allowCode, err := textfile.Literal("the input allow-code", cmp.Or(input("allow-code"), "true")).Bool()
	if err != nil {
		return in, err
	}
	in.RefuseCode = !allowCode
	event := getenv("GITHUB_EVENT_NAME")
	if in.Mode == "" && (event == "pull_request" || event == "pull_request_target") {
		in.Mode = Review
	}
	in.Mode = cmp.Or(in.Mode, Run)
	return in, in.checkCombination()
}

func (in Inputs) checkCombination() error {
	switch {
	case in.DryRun && in.Mode == Local:
		return fault.Input("mode local changes the working tree, so it has no dry run").Hint("use mode run with dry-run")
	case in.RefuseCode && in.Mode != Run:
		return fault.Input("the input allow-code is for mode run, and would hold nothing back in mode %s", in.Mode).Hint("remove it")
	case in.AppID == "" && in.AppKey != "":
		return fault.Input("the input app-key is set, but app-id is empty").Hint("set both, or neither")
	case in.AppID != "" && in.AppKey == "":
		return fault.Input("the input app-id is set, but app-key is empty").
			Hint("check the secret's name; a run for a fork's pull request gets no secrets")
	}
	return nil
}

func oneOf(name, value string, allowed []string) (string, error) {
	word := strings.ToLower(value)
	if word != "" && !slices.Contains(allowed, word) {
		return "", fault.Input("the input %s cannot be %q", name, value).Hint("use one of %s", strings.Join(allowed, ", "))
	}
	return word, nil
}
