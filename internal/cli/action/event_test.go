package action_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/cli/action"
	"github.com/sdkregen/sdkregen/internal/testenv"
)

type env map[string]string

func (e env) get(name string) string { return e[name] }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readEvent(t *testing.T, name string, payload any) (action.Event, error) {
	data, err := json.Marshal(payload)
	check(t, err)
	path := filepath.Join(t.TempDir(), "event.json")
	check(t, os.WriteFile(path, data, 0o644))
	return action.ReadEvent(env{"GITHUB_EVENT_NAME": name, "GITHUB_EVENT_PATH": path}.get)
}

type object = map[string]any

// examples returns GitHub's own example payloads by event.
func examples(t *testing.T) map[string][]object {
	data, err := os.ReadFile(testenv.Tool(t, "github/webhooks/index.json"))
	check(t, err)
	var events []struct {
		Name     string
		Examples []object
	}
	check(t, json.Unmarshal(data, &events))
	byName := map[string][]object{}
	for _, event := range events {
		byName[event.Name] = event.Examples
	}
	byName["pull_request_target"] = byName["pull_request"]
	return byName
}

func TestGitHubsExamplePayloads(t *testing.T) {
	pulls, comments := 0, 0
	for name, payloads := range examples(t) {
		for i, payload := range payloads {
			want := action.Event{Name: name}
			if name == "pull_request" || name == "pull_request_target" {
				want.PullRequest = int(payload["pull_request"].(object)["number"].(float64))
				pulls++
			} else if name == "issue_comment" && payload["action"] == "created" {
				want.Comment = action.Comment{ID: 492700400, Author: "Codertocat", Body: payload["comment"].(object)["body"].(string)}
				comments++
			}
			if got, err := readEvent(t, name, payload); err != nil || got != want {
				t.Errorf("%s %d: got %+v, %v; want %+v", name, i, got, err, want)
			}
		}
	}
	if pulls == 0 || comments == 0 {
		t.Errorf("the examples have %d pull requests and %d comments", pulls, comments)
	}
}

// The examples have no comment on a pull request, and none by a bot.
func TestCommentOnAPullRequest(t *testing.T) {
	payload := examples(t)["issue_comment"][0]
	payload["issue"].(object)["pull_request"] = object{"url": "https://example.com", "merged_at": nil}
	if got, err := readEvent(t, "issue_comment", payload); err != nil || got.PullRequest != 1 || got.Comment.Author != "Codertocat" {
		t.Errorf("got %+v, %v", got, err)
	}
	payload["comment"].(object)["user"].(object)["type"] = "Bot"
	if got, err := readEvent(t, "issue_comment", payload); err != nil || got.Comment != (action.Comment{}) {
		t.Errorf("a bot's comment gave %+v, %v", got, err)
	}
}

func TestRepositoryDispatch(t *testing.T) {
	got, err := readEvent(t, "repository_dispatch", object{"client_payload": object{"package": "tls", "version": " v5.1.0\n", "more": []int{1}}})
	if err != nil || got.Package != "tls" || got.Version != "v5.1.0" {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := readEvent(t, "repository_dispatch", object{"client_payload": nil}); err != nil {
		t.Error(err)
	}
	if _, err := readEvent(t, "repository_dispatch", object{"client_payload": object{"version": 1.10}}); err == nil || !strings.Contains(err.Error(), "put it in quotes") {
		t.Errorf("a number as the version gave %v", err)
	}
}
