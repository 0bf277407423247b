package ghfake

import (
	"fmt"
	"net/http"
	"slices"
)

// Person acts on a repository as someone at a browser would. Their role is not checked, and
// nothing that they do is in the request log.
type Person struct {
	repo  *Repo
	login string
}

// As returns a person to act as. It gives them no role.
func (r *Repo) As(login string) Person { return Person{r, login} }

// OpenPullRequest opens a pull request and returns its number.
func (p Person) OpenPullRequest(in NewPullRequest) int {
	defer p.repo.lock()()
	return p.number(p.repo.openPull(p.login, in))
}

// OpenIssue opens an issue and returns its number.
func (p Person) OpenIssue(title, body string) int {
	defer p.repo.lock()()
	return p.number(p.repo.addItem(p.login, title, body, nil))
}

func (p Person) number(it *item, err error) int {
	if err != nil {
		p.repo.server.report(err)
		return 0
	}
	return it.issue.Number
}

func (p Person) on(number int, act func(*item) error) error {
	defer p.repo.lock()()
	it, err := p.repo.item(int64(number))
	if err == nil {
		err = act(it)
	}
	if err != nil {
		return fmt.Errorf("%s#%d: %w", p.repo.FullName(), number, err)
	}
	return nil
}

func (p Person) edit(number int, to change) error {
	return p.on(number, func(it *item) error { return p.repo.edit(it, to) })
}

// Close closes a pull request or an issue. The branch stays.
func (p Person) Close(number int) { p.repo.server.report(p.edit(number, change{State: new("closed")})) }

// Reopen reopens a pull request or an issue. GitHub refuses after the branch was deleted or force-pushed.
func (p Person) Reopen(number int) error { return p.edit(number, change{State: new("open")}) }

// EditTitle replaces the title of a pull request or an issue.
func (p Person) EditTitle(number int, title string) {
	p.repo.server.report(p.edit(number, change{Title: &title}))
}

// EditBody replaces the body of a pull request or an issue.
func (p Person) EditBody(number int, body string) {
	p.repo.server.report(p.edit(number, change{Body: &body}))
}

// Label adds labels.
func (p Person) Label(number int, labels ...string) {
	p.repo.server.report(p.on(number, func(it *item) error {
		it.issue.Labels = addNames(it.issue.Labels, labels...)
		return nil
	}))
}

// Unlabel removes a label.
func (p Person) Unlabel(number int, label string) {
	p.repo.server.report(p.on(number, func(it *item) error {
		it.issue.Labels = slices.DeleteFunc(it.issue.Labels, sameName(label))
		return nil
	}))
}

// Comment comments, and returns the comment's id.
func (p Person) Comment(number int, body string) int64 {
	var comment Comment
	p.repo.server.report(p.on(number, func(it *item) (err error) {
		comment, err = p.repo.addComment(it, p.login, body)
		return err
	}))
	return comment.ID
}

// Merge merges a pull request with a merge commit, unless it is closed, a draft or in conflict.
// The branch stays.
func (p Person) Merge(number int) error { return p.merge(number, false) }

// Squash is like [Person.Merge], with one new commit that has only the base as its parent.
func (p Person) Squash(number int) error { return p.merge(number, true) }

func (p Person) merge(number int, squash bool) error {
	r, notMergeable := p.repo, refuse(http.StatusMethodNotAllowed, "Pull Request is not mergeable")
	return p.on(number, func(it *item) error {
		if it.pull == nil || !it.issue.Open || it.pull.state.Draft {
			return notMergeable
		}
		tree, err := r.mergedTree(it.pull)
		if err != nil {
			return err
		}
		if tree == "" {
			return notMergeable
		}
		author, message := p.login, fmt.Sprintf("Merge pull request #%d from %s/%s\n", number, it.pull.state.HeadRepo.owner(), it.pull.state.Head)
		parents := []string{it.pull.baseTip, it.pull.state.HeadSHA}
		if squash {
			author, message, parents = it.issue.Author, fmt.Sprintf("%s (#%d)\n", it.issue.Title, number), parents[:1]
		}
		commit, err := r.commitTree(author, message, tree, parents...)
		if err != nil {
			return err
		}
		it.pull.state.Merged = true
		r.close(it)
		return r.updateRef(heads+it.pull.state.Base, commit)
	})
}
