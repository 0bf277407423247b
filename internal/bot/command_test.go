package bot

import (
	"fmt"
	"testing"
)

func TestCommandsAsPeopleTypeThem(t *testing.T) {
	for comment, want := range map[string]string{
		"/sdkregen rebase":                            "&{0   false} ",
		"  /SDKregen  Recreate\r\nPlease.":            "&{0   true} ",
		"/sdkregen ignore this version.":              "&{0  ignored-version false} ",
		"/sdkregen ignore this major version":         "&{0  ignored-major false} ",
		"/sdkregen use `v1.2.3-RC.1`":                 "&{0   false} v1.2.3-RC.1",
		"/sdkregen":                                   "<nil> ",
		"/sdkregen use":                               "unknown",
		"/sdkregen rebase and then merge":             "unknown",
		"> /sdkregen recreate":                        "no command",
		"Try this:\n/sdkregen recreate":               "no command",
		"/sdkregenerate":                              "no command",
		"<!-- sdkregen:comment x -->\n" + commandHelp: "no command",
	} {
		got := "no command"
		if words, isCommand := CommandWords(comment); isCommand {
			got = "unknown"
			if wanted, version, known := parseCommand(words); known {
				got = fmt.Sprintf("%v %s", wanted, version)
			}
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", comment, got, want)
		}
	}
}
