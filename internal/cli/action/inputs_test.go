package action_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sdkregen/sdkregen/internal/cli/action"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

func TestInputs(t *testing.T) {
	for name, test := range map[string]struct {
		env  env
		want action.Inputs
	}{
		"empty is unset":         {env{"INPUT_MODE": "", "INPUT_VERSION": " \n", "INPUT_DRY_RUN": "", "INPUT_LABELS": ""}, action.Inputs{Mode: action.Run}},
		"hyphens or underscores": {env{"INPUT_DRY-RUN": "True", "INPUT_WORKING_DIRECTORY": "infra"}, action.Inputs{Mode: action.Run, DryRun: true, Directory: "infra"}},
		"any letter case":        {env{"INPUT_MODE": "Review", "INPUT_FAIL_ON": "WARNING", "INPUT_DRY_RUN": "yes"}, action.Inputs{Mode: action.Review, FailOn: "warning", DryRun: true}},
		"a list":                 {env{"INPUT_PACKAGE": "a,b\ninfra:c\n"}, action.Inputs{Mode: action.Run, Packages: []string{"a", "b", "infra:c"}}},
		"settings":               {env{"INPUT_SCHEMA_PATH": "s.json", "INPUT_BASE": "v4"}, action.Inputs{Mode: action.Run, Base: "v4", Settings: map[string]string{"schema-path": "s.json"}}},
		"a pull request":         {env{"GITHUB_EVENT_NAME": "pull_request_target"}, action.Inputs{Mode: action.Review}},
		"a mode over the event":  {env{"GITHUB_EVENT_NAME": "pull_request", "INPUT_MODE": "verify"}, action.Inputs{Mode: action.Verify}},
	} {
		got, err := action.ReadInputs(test.env.get)
		if diff := cmp.Diff(test.want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestBadInputs(t *testing.T) {
	for want, variables := range map[string]env{
		`mode cannot be "publsh"`:            {"INPUT_MODE": "publsh"},
		"use one of used, breaking, warning": {"INPUT_FAIL_ON": "true"},
		"dry-run: expected true or false":    {"INPUT_DRY_RUN": "maybe"},
		"has no dry run":                     {"INPUT_DRY_RUN": "true", "INPUT_MODE": "local"},
		"app-id is set, but app-key is":      {"INPUT_APP_ID": "1"},
		"app-key is set, but app-id is em":   {"INPUT_APP_KEY": "key"},
	} {
		variables["INPUT_TOKEN"] = "to be masked"
		in, err := action.ReadInputs(variables.get)
		if kind, _ := fault.KindOf(err); kind != fault.BadInput || !strings.Contains(err.Error(), want) || in.Token == "" {
			t.Errorf("got %v and the token %q, want %q", err, in.Token, want)
		}
	}
}
