package review

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/pullreq/sticky"
	"github.com/sdkregen/sdkregen/summarize"
)

// commentLimit is in bytes. GitHub allows as many characters, so this is on the safe side.
const commentLimit = 65_536

// updateComment makes our one comment show the result.
func (req Request) updateComment(ctx context.Context, result *Result) error {
	client, repo := req.Repo.Forge.Client, req.Repo.Forge.Repo
	viewer, err := client.Viewer(ctx)
	if err != nil {
		return err
	}
	comment := sticky.Comment{
		Client: client, Repo: repo, Number: req.Number, Tag: req.marker(),
		IsOurs: func(author ghclient.User) bool { return strings.EqualFold(author.Login, viewer.Login) },
	}
	ours, err := comment.Find(ctx)
	if err != nil || len(ours) == 0 && result.isEmpty() {
		return err
	}
	// Reviews of two pushes can finish in either order.
	pull, err := client.PullRequest(ctx, repo, req.Number)
	if err != nil {
		return err
	}
	if pull.Head.SHA != result.Head {
		req.Bot.Log.Infof("pull request %d has a newer commit by now, so the comment is left to its review", req.Number)
		return nil
	}

	fullReport := fmt.Sprintf("`sdkregen review --pull-request %d --dry-run` prints all of it.", req.Number)
	if req.Repo.RunURL != "" {
		fullReport = fmt.Sprintf("The %s has more.", summarize.MarkdownLink("workflow run's summary", req.Repo.RunURL))
	}
	written, err := comment.Write(ctx, ours, result.Markdown(commentLimit-len(comment.Tag+"\n"), fullReport))
	switch {
	case err != nil:
		return err
	case len(ours) == 0:
		req.Bot.Log.Infof("commented: %s", written.URL)
	case written.Body == ours[0].Body:
		req.Bot.Log.Infof("the comment is up to date: %s", written.URL)
	default:
		req.Bot.Log.Infof("updated the comment: %s", written.URL)
	}
	return nil
}

// marker opens our comment. It differs by what is reviewed, so that two workflows keep a comment each.
func (req Request) marker() string {
	scope := sha256.Sum256([]byte(strings.Join(append([]string{req.Scope.Dir, req.SDK}, req.Scope.Packages...), "\x00")))
	return fmt.Sprintf("<!-- sdkregen-review %x -->", scope[:6])
}
