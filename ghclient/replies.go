package ghclient

import (
	"context"
	"errors"
	"slices"

	"github.com/google/go-github/v62/github"
)

// errBadReply is a 2xx reply that is empty, null or of the wrong shape, as proxies and outages send
// them. JSON would decode it to "no releases" or "no pull requests", which must never be believed.
var errBadReply = errors.New("the reply is not what GitHub's API sends")

// ask sends a request that is safe to repeat, until it gets a reply that isComplete accepts.
func ask[W any](ctx context.Context, c *Client, isComplete func(W) bool, send func() (W, *github.Response, error)) (W, error) {
	return retryBadReplies(ctx, c, func() (W, error) {
		reply, resp, err := send()
		return reply, checkReply(resp, err, isComplete(reply))
	})
}

// retryBadReplies repeats an attempt that failed with errBadReply. The transport retries all other faults.
func retryBadReplies[T any](ctx context.Context, c *Client, attempt func() (T, error)) (T, error) {
	retry := retrier{session: c.session}
	for {
		value, err := attempt()
		e, _ := errors.AsType[*Error](err)
		if e == nil || !e.transient || !errors.Is(e, errBadReply) {
			return value, err
		}
		if err := retry.wait(ctx, e); err != nil {
			var none T
			return none, err
		}
	}
}

// checkReply takes the result of a go-github call and returns nil or an *Error.
func checkReply(resp *github.Response, err error, complete bool) error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	switch {
	case err == nil && complete:
		return nil
	case resp == nil:
		return networkError(nil, err)
	}
	return badReply(describe(resp.Request))
}

func badReply(request string) *Error {
	return &Error{
		Request: request, Message: errBadReply.Error(), cause: errBadReply, transient: true,
		Hint: "Try again later. If this lasts, check any proxy, and the API's address: on GitHub Enterprise Server it ends in /api/v3",
	}
}

// listOf accepts [] and any list of complete entries, but not null.
func listOf[W any](isComplete func(W) bool) func([]W) bool {
	return func(list []W) bool {
		return list != nil && !slices.ContainsFunc(list, func(entry W) bool { return !isComplete(entry) })
	}
}

// A reply is complete when it has the fields that callers act on. The getters accept nil.

func hasID[W interface{ GetID() int64 }](w W) bool      { return w.GetID() != 0 }
func hasName[W interface{ GetName() string }](w W) bool { return w.GetName() != "" }
func hasSHA[W interface{ GetSHA() string }](w W) bool   { return w.GetSHA() != "" }

func hasToken(t *github.InstallationToken) bool { return t.GetToken() != "" }

func hasPermission(p *github.RepositoryPermissionLevel) bool { return p.GetPermission() != "" }

func isIssue(i *github.Issue) bool      { return i.GetNumber() > 0 && i.GetState() != "" }
func isPull(p *github.PullRequest) bool { return p.GetNumber() > 0 && p.GetState() != "" }

func isListedPull(p *github.PullRequest) bool {
	return isPull(p) && p.GetHead().GetRef() != "" && p.GetBase().GetRef() != ""
}

// isRelease allows for a draft that has no tag yet.
func isRelease(r *github.RepositoryRelease) bool { return r.GetTagName() != "" || r.GetDraft() }

func isTree(t *github.Tree) bool { return t != nil && listOf(hasSHA[*github.TreeEntry])(t.Entries) }
