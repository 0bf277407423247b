package ghfake

import "errors"

// enableAutoMerge returns GitHub's reason for refusing, or "".
func (r *Repo) enableAutoMerge(p *pull, login, method string) string {
	switch {
	case r.settings.NoAutoMerge:
		return "Pull request Auto merge is not allowed for this repository"
	case !r.settings.allowsMethod(method):
		names := map[string]string{"merge": "merge commits are", "squash": "squash merging is", "rebase": "rebase merging is"}
		return "Merge method " + names[method] + " not allowed on this repository"
	case p.state.Draft:
		return "Pull request Pull request is a draft"
	case r.settings.UnstableStatus:
		return "Pull request Pull request is in unstable status"
	case r.settings.NoRequiredChecks:
		return "Pull request Pull request is in clean status"
	}
	p.state.AutoMerge, p.state.AutoMergeBy = method, login
	return ""
}

func (r *Repo) isBehind(p *pull) bool {
	return r.settings.StrictBase && !r.isAncestor(p.baseTip, p.state.HeadSHA)
}

// EnableAutoMerge switches auto-merge on, with "merge", "squash" or "rebase".
func (p Person) EnableAutoMerge(number int, method string) error {
	return p.onPull(number, func(pull *pull) error {
		if reason := p.repo.enableAutoMerge(pull, p.login, method); reason != "" {
			return errors.New(reason)
		}
		return nil
	})
}

// DisableAutoMerge switches auto-merge off.
func (p Person) DisableAutoMerge(number int) {
	p.repo.server.report(p.onPull(number, func(pull *pull) error {
		pull.state.AutoMerge = ""
		return nil
	}))
}

// SetQueued adds a pull request to the merge queue, which bars pushes to its branch, or takes it out.
func (p Person) SetQueued(number int, queued bool) {
	p.repo.server.report(p.onPull(number, func(pull *pull) error {
		pull.state.Queued = queued
		return nil
	}))
}

func (p Person) onPull(number int, act func(*pull) error) error {
	return p.on(number, func(it *item) error {
		if it.pull == nil || !it.issue.Open {
			return errors.New("it is not an open pull request")
		}
		return act(it.pull)
	})
}

// PassChecks lets a pull request's required checks pass. It reports whether auto-merge then merged
// it, and whether that starts the base's push workflows, as it does unless GITHUB_TOKEN switched it on.
func (r *Repo) PassChecks(number int) (merged, startsWorkflows bool) {
	var method, login string
	r.server.report(r.As("").onPull(number, func(p *pull) error {
		if !r.isBehind(p) {
			method, login = p.state.AutoMerge, p.state.AutoMergeBy
		}
		return nil
	}))
	merged = method != "" && r.As(login).merge(number, method != "merge") == nil
	return merged, merged && login != ActionsLogin
}
