package review

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/pullreq/sticky"
)

// commentLimit is in bytes. GitHub allows as many characters, so this is on the safe side.
const commentLimit = 65_536

// updateComment makes our one comment show the result, and returns its address.
func updateComment(ctx context.Context, req Request, result *Result) (string, error) {
	viewer, err := req.GitHub.Viewer(ctx)
	if err != nil {
		return "", err
	}
	comment := sticky.Comment{
		Client: req.GitHub, Repo: req.Repo, Number: req.Number, Tag: req.marker(),
		IsOurs: func(author ghclient.User) bool { return strings.EqualFold(author.Login, viewer.Login) },
	}
	ours, err := comment.Find(ctx)
	if err != nil || len(ours) == 0 && result.isEmpty() {
		return "", err
	}
	// Reviews of two pushes can finish in either order.
	pull, err := req.GitHub.PullRequest(ctx, req.Repo, req.Number)
	if err != nil {
		return "", err
	}
	if pull.Head.SHA != result.Head {
		req.Log.Infof("pull request %d has a newer commit by now, so the comment is left to its review", req.Number)
		return "", nil
	}

	fullReport := cmp.Or(req.FullReport, fmt.Sprintf("`sdkregen review --pull-request %d --dry-run` prints all of it.", req.Number))
	written, err := comment.Write(ctx, ours, result.Markdown(commentLimit-len(comment.Tag+"\n"), fullReport))
	switch {
	case err != nil:
		return "", err
	case len(ours) == 0:
		req.Log.Infof("commented: %s", written.URL)
	case written.Body == ours[0].Body:
		req.Log.Infof("the comment is up to date: %s", written.URL)
	default:
		req.Log.Infof("updated the comment: %s", written.URL)
	}
	return written.URL, nil
}

// marker opens our comment. It differs by what is reviewed, so that two workflows keep a comment each.
func (req Request) marker() string {
	scope := sha256.Sum256([]byte(strings.Join(append([]string{req.Dir, req.SDK}, req.Packages...), "\x00")))
	return fmt.Sprintf("<!-- sdkregen-review %x -->", scope[:6])
}
