package ghfake

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strings"
)

// PullRequest is a copy of a pull request.
type PullRequest struct {
	Issue
	PullState
}

// PullState is what a pull request has beyond an issue.
type PullState struct {
	// HeadRepo is the fork that holds the head, or the repository itself.
	HeadRepo *Repo
	// Head and Base are branches.
	Head, Base string
	// HeadSHA follows the branch while the pull request is open.
	HeadSHA string
	Draft   bool
	Merged  bool
	// AutoMerge is "merge", "squash" or "rebase", or "" when it is off.
	AutoMerge string
	// AutoMergeBy is who last switched it on.
	AutoMergeBy string
	// Queued is whether it is in the merge queue.
	Queued    bool
	Reviewers []string
	Teams     []string
}

type pull struct {
	state PullState
	// baseSHA is the base when the head last moved, which is what GitHub shows; baseTip is its tip.
	baseSHA, baseTip string
	// testMerge is nil until the merge of the current head and base has been tried. It is then the tree, or "" for a conflict.
	testMerge *string
}

// NewPullRequest is a pull request to open.
type NewPullRequest struct {
	Title, Body string
	// Head is a branch, or OWNER:BRANCH for a fork's.
	Head string
	// Base is the default branch when empty.
	Base  string
	Draft bool
}

// PullRequests returns the pull requests, open or not. The oldest is first.
func (r *Repo) PullRequests() []PullRequest {
	defer r.lock()()
	return mapSlice(r.pulls(), r.copyPull)
}

// PullRequest returns one pull request.
func (r *Repo) PullRequest(number int) PullRequest {
	defer r.lock()()
	it, err := r.pull(int64(number))
	if err != nil {
		r.server.report(fmt.Errorf("%s has no pull request %d", r.FullName(), number))
		return PullRequest{}
	}
	return r.copyPull(it)
}

func (r *Repo) copyPull(it *item) PullRequest {
	state := it.pull.state
	state.Reviewers, state.Teams = slices.Clone(state.Reviewers), slices.Clone(state.Teams)
	return PullRequest{r.copyIssue(it), state}
}

func (r *Repo) pulls() []*item {
	return filter(r.items, func(it *item) bool { return it.pull != nil })
}

func (r *Repo) pull(number int64) (*item, error) {
	if it, err := r.item(number); err == nil && it.pull != nil {
		return it, nil
	}
	return nil, errNotFound
}

func (r *Repo) openPull(author string, in NewPullRequest) (*item, error) {
	p := &pull{state: PullState{HeadRepo: r, Head: in.Head, Base: cmp.Or(in.Base, r.settings.defaultBranch()), Draft: in.Draft}}
	if owner, branch, ok := strings.Cut(in.Head, ":"); ok {
		p.state.Head = branch
		p.state.HeadRepo = find(r.server.allRepos(), func(other *Repo) bool {
			return (other == r || other.parent == r) && strings.EqualFold(other.owner(), owner)
		})
	}
	switch {
	case p.state.HeadRepo == nil || p.state.HeadRepo.tip(p.state.Head) == "":
		return nil, invalidField("PullRequest", "head", "invalid")
	case r.tip(p.state.Base) == "":
		return nil, invalidField("PullRequest", "base", "invalid")
	case r.hasOpenDuplicate(p):
		return nil, invalid("PullRequest", "A pull request already exists for %s:%s.", p.state.HeadRepo.owner(), p.state.Head)
	case r.isAncestor(p.state.HeadRepo.tip(p.state.Head), r.tip(p.state.Base)):
		return nil, invalid("PullRequest", "No commits between %s and %s", p.state.Base, p.state.Head)
	case in.Draft && r.settings.NoDrafts:
		return nil, refuse(http.StatusUnprocessableEntity, "Draft pull requests are not supported in this repository.")
	}
	it, err := r.addItem(author, in.Title, in.Body, p)
	if err != nil {
		return nil, err
	}
	return it, r.followHead(it)
}

func (r *Repo) hasOpenDuplicate(p *pull) bool {
	return slices.ContainsFunc(r.pulls(), func(it *item) bool {
		return it.issue.Open && it.pull.state.HeadRepo == p.state.HeadRepo && it.pull.state.Head == p.state.Head && it.pull.state.Base == p.state.Base
	})
}

// followHead moves a pull request, and its ref, to the tip of its branch.
func (r *Repo) followHead(it *item) (err error) {
	p, name := it.pull, fmt.Sprintf("refs/pull/%d/head", it.issue.Number)
	p.state.HeadSHA, p.baseSHA, p.baseTip, p.testMerge = p.state.HeadRepo.tip(p.state.Head), r.tip(p.state.Base), r.tip(p.state.Base), nil
	if p.state.HeadRepo == r {
		_, err = r.git("update-ref", name, p.state.HeadSHA)
	} else {
		_, err = r.git("fetch", "--quiet", "--no-tags", p.state.HeadRepo.dir, "+"+heads+p.state.Head+":"+name)
	}
	r.refs[name] = ref{p.state.HeadSHA, p.state.HeadSHA}
	return err
}

// syncPulls does to open pull requests what GitHub does after a push.
func (r *Repo) syncPulls() error {
	for _, it := range r.pulls() {
		p := it.pull
		head, base := p.state.HeadRepo.tip(p.state.Head), r.tip(p.state.Base)
		switch {
		case !it.issue.Open:
		case head == "" || base == "":
			r.close(it)
		case head != p.state.HeadSHA:
			if err := r.followHead(it); err != nil {
				return err
			}
			if r.isAncestor(head, base) {
				r.close(it)
			}
		case base != p.baseTip:
			p.baseTip, p.testMerge = base, nil
			p.state.Merged = r.isAncestor(head, base)
			if p.state.Merged {
				r.close(it)
			}
		}
	}
	return nil
}

func (r *Repo) reopen(it *item) error {
	if p := it.pull; p != nil {
		switch head := p.state.HeadRepo.tip(p.state.Head); {
		case p.state.Merged:
			return invalid("PullRequest", "state cannot be changed. The pull request has been merged.")
		case head == "":
			return invalid("PullRequest", "state cannot be changed. The %s branch has been deleted.", p.state.Head)
		case !p.state.HeadRepo.isAncestor(p.state.HeadSHA, head):
			return invalid("PullRequest", "state cannot be changed. The %s branch was force-pushed or recreated.", p.state.Head)
		case r.hasOpenDuplicate(p):
			return invalid("PullRequest", "state cannot be changed. There is already an open pull request from %s to %s.", p.state.Head, p.state.Base)
		}
		if err := r.followHead(it); err != nil {
			return err
		}
	}
	it.issue.Open = true
	return nil
}

// mergedTree returns the tree that merging gives, or "" for a conflict. It needs git 2.38.
func (r *Repo) mergedTree(p *pull) (string, error) {
	if p.testMerge == nil {
		tree, err := r.git("merge-tree", "--write-tree", "--allow-unrelated-histories", p.baseTip, p.state.HeadSHA)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
			tree = ""
		} else if err != nil {
			return "", err
		}
		p.testMerge = &tree
	}
	return *p.testMerge, nil
}
