// Package ghclient calls GitHub's API. It signs in, follows pages and redirects, waits out rate
// limits and retries faults. What to do with the answers is the caller's business.
//
// A [Client] is safe for concurrent use. Every failed request is an [*Error]. So is a reply that is
// empty, null or of the wrong shape, whatever its status.
package ghclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/google/go-github/v62/github"
	"golang.org/x/oauth2"
)

const (
	defaultAPIURL   = "https://api.github.com"
	defaultMaxWait  = 15 * time.Minute
	defaultTimeout  = time.Minute
	defaultMaxPages = 100
)

// Options configures a [Client]. The zero value reads github.com anonymously.
type Options struct {
	// APIURL defaults to https://api.github.com. On GitHub Enterprise Server it ends in /api/v3.
	APIURL string
	// GraphQLURL is derived from APIURL when empty.
	GraphQLURL string

	// Token is a personal access token, a workflow's GITHUB_TOKEN or an installation token.
	Token string
	// TokenSource takes the place of Token, for tokens that you make or renew yourself. It is asked
	// again when its token has less than ten minutes left, and once after GitHub has refused it.
	TokenSource oauth2.TokenSource

	// AppID is a GitHub App's id or client id. With AppKey, its private key as PEM,
	// it takes the place of Token and TokenSource.
	AppID  string
	AppKey []byte
	// InstallationID is the App's installation to act as. When 0, it is the one that covers Repo.
	InstallationID int64
	Repo           Repo

	UserAgent string

	// OnWait is told of each wait before it starts.
	OnWait func(reason string, d time.Duration)
	// OnToken is told of each installation token before its first use, so that it can be masked.
	OnToken func(token string)

	// MaxWait bounds the time that one request spends waiting for rate limits. Default: 15 minutes.
	MaxWait time.Duration
	// Timeout bounds the time that a connection may stay silent. Default: 1 minute.
	Timeout time.Duration
	// MaxPages bounds the pages, of 100 entries each, that one list may have. Default: 100.
	MaxPages int
	// Sleep replaces the real wait, for tests.
	Sleep func(ctx context.Context, d time.Duration) error
}

// Client calls GitHub as one identity.
type Client struct {
	session    *session
	credential *credential
	// api resends a request after any fault. createAPI does not if GitHub may have carried it out.
	api, createAPI *github.Client

	viewerMu sync.Mutex
	viewer   User
}

// session is what the clients of an App's installations share.
type session struct {
	opts            Options
	apiURL, graphQL *url.URL
	network         http.RoundTripper
	pause           rateLimitPause
	clock           serverClock
	app             *app
}

// New checks the options and returns a client. It makes no request.
func New(opts Options) (*Client, error) {
	if opts.MaxWait < 0 || opts.Timeout < 0 || opts.MaxPages < 0 {
		return nil, errors.New("the limits on waits, silence and pages must be positive")
	}
	opts.UserAgent = cmp.Or(opts.UserAgent, "sdkregen")
	opts.MaxWait = cmp.Or(opts.MaxWait, defaultMaxWait)
	opts.Timeout = cmp.Or(opts.Timeout, defaultTimeout)
	opts.MaxPages = cmp.Or(opts.MaxPages, defaultMaxPages)
	if opts.Sleep == nil {
		opts.Sleep = sleep
	}
	if opts.OnWait == nil {
		opts.OnWait = func(string, time.Duration) {}
	}
	if opts.OnToken == nil {
		opts.OnToken = func(string) {}
	}
	s := &session{opts: opts, network: newNetwork(opts.Timeout)}

	var err error
	if s.apiURL, err = parseEndpoint("API", cmp.Or(opts.APIURL, defaultAPIURL)); err != nil {
		return nil, err
	}
	derived := strings.TrimSuffix(s.apiURL.String(), "/v3") + "/graphql"
	if s.graphQL, err = parseEndpoint("GraphQL", cmp.Or(opts.GraphQLURL, derived)); err != nil {
		return nil, err
	}

	if opts.AppID != "" || len(opts.AppKey) > 0 {
		if s.app, err = newApp(s); err != nil {
			return nil, err
		}
		return s.newClient(s.app.installationCredential(opts.InstallationID, opts.Repo)), nil
	}
	if opts.TokenSource != nil {
		return s.newClient(callersCredential(opts.TokenSource)), nil
	}
	token, err := fixedCredential(opts.Token)
	if err != nil {
		return nil, err
	}
	return s.newClient(token), nil
}

func parseEndpoint(kind, address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(address), "/"))
	if err != nil || !isWeb(u) || u.User != nil || u.RawQuery != "" {
		// The address stays out of the message, because it may hold a password.
		return nil, fmt.Errorf("GitHub's %s address must start with https:// and hold no password or query", kind)
	}
	return u, nil
}

func isWeb(u *url.URL) bool {
	return (u.Scheme == "https" || u.Scheme == "http") && u.Host != ""
}

func (s *session) newClient(cred *credential) *Client {
	rest := func(noResend bool) *github.Client {
		gh := github.NewClient(httpClient(&transport{session: s, credential: cred, noResend: noResend}))
		base := *s.apiURL
		base.Path += "/"
		gh.BaseURL, gh.UserAgent = &base, s.opts.UserAgent
		return gh
	}
	return &Client{session: s, credential: cred, api: rest(false), createAPI: rest(true)}
}

// Token returns a token that is valid now, for use as git's password. It is "" for an
// anonymous client. An App's token lasts for at least ten more minutes.
func (c *Client) Token(ctx context.Context) (string, error) {
	token, err := c.credential.token(ctx, &c.session.clock)
	return token.AccessToken, err
}

// call makes a request that go-github has no fitting method for.
func call[W any](ctx context.Context, c *Client, method, address string, body any, isComplete func(W) bool) (W, error) {
	return ask(ctx, c, isComplete, func() (reply W, _ *github.Response, _ error) {
		req, err := c.api.NewRequest(method, address, body)
		if err != nil {
			return reply, nil, err
		}
		resp, err := c.api.Do(ctx, req, &reply)
		return reply, resp, err
	})
}
