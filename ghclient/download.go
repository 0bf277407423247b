package ghclient

import (
	"bufio"
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/url"
)

// OpenURL streams any http or https address. The token is sent only to the API's own host.
// A read fails with [ErrTooLarge] past limit bytes, and a download that is cut off starts again
// unnoticed.
func (c *Client) OpenURL(ctx context.Context, address string, limit int64) (io.ReadCloser, error) {
	if u, err := url.Parse(address); err != nil || !isWeb(u) {
		return nil, &Error{Message: "the address to download must be a URL that starts with https:// or http://"}
	}
	return asReader(c.open(ctx, address, "*/*", limit))
}

// OpenAsset streams a release's asset, as [Client.OpenURL] does. It works in private repositories.
func (c *Client) OpenAsset(ctx context.Context, repo Repo, id, limit int64) (io.ReadCloser, error) {
	return asReader(c.openFromAPI(ctx, c.repoURL(repo, fmt.Sprintf("releases/assets/%d", id)), "application/octet-stream", limit))
}

// shortDownload is the size below which a download may be a stand-in such as "" or "null".
const shortDownload = 32

// openFromAPI opens an address that gives a file, or as JSON describes it. A short file is checked
// against the size in that description.
func (c *Client) openFromAPI(ctx context.Context, address, accept string, limit int64) (*peekableBody, error) {
	type description struct{ Size *int }
	return retryBadReplies(ctx, c, func() (*peekableBody, error) {
		file, err := c.open(ctx, address, accept, limit)
		if err != nil {
			return nil, err
		}
		start, err := file.Peek(shortDownload)
		if !isEnd(err) {
			return file, nil // the next read meets any error again
		}
		described, err := call(ctx, c, http.MethodGet, address, nil, func(d description) bool { return d.Size != nil })
		if err == nil && *described.Size != len(start) {
			err = badReply(file.request)
		}
		if err != nil {
			file.Close()
			return nil, err
		}
		return file, nil
	})
}

func (c *Client) repoURL(repo Repo, escapedPath string) string {
	return fmt.Sprintf("%s/repos/%s/%s/%s", c.session.apiURL, url.PathEscape(repo.Owner), url.PathEscape(repo.Name), escapedPath)
}

// peekableBody is a download that can be peeked at.
type peekableBody struct {
	*bufio.Reader
	io.Closer
	request, contentType string
}

func asReader(b *peekableBody, err error) (io.ReadCloser, error) {
	if err != nil {
		return nil, err
	}
	return b, nil
}

func (c *Client) open(ctx context.Context, address, accept string, limit int64) (*peekableBody, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, networkError(nil, err)
	}
	req.Header.Set("Accept", accept)
	req.Header.Set("User-Agent", c.session.opts.UserAgent)
	d := &download{
		client: httpClient(&transport{session: c.session, credential: c.credential, stream: true}),
		req:    req, limit: limit, retry: retrier{session: c.session},
	}
	if err := d.start(); err != nil {
		return nil, err
	}
	return &peekableBody{bufio.NewReader(d), d, describe(req), d.resp.Header.Get("Content-Type")}, nil
}

// download reads a reply. When that is cut off it asks again and skips what it has handed out,
// which needs no support for ranges and notices a file that changed meanwhile.
type download struct {
	client *http.Client
	req    *http.Request
	limit  int64
	retry  retrier

	resp *http.Response
	read int64
	sum  uint32
	err  error
}

func (d *download) start() error {
	resp, err := d.client.Do(d.req) //nolint:bodyclose // Close does
	if err != nil {
		return networkError(d.req, err)
	}
	d.resp = resp
	switch {
	case resp.StatusCode/100 != 2:
		err = &Error{Request: describe(d.req), Status: resp.StatusCode, Message: "the reply holds no file"}
	case resp.StatusCode != http.StatusOK:
		err = badReply(describe(d.req))
	case resp.ContentLength > d.limit:
		err = tooLarge(d.req, d.limit)
	}
	if err != nil {
		d.Close()
	}
	return err
}

func (d *download) Read(p []byte) (n int, _ error) {
	for n == 0 && d.err == nil && len(p) > 0 {
		n, d.err = d.resp.Body.Read(p)
		d.read += int64(n)
		d.sum = crc32.Update(d.sum, crc32.IEEETable, p[:n])
		if d.read > d.limit {
			n, d.err = 0, tooLarge(d.req, d.limit)
		} else if d.err != nil && !isEnd(d.err) {
			d.err = d.resume(d.err)
		}
	}
	return n, d.err
}

func (d *download) resume(cause error) error {
	for {
		d.Close()
		cutOff := networkError(d.req, fmt.Errorf("the download was cut off: %w", cause))
		if err := d.retry.wait(d.req.Context(), cutOff); err != nil {
			return err
		}
		if err := d.start(); err != nil {
			return err
		}
		skipped := crc32.NewIEEE()
		_, cause = io.CopyN(skipped, d.resp.Body, d.read)
		if isEnd(cause) || (cause == nil && skipped.Sum32() != d.sum) {
			return &Error{Request: describe(d.req), Message: "the file changed during the download", Hint: "Try again"}
		}
		if cause == nil {
			return nil
		}
	}
}

func (d *download) Close() error { return d.resp.Body.Close() }

func isEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // a wrapped EOF is a broken connection
}
