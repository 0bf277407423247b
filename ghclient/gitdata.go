package ghclient

import (
	"context"
	"crypto/sha1"
	"fmt"
	"io"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-github/v62/github"
)

// Commit is a git commit.
type Commit struct {
	SHA  string
	Tree string
	// Date is the committer's.
	Date time.Time
}

// Commit returns the commit that a branch, tag or object id leads to. "" is the default branch.
func (c *Client) Commit(ctx context.Context, repo Repo, ref string) (Commit, error) {
	// The list's first entry, because the call for one commit sends its whole diff along.
	opts := &github.CommitsListOptions{SHA: ref, ListOptions: github.ListOptions{PerPage: 1}}
	list, err := ask(ctx, c, listOf(hasSHA[*github.RepositoryCommit]), func() ([]*github.RepositoryCommit, *github.Response, error) {
		return c.api.Repositories.ListCommits(ctx, repo.Owner, repo.Name, opts)
	})
	if err != nil {
		return Commit{}, err
	}
	if len(list) == 0 {
		return Commit{}, &Error{Message: repo.String() + " has no commit at " + ref, kind: ErrNotFound}
	}
	return toCommit(list[0].GetSHA(), list[0].GetCommit()), nil
}

func toCommit(sha string, c *github.Commit) Commit {
	return Commit{SHA: sha, Tree: c.GetTree().GetSHA(), Date: c.GetCommitter().GetDate().Time}
}

// CreateCommit makes a commit from a tree that the repository already has. It names no author,
// so GitHub makes the client's identity the author and, for a bot, signs the commit.
func (c *Client) CreateCommit(ctx context.Context, repo Repo, message, tree string, parents ...string) (Commit, error) {
	commit := &github.Commit{Message: &message, Tree: &github.Tree{SHA: &tree}}
	for _, parent := range parents {
		commit.Parents = append(commit.Parents, &github.Commit{SHA: &parent})
	}
	made, err := ask(ctx, c, hasSHA, func() (*github.Commit, *github.Response, error) {
		return c.api.Git.CreateCommit(ctx, repo.Owner, repo.Name, commit, nil)
	})
	return toCommit(made.GetSHA(), made), err
}

// Tree is a git tree's listing.
type Tree struct {
	Entries []TreeEntry
	// Truncated is set when GitHub left entries out. Read such a tree a folder at a time.
	Truncated bool
}

// TreeEntry is a file, folder or submodule.
type TreeEntry struct {
	Path string
	// Mode is git's, such as "100644", or "120000" for a symlink.
	Mode string
	// Type is "blob", "tree" or "commit".
	Type string
	SHA  string
	Size int64
}

// Tree lists the tree with the given object id, or that of a commit, branch or tag.
func (c *Client) Tree(ctx context.Context, repo Repo, sha string, recursive bool) (Tree, error) {
	got, err := ask(ctx, c, isTree, func() (*github.Tree, *github.Response, error) {
		return c.api.Git.GetTree(ctx, repo.Owner, repo.Name, url.PathEscape(sha), recursive)
	})
	if err != nil {
		return Tree{}, err
	}
	tree := Tree{Truncated: got.GetTruncated()}
	for _, e := range got.Entries {
		tree.Entries = append(tree.Entries, TreeEntry{
			Path: e.GetPath(), Mode: e.GetMode(), Type: e.GetType(), SHA: e.GetSHA(), Size: int64(e.GetSize()),
		})
	}
	return tree, nil
}

// Blob returns the content of a blob of at most limit bytes.
func (c *Client) Blob(ctx context.Context, repo Repo, sha string, limit int64) ([]byte, error) {
	address := c.repoURL(repo, "git/blobs/"+url.PathEscape(sha))
	return retryBadReplies(ctx, c, func() ([]byte, error) {
		body, err := c.open(ctx, address, mediaRaw, limit)
		if err != nil {
			return nil, err
		}
		defer body.Close()
		data, err := io.ReadAll(body)
		if err == nil && !strings.HasPrefix(blobID(data), strings.ToLower(sha)) {
			return nil, badReply(body.request)
		}
		return data, err
	})
}

// blobID returns the id that git gives a file's content.
func blobID(data []byte) string {
	sum := sha1.New()
	fmt.Fprintf(sum, "blob %d\x00", len(data))
	sum.Write(data)
	return fmt.Sprintf("%x", sum.Sum(nil))
}
