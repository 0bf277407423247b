package ghfake

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

// Comment is a copy of a comment.
type Comment struct {
	ID        int64
	Author    string
	Body      string
	Created   time.Time
	Reactions []Reaction
}

// Reaction is a user's reaction, such as "+1" or "eyes".
type Reaction struct {
	Author, Content string
}

func checkComment(body string) error {
	if strings.TrimSpace(body) == "" {
		return invalid("IssueComment", "Body cannot be blank")
	}
	return checkLength("IssueComment", "Body", body, maxBody)
}

func (r *Repo) addComment(it *item, author, body string) (Comment, error) {
	if err := checkComment(body); err != nil {
		return Comment{}, err
	}
	comment := Comment{ID: r.server.newID(), Author: author, Body: body, Created: r.server.Now()}
	it.issue.Comments = append(it.issue.Comments, comment)
	return comment, nil
}

func onComment(handler func(*call, *item, *Comment) error) func(*call) error {
	return func(c *call) error {
		for _, it := range c.repo.items {
			if i := slices.IndexFunc(it.issue.Comments, func(comment Comment) bool { return comment.ID == c.number("comment_id") }); i >= 0 {
				if err := c.requireFor(it); err != nil {
					return err
				}
				return handler(c, it, &it.issue.Comments[i])
			}
		}
		return errNotFound
	}
}

func listComments(c *call, it *item) error {
	return c.json(http.StatusOK, page(c, it.issue.Comments, func(comment Comment) object { return c.repo.wireComment(it, comment) }))
}

func createComment(c *call, it *item) error {
	var in struct{ Body string }
	if err := c.decode(&in); err != nil {
		return err
	}
	comment, err := c.repo.addComment(it, c.grant.user.login, in.Body)
	if err != nil {
		return err
	}
	return c.json(http.StatusCreated, c.repo.wireComment(it, comment))
}

func editComment(c *call, it *item, comment *Comment) error {
	var in struct{ Body string }
	if err := c.decode(&in); err != nil {
		return err
	}
	if err := checkComment(in.Body); err != nil {
		return err
	}
	comment.Body = in.Body
	return c.json(http.StatusOK, c.repo.wireComment(it, *comment))
}

func deleteComment(c *call, it *item, comment *Comment) error {
	id := comment.ID
	it.issue.Comments = filter(it.issue.Comments, func(other Comment) bool { return other.ID != id })
	c.status = http.StatusNoContent
	return nil
}

func createReaction(c *call, _ *item, comment *Comment) error {
	var in struct{ Content string }
	if err := c.decode(&in); err != nil {
		return err
	}
	if !slices.Contains(strings.Fields("+1 -1 laugh confused heart hooray rocket eyes"), in.Content) {
		return invalidField("Reaction", "content", "invalid")
	}
	reaction, status := Reaction{c.grant.user.login, in.Content}, http.StatusOK
	if !slices.Contains(comment.Reactions, reaction) {
		comment.Reactions, status = append(comment.Reactions, reaction), http.StatusCreated
	}
	return c.json(status, node("REA", c.server.newID()).set(object{"user": c.server.wireUser(reaction.Author), "content": in.Content, "created_at": c.server.Now()}))
}
