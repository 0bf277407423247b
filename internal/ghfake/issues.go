package ghfake

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Issue is a copy of an issue, or of the part that a pull request has in common with one.
type Issue struct {
	Number    int
	URL       string
	Title     string
	Body      string
	Author    string
	Open      bool
	Labels    []string
	Assignees []string
	Comments  []Comment
}

// item is an issue or a pull request.
type item struct {
	issue           Issue
	id              int64
	created, closed time.Time
	// pull is nil for an issue.
	pull *pull
}

// Issues returns the issues, open or not, without the pull requests. The oldest is first.
func (r *Repo) Issues() []Issue {
	defer r.lock()()
	return mapSlice(filter(r.items, func(it *item) bool { return it.pull == nil }), r.copyIssue)
}

func (r *Repo) copyIssue(it *item) Issue {
	issue := it.issue
	issue.URL, issue.Labels, issue.Assignees = r.itemURL(it), slices.Clone(it.issue.Labels), slices.Clone(it.issue.Assignees)
	issue.Comments = slices.Clone(it.issue.Comments)
	return issue
}

func (r *Repo) itemURL(it *item) string {
	if it.pull != nil {
		return fmt.Sprintf("%s/pull/%d", r.URL(), it.issue.Number)
	}
	return fmt.Sprintf("%s/issues/%d", r.URL(), it.issue.Number)
}

func (r *Repo) item(number int64) (*item, error) {
	if number < 1 || number > int64(len(r.items)) {
		return nil, errNotFound
	}
	return r.items[number-1], nil
}

func checkText(title, body string) error {
	if strings.TrimSpace(title) == "" {
		return invalidField("Issue", "title", "missing_field")
	}
	return cmp.Or(checkLength("Issue", "title", title, maxTitle), checkLength("Issue", "body", body, maxBody))
}

func (r *Repo) addItem(author, title, body string, p *pull) (*item, error) {
	if err := checkText(title, body); err != nil {
		return nil, err
	}
	it := &item{
		issue: Issue{Number: len(r.items) + 1, Title: title, Body: body, Author: author, Open: true},
		id:    r.server.newID(), created: r.server.Now(), pull: p,
	}
	r.items = append(r.items, it)
	return it, nil
}

// change is an edit. Nil fields stay as they are.
type change struct {
	Title, Body, State *string
}

func (r *Repo) edit(it *item, to change) error {
	title, body := *cmp.Or(to.Title, &it.issue.Title), *cmp.Or(to.Body, &it.issue.Body)
	if err := checkText(title, body); err != nil {
		return err
	}
	switch state := *cmp.Or(to.State, new(it.state())); state {
	case it.state():
	case "closed":
		r.close(it)
	case "open":
		if err := r.reopen(it); err != nil {
			return err
		}
	default:
		return invalidField("Issue", "state", "invalid")
	}
	it.issue.Title, it.issue.Body = title, body
	return nil
}

func (r *Repo) close(it *item) {
	it.issue.Open, it.closed = false, r.server.Now()
	if it.pull != nil {
		it.pull.state.AutoMerge, it.pull.state.Queued = "", false
	}
}

func (it *item) state() string {
	if it.issue.Open {
		return "open"
	}
	return "closed"
}

func (c *call) wantsState(it *item) bool {
	state := cmp.Or(c.query("state"), "open")
	return state == "all" || state == it.state()
}

// requireFor narrows the routes that issues and pull requests share to the permission for this one.
func (c *call) requireFor(it *item) error {
	if c.req.Method == http.MethodGet {
		return nil
	}
	needed := issues
	if it.pull != nil {
		needed = pullRequests
	}
	return c.require(CanWrite, needed)
}

func onIssue(handler func(*call, *item) error) func(*call) error {
	return func(c *call) error {
		it, err := c.repo.item(c.number("issue_number"))
		if err != nil {
			return err
		}
		if err := c.requireFor(it); err != nil {
			return err
		}
		return handler(c, it)
	}
}

func listIssues(c *call) error {
	found := filter(c.repo.items, func(it *item) bool {
		return c.wantsState(it) && strings.EqualFold(cmp.Or(c.query("creator"), it.issue.Author), it.issue.Author)
	})
	return c.json(http.StatusOK, page(c, newestFirst(found), c.repo.wireIssue))
}

func createIssue(c *call) error {
	if c.repo.settings.NoIssues {
		return refuse(http.StatusGone, "Issues has been disabled in this repository.")
	}
	var in struct{ Title, Body string }
	if err := c.decode(&in); err != nil {
		return err
	}
	it, err := c.repo.addItem(c.grant.user.login, in.Title, in.Body, nil)
	if err != nil {
		return err
	}
	return c.json(http.StatusCreated, c.repo.wireIssue(it))
}

func (c *call) applyChange(it *item) error {
	var in change
	if err := c.decode(&in); err != nil {
		return err
	}
	return c.repo.edit(it, in)
}

func editIssue(c *call, it *item) error {
	if err := c.applyChange(it); err != nil {
		return err
	}
	return c.json(http.StatusOK, c.repo.wireIssue(it))
}
