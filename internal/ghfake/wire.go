package ghfake

import (
	"fmt"
	"maps"
	"net/url"
	"strings"
	"time"
)

// object is a JSON object in GitHub's wire format. Replies have every field that GitHub's
// description requires; counts and links that nothing reads hold plain stand-ins.
type object map[string]any

func (o object) set(fields object) object {
	maps.Copy(o, fields)
	return o
}

// fill gives one value to several keys, which are separated by spaces.
func (o object) fill(value any, keys string) object {
	for key := range strings.FieldsSeq(keys) {
		o[key] = value
	}
	return o
}

// links adds NAME_url below base for each of the names.
func (o object) links(base, names string) object {
	for name := range strings.FieldsSeq(names) {
		o[name+"_url"] = base + "/" + name
	}
	return o
}

func node(prefix string, id int64) object {
	return object{"id": id, "node_id": fmt.Sprintf("%s_%d", prefix, id)}
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func timeIf(set bool, t time.Time) any {
	if !set {
		return nil
	}
	return t
}

func (s *Server) wireUser(login string) object {
	u, kind := s.user(login), "User"
	if u.isBot() {
		kind = "Bot"
	}
	self := s.APIURL + "/users/" + url.PathEscape(u.login)
	return node("U", u.id).set(object{
		"login": u.login, "type": kind, "site_admin": false, "gravatar_id": "",
		"url": self, "html_url": s.URL + "/" + url.PathEscape(u.login),
	}).links(self, "avatar events followers following gists organizations received_events repos starred subscriptions")
}

func (r *Repo) lockedWire() object {
	defer r.lock()()
	return r.wire()
}

func (r *Repo) wire() object {
	owner, name, _ := strings.Cut(r.FullName(), "/")
	return node("R", r.id).set(object{
		"name": name, "full_name": r.FullName(), "owner": r.server.wireUser(owner), "url": r.apiURL(),
		"private": r.settings.Private, "archived": r.settings.Archived, "fork": r.parent != nil,
		"default_branch": r.settings.defaultBranch(), "topics": append([]string{}, r.settings.Topics...),
		"has_issues": !r.settings.NoIssues,
	}).
		fill(r.URL(), "html_url svn_url").
		fill(r.CloneURL(), "clone_url git_url ssh_url").
		fill(r.server.Now(), "created_at updated_at pushed_at").
		fill(nil, "description homepage language license mirror_url").
		fill(false, "disabled has_discussions has_downloads has_pages has_projects has_wiki").
		fill(0, "forks forks_count network_count open_issues open_issues_count size stargazers_count subscribers_count watchers watchers_count").
		links(r.apiURL(), `archive assignees blobs branches collaborators comments commits compare contents contributors
			deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels
			languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags teams trees`)
}

func (r *Repo) wireLabel(name string) object {
	return node("LA", r.id).set(object{
		"name": name, "url": r.apiURL() + "/labels/" + url.PathEscape(name), "color": "ededed", "description": "", "default": false,
	}).fill(nil, "archived_at archived_by")
}

func (r *Repo) issueAPIURL(it *item) string {
	return fmt.Sprintf("%s/issues/%d", r.apiURL(), it.issue.Number)
}

// wireItem is what issues and pull requests share.
func (r *Repo) wireItem(it *item) object {
	return node("I", it.id).set(object{
		"number": it.issue.Number, "html_url": r.itemURL(it), "title": it.issue.Title, "body": orNull(it.issue.Body), "state": it.state(),
		"user": r.server.wireUser(it.issue.Author), "labels": mapSlice(it.issue.Labels, r.wireLabel), "assignees": mapSlice(it.issue.Assignees, r.server.wireUser),
		"created_at": it.created, "updated_at": it.created, "closed_at": timeIf(!it.issue.Open, it.closed),
		"locked": false, "author_association": "NONE",
	}).fill(nil, "assignee milestone")
}

func (r *Repo) wireIssue(it *item) object {
	issue := r.wireItem(it).set(object{"url": r.issueAPIURL(it), "repository_url": r.apiURL(), "comments": len(it.issue.Comments)}).
		links(r.issueAPIURL(it), "comments events labels")
	if it.pull != nil {
		issue["pull_request"] = object{}.fill(r.itemURL(it), "url html_url diff_url patch_url")
	}
	return issue
}

func (r *Repo) wireComment(it *item, c Comment) object {
	return node("IC", c.ID).set(object{
		"body": c.Body, "user": r.server.wireUser(c.Author), "created_at": c.Created, "updated_at": c.Created,
		"url": fmt.Sprintf("%s/issues/comments/%d", r.apiURL(), c.ID), "issue_url": r.issueAPIURL(it),
		"html_url": fmt.Sprintf("%s#issuecomment-%d", r.itemURL(it), c.ID),
	})
}

func (r *Repo) wireBranch(branch, sha string) object {
	return object{"label": r.owner() + ":" + branch, "ref": branch, "sha": sha, "repo": r.wire(), "user": r.server.wireUser(r.owner())}
}

// wirePullSummary is a pull request in a list, which lacks "merged" and "mergeable".
func (r *Repo) wirePullSummary(it *item) object {
	p, self := it.pull, fmt.Sprintf("%s/pulls/%d", r.apiURL(), it.issue.Number)
	wire := r.wireItem(it).set(object{
		"node_id": fmt.Sprint(r.pullNodePrefix(), it.issue.Number), "url": self, "issue_url": r.issueAPIURL(it),
		"head": p.state.HeadRepo.wireBranch(p.state.Head, p.state.HeadSHA), "base": r.wireBranch(p.state.Base, p.baseSHA),
		"draft": p.state.Draft, "merged_at": timeIf(p.state.Merged, it.closed), "requested_reviewers": mapSlice(p.state.Reviewers, r.server.wireUser),
		"_links": object{}.fill(object{"href": self}, "comments commits statuses html issue review_comments review_comment self"),
	}).fill(nil, "merge_commit_sha auto_merge").links(self, "comments commits diff patch review_comment review_comments statuses")
	if p.state.AutoMerge != "" {
		wire["auto_merge"] = object{"enabled_by": r.server.wireUser(p.state.AutoMergeBy), "merge_method": p.state.AutoMerge, "commit_title": it.issue.Title, "commit_message": ""}
	}
	return wire
}

func (r *Repo) wirePull(it *item) object {
	wire := r.wirePullSummary(it).set(object{
		"merged": it.pull.state.Merged, "mergeable_state": "unknown", "maintainer_can_modify": false, "comments": len(it.issue.Comments),
	}).fill(nil, "mergeable merged_by").fill(0, "additions changed_files commits deletions review_comments")
	trial := it.pull.testMerge
	if it.issue.Open && trial != nil {
		wire.set(object{"mergeable": true, "mergeable_state": "clean"})
		if *trial == "" {
			wire.set(object{"mergeable": false, "mergeable_state": "dirty"})
		} else if r.isBehind(it.pull) {
			wire["mergeable_state"] = "behind"
		}
	}
	return wire
}
