// Package action is the GitHub Actions runner as sdkregen sees it: inputs, the event, outputs,
// the log and the step summary.
package action

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Event is what started the workflow. Outside a workflow it is the zero value.
type Event struct {
	Name string
	// PullRequest is the one that the event is about, or 0.
	PullRequest int
	// Comment is set for a new comment by a person.
	Comment Comment
	// Package and Version are from the client_payload of a repository_dispatch.
	Package, Version string
}

// Comment is the comment of an issue_comment event.
type Comment struct {
	ID           int64
	Author, Body string
}

// ReadEvent reads the event that the runner's variables point to.
func ReadEvent(getenv func(string) string) (Event, error) {
	event := Event{Name: getenv("GITHUB_EVENT_NAME")}
	switch event.Name {
	case "issue_comment", "repository_dispatch", "pull_request", "pull_request_target":
	default:
		return event, nil
	}
	var payload struct {
		Action string
		Number int
		Issue  struct {
			Number      int
			PullRequest *struct{} `json:"pull_request"`
		}
		Comment struct {
			ID   int64
			Body string
			User struct{ Login, Type string }
		}
		// The sender chooses this one's shape.
		ClientPayload map[string]any `json:"client_payload"`
	}
	data, err := os.ReadFile(getenv("GITHUB_EVENT_PATH"))
	if err == nil {
		err = json.Unmarshal(data, &payload)
	}
	if err != nil {
		return event, fault.Input("cannot read the %s event: %w", event.Name, err).Hint("GITHUB_EVENT_PATH must name the event's JSON file")
	}
	event.PullRequest = payload.Number
	if payload.Issue.PullRequest != nil {
		event.PullRequest = payload.Issue.Number
	}
	if comment := payload.Comment; payload.Action == "created" && comment.User.Type != "Bot" {
		event.Comment = Comment{ID: comment.ID, Author: comment.User.Login, Body: comment.Body}
	}
	for name, field := range map[string]*string{"package": &event.Package, "version": &event.Version} {
		text, isText := payload.ClientPayload[name].(string)
		if !isText && payload.ClientPayload[name] != nil {
			return event, fault.Input("client_payload.%s is not a string", name).Hint("put it in quotes")
		}
		*field = strings.TrimSpace(text)
	}
	return event, nil
}
