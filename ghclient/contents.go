package ghclient

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/google/go-github/v62/github"
)

const (
	mediaRaw   = "application/vnd.github.raw"
	lfsPointer = "version https://git-lfs.github.com/spec/v1\n"
)

// OpenFile streams the file at name in a branch, tag or commit, as [Client.OpenURL] does.
// It also reads files that are in Git LFS, or over the 100 MB that the contents API serves.
func (c *Client) OpenFile(ctx context.Context, repo Repo, ref, name string, limit int64) (io.ReadCloser, error) {
	name = path.Clean("/" + name)
	file, err := c.openFromAPI(ctx, c.contentsURL(repo, ref, name), mediaRaw, limit)
	if e, ok := errors.AsType[*Error](err); ok && errors.Is(e, ErrTooLarge) && e.Status != 0 {
		return c.openFromFolder(ctx, repo, ref, name, limit)
	}
	if err != nil {
		return nil, err
	}
	start, _ := file.Peek(len(lfsPointer)) // the next read meets the same error
	switch {
	case string(start) == lfsPointer:
		file.Close()
		entry, err := call(ctx, c, http.MethodGet, c.contentsURL(repo, ref, name), nil, hasName[*github.RepositoryContent])
		if err != nil {
			return nil, err
		}
		return c.OpenURL(ctx, entry.GetDownloadURL(), limit)
	case strings.HasPrefix(file.contentType, "application/json") && bytes.HasPrefix(start, []byte("[")):
		file.Close()
		return nil, &Error{Message: name[1:] + " in " + repo.String() + " is a folder, not a file", kind: ErrNotFound}
	}
	return file, nil
}

// openFromFolder takes a file's download address from the listing of its folder.
func (c *Client) openFromFolder(ctx context.Context, repo Repo, ref, name string, limit int64) (io.ReadCloser, error) {
	entries, err := call(ctx, c, http.MethodGet, c.contentsURL(repo, ref, path.Dir(name)), nil, listOf(hasName[*github.RepositoryContent]))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.GetName() == path.Base(name) {
			return c.OpenURL(ctx, entry.GetDownloadURL(), limit)
		}
	}
	return nil, &Error{Message: name[1:] + " in " + repo.String() + " is too large for GitHub's API", kind: ErrTooLarge}
}

func (c *Client) contentsURL(repo Repo, ref, rootedPath string) string {
	address := c.repoURL(repo, "contents"+(&url.URL{Path: rootedPath}).EscapedPath())
	if ref != "" {
		address += "?ref=" + url.QueryEscape(ref)
	}
	return address
}
