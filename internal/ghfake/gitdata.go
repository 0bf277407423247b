package ghfake

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
)

var errEmpty = refuse(http.StatusConflict, "Git Repository is empty.")

// listCommits serves the first page only.
func listCommits(c *call) error {
	if len(c.repo.refs) == 0 {
		return errEmpty
	}
	start := c.repo.resolve(c.query("sha"))
	if start == "" {
		return errNotFound
	}
	count, _ := strconv.Atoi(c.query("per_page"))
	commits, err := c.repo.wireCommits(start, min(cmp.Or(count, 30), 100))
	if err != nil {
		return err
	}
	return c.json(http.StatusOK, mapSlice(commits, func(commit object) object {
		outer := object{"commit": commit, "comments_url": c.repo.apiURL() + "/comments"}.fill(nil, "author committer")
		for _, key := range []string{"sha", "node_id", "url", "html_url", "parents"} {
			outer[key] = commit[key]
		}
		return outer
	}))
}

func (r *Repo) wireCommits(start string, count int) ([]object, error) {
	fields := strings.Join([]string{"%H", "%T", "%P", "%an", "%ae", "%aI", "%cn", "%ce", "%cI", "%B"}, "%x01")
	out, err := r.git("log", "-z", "-n", strconv.Itoa(count), "--format="+fields, start)
	if err != nil {
		return nil, err
	}
	link := func(sha string) object {
		return object{"sha": sha, "url": r.apiURL() + "/git/commits/" + sha, "html_url": r.URL() + "/commit/" + sha}
	}
	return mapSlice(strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), func(record string) object {
		f := strings.SplitN(record, "\x01", 10)
		verification := object{"verified": false, "reason": "unsigned"}.fill(nil, "signature payload verified_at")
		if r.signed[f[0]] {
			verification.set(object{"verified": true, "reason": "valid"})
		}
		return link(f[0]).set(object{
			"node_id": "C_" + f[0], "tree": object{"sha": f[1], "url": r.apiURL() + "/git/trees/" + f[1]},
			"parents": mapSlice(strings.Fields(f[2]), link), "message": strings.TrimSpace(f[9]),
			"author":       object{"name": f[3], "email": f[4], "date": f[5]},
			"committer":    object{"name": f[6], "email": f[7], "date": f[8]},
			"verification": verification, "comment_count": 0,
		})
	}), nil
}

func createCommit(c *call) error {
	var in struct {
		Message, Tree     string
		Parents           []string
		Author, Committer object
	}
	if err := c.decode(&in); err != nil {
		return err
	}
	if !isHex(in.Tree + strings.Join(in.Parents, "")) {
		return refuse(http.StatusUnprocessableEntity, "The tree and parent parameters must be exactly 40 characters and contain only [0-9a-f].")
	}
	sha, err := c.repo.commitTree(c.grant.user.login, in.Message, in.Tree, in.Parents...)
	if err != nil {
		return refuse(http.StatusUnprocessableEntity, "Tree or parent SHA does not exist")
	}
	c.repo.signed[sha] = c.grant.user.isBot() && in.Author == nil && in.Committer == nil
	commits, err := c.repo.wireCommits(sha, 1)
	if err != nil {
		return err
	}
	return c.json(http.StatusCreated, commits[0])
}
