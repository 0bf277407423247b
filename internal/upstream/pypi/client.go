// Package pypi reads Python package indexes: which releases a project has, and their files.
//
// It speaks the simple API as HTML (PEP 503) and as JSON (PEP 691), finds the index and its
// credentials where pip and uv would, and runs nothing that it downloads. Its errors name an
// index by its host alone, so they are safe to publish.
package pypi

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/sdkregen/sdkregen/internal/sys/download"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// The limits of downloads, in bytes.
const (
	maxPageSize     = 64 << 20
	maxMetadataSize = 16 << 20
	maxFileSize     = 1 << 30
)

// ErrNotFound is matched by the error for a project or a version that no index has.
var ErrNotFound = errors.New("not found")

// Client asks indexes. It asks for each project's page once, and is safe for concurrent use.
type Client struct {
	// FirstWait is about how long the first retry waits. Zero means the default.
	FirstWait time.Duration

	getenv   func(string) string
	log      progress.Log
	settings func() (userSettings, error)
	// pages maps an index and a project to a func() (Releases, error) that asks once.
	pages sync.Map
}

// NewClient returns a Client that has read no file and made no request yet.
func NewClient(getenv func(string) string, log progress.Log) *Client {
	return &Client{
		getenv:   getenv,
		log:      cmp.Or(log, progress.Discard),
		settings: sync.OnceValues(func() (userSettings, error) { return readSettings(getenv) }),
	}
}

// get downloads what an index names. Its credentials go only to its own scheme, host and port.
func (c *Client) get(ctx context.Context, from *endpoint, address *url.URL, what string, request download.Request) (*download.Reply, error) {
	request.URL, request.Name = address.String(), what+" from "+from.host
	if download.SameOrigin(from.base, address) {
		request.Authorization = from.authorization
	}
	reply, err := download.Client{Log: c.log, FirstWait: c.FirstWait}.Get(ctx, request)
	if err == nil {
		return reply, nil
	}
	failure := fault.Failed("cannot get %w", err)
	if status := download.Status(err); status == http.StatusUnauthorized || status == http.StatusForbidden {
		return nil, failure.Hint("give the index's user and password in its URL, in UV_INDEX_<NAME>_USERNAME and _PASSWORD, or in .netrc")
	}
	return nil, failure
}
