package ghfake

import (
	"strconv"
	"strings"
)

const graphQLPage = 100

// queryRepository answers with the repository's merge methods, its tags, or with the pull requests of each
// variable named headN under that alias.
func (c *call) queryRepository(query string, variables map[string]string) error {
	name := variables["owner"] + "/" + variables["name"]
	c.repo = c.server.Repo(name)
	if c.repo != nil {
		defer c.repo.lock()()
	}
	if c.repo == nil || !c.sees(c.repo) {
		return c.graphQLError("NOT_FOUND", "Could not resolve to a Repository with the name '"+name+"'.")
	}
	if strings.Contains(query, "mergeCommitAllowed") {
		allows := c.repo.settings.allowsMethod
		return c.graphQLData("repository", object{
			"mergeCommitAllowed": allows("merge"), "squashMergeAllowed": allows("squash"), "rebaseMergeAllowed": allows("rebase"),
		})
	}
	needed, list := pullRequests, c.repo.pullsByHead
	if strings.Contains(query, "refs(") {
		needed, list = contents, c.repo.tagRefs
	}
	if !c.may(needed, CanRead) {
		return c.graphQLError("FORBIDDEN", "Resource not accessible by integration")
	}
	fields, err := list(variables)
	if err != nil {
		return err
	}
	return c.graphQLData("repository", fields)
}

func (r *Repo) pullsByHead(variables map[string]string) (object, error) {
	fields := object{}
	for alias, head := range variables {
		if strings.HasPrefix(alias, "head") {
			found := newestFirst(filter(r.pulls(), func(it *item) bool { return it.pull.state.Head == head }))
			fields[alias] = object{
				"pageInfo": object{"hasNextPage": len(found) > graphQLPage},
				"nodes":    mapSlice(found[:min(len(found), graphQLPage)], r.pullNode),
			}
		}
	}
	return fields, nil
}

func (r *Repo) pullNode(it *item) object {
	p, state := it.pull, strings.ToUpper(it.state())
	if p.state.Merged {
		state = "MERGED"
	}
	user := r.server.user(it.issue.Author)
	author := object{"__typename": "User", "login": user.login, "databaseId": user.id}
	if user.isBot() {
		author.set(object{"__typename": "Bot", "login": strings.TrimSuffix(user.login, "[bot]")})
	}
	return wireAutoMergeRequest(p).set(object{
		"number": it.issue.Number, "id": r.pullNodePrefix() + strconv.Itoa(it.issue.Number), "url": r.itemURL(it),
		"title": it.issue.Title, "body": it.issue.Body, "state": state, "isDraft": p.state.Draft, "createdAt": it.created, "author": author,
		"headRefName": p.state.Head, "headRefOid": p.state.HeadSHA, "baseRefName": p.state.Base, "baseRefOid": p.baseSHA,
		"repository": object{"nameWithOwner": r.FullName()}, "isCrossRepository": p.state.HeadRepo != r,
		"labels": object{"nodes": mapSlice(it.issue.Labels, func(name string) object { return object{"name": name} })},
	})
}

// tagRefs leaves out the tags of ListTag, whose commits have no date here.
func (r *Repo) tagRefs(variables map[string]string) (object, error) {
	const format = "%(refname:strip=2) %(objecttype) %(objectname) %(committerdate:iso-strict) %(*objecttype) %(*objectname) %(*committerdate:iso-strict)"
	out, err := r.git("for-each-ref", "--format="+format, tags)
	if err != nil {
		return nil, err
	}
	lines := strings.FieldsFunc(out, func(c rune) bool { return c == '\n' })
	start, _ := strconv.Atoi(variables["after"])
	end := min(len(lines), start+graphQLPage)
	return object{"refs": object{
		"pageInfo": object{"hasNextPage": end < len(lines), "endCursor": strconv.Itoa(end)},
		"nodes": mapSlice(lines[min(start, end):end], func(line string) object {
			fields := strings.Split(line, " ")
			target := gitObjectNode(fields[1:4])
			if fields[1] == "tag" {
				target["target"] = gitObjectNode(fields[4:])
			}
			return object{"name": fields[0], "target": target}
		}),
	}}, nil
}

func gitObjectNode(fields []string) object {
	kind, id, date := fields[0], fields[1], fields[2]
	wire := object{"__typename": strings.ToUpper(kind[:1]) + kind[1:], "oid": id}
	if kind == "commit" {
		wire["committedDate"] = date
	}
	return wire
}
