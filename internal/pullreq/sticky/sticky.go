// Package sticky keeps one comment on a pull request or an issue up to date.
package sticky

import (
	"context"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
)

// Comment is the place of one comment, which may not be written yet.
type Comment struct {
	Client *ghclient.Client
	Repo   ghclient.Repo
	Number int
	// Tag is the hidden line that opens the comment. Anyone can copy it, so IsOurs must agree.
	Tag    string
	IsOurs func(author ghclient.User) bool
}

// Find returns the comments that are there, oldest first.
func (c Comment) Find(ctx context.Context) ([]ghclient.Comment, error) {
	comments, err := c.Client.Comments(ctx, c.Repo, c.Number)
	return slices.DeleteFunc(comments, func(comment ghclient.Comment) bool {
		return !c.IsOurs(comment.Author) || !strings.HasPrefix(comment.Body, c.Tag)
	}), err
}

// Write leaves one comment with the text, and returns it. found is what Find returned.
func (c Comment) Write(ctx context.Context, found []ghclient.Comment, text string) (ghclient.Comment, error) {
	body := c.Tag + "\n" + strings.TrimSpace(text)
	if len(found) == 0 {
		made, err := c.Client.CreateComment(ctx, c.Repo, c.Number, body)
		if err != nil {
			return made, err
		}
		// Another run may have done the same just now. Each keeps the oldest, so they agree.
		if found, err = c.Find(ctx); err != nil || len(found) == 0 {
			return made, err
		}
	}
	for _, duplicate := range found[1:] {
		if err := c.Client.DeleteComment(ctx, c.Repo, duplicate.ID); err != nil {
			return found[0], err
		}
	}
	if strings.TrimSpace(found[0].Body) == body {
		return found[0], nil
	}
	return c.Client.EditComment(ctx, c.Repo, found[0].ID, body)
}
