package cli

import (
	"cmp"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/cli/action"
)

// readEvent adds what the workflow's event asks for, and reports whether it asks for anything.
func (a *app) readEvent(request *bot.Request) (bool, error) {
	event, err := action.ReadEvent(a.getenv)
	if err != nil {
		return false, err
	}
	request.To = cmp.Or(request.To, event.Version)
	if len(request.Packages) == 0 && event.Package != "" {
		request.Packages = []string{event.Package}
	}
	if event.Name != "issue_comment" {
		return true, nil
	}
	words, isCommand := bot.CommandWords(event.Comment.Body)
	if !isCommand || event.PullRequest == 0 {
		a.log.Infof("the comment is no new command on a pull request, so there is nothing to do")
		return false, nil
	}
	request.Command = &bot.Command{Number: event.PullRequest, CommentID: event.Comment.ID, Author: event.Comment.Author, Words: words}
	return true, nil
}
