package ghclient

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/oauth2"
)

const (
	maxReply      = 128 << 20
	maxErrorReply = 1 << 20
	maxRedirects  = 10
)

// transport signs requests and retries them. It turns every refusal into an *Error, so that
// go-github sees only whole, successful replies.
type transport struct {
	session    *session
	credential *credential
	// noResend returns a fault to the caller when GitHub may have carried the request out.
	noResend bool
	// stream hands on a successful reply's body unread.
	stream bool
}

func httpClient(t *transport) *http.Client {
	return &http.Client{Transport: t, CheckRedirect: checkRedirect}
}

func checkRedirect(req *http.Request, via []*http.Request) error {
	req.Header.Del("Referer") // it would pass on a signed query
	refuse := func(why string) error { return &Error{Request: describe(req), Message: why} }
	switch {
	case len(via) >= maxRedirects:
		return refuse("too many redirects")
	case !isWeb(req.URL), via[0].URL.Scheme == "https" && req.URL.Scheme != "https":
		return refuse("redirected to an address that is not https")
	case req.Method != via[0].Method:
		return refuse("redirected in a way that would drop the write")
	}
	return nil
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx, toGitHub := req.Context(), t.session.staysOnGitHub(req)
	retry, renewed := retrier{session: t.session, pausesSession: toGitHub}, false
	for {
		var token oauth2.Token
		if toGitHub {
			err := t.session.pause.await(ctx, t.session.opts.Sleep)
			if err == nil {
				token, err = t.credential.token(ctx, &t.session.clock) // after the wait, during which a token may expire
			}
			if err != nil {
				return nil, networkError(req, err)
			}
		}
		resp, e := t.attempt(req, token)
		switch {
		case e == nil:
			return resp, nil
		case toGitHub && errors.Is(e, ErrUnauthorized) && !renewed && t.credential.discard(token):
			renewed = true
		case token.AccessToken != "" && req.Method == http.MethodGet && (e.mentions("ip allow list") || e.mentions("saml enforcement")):
			// An organization that bars the token still shows its public repositories to anyone.
			if resp, refused := t.attempt(req, oauth2.Token{}); refused == nil {
				return resp, nil
			}
			return nil, e
		case t.noResend && e.transient:
			return nil, e
		default:
			if err := retry.wait(ctx, e); err != nil {
				return nil, err
			}
		}
	}
}

// staysOnGitHub reports whether req and every request that redirected to it go to the API's
// host. Another server must not be able to spend the token by redirecting back.
func (s *session) staysOnGitHub(req *http.Request) bool {
	if !sameOrigin(req.URL, s.apiURL) && !sameOrigin(req.URL, s.graphQL) {
		return false
	}
	return req.Response == nil || s.staysOnGitHub(req.Response.Request)
}

func sameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host)
}

// attempt sends the request one time.
func (t *transport) attempt(req *http.Request, token oauth2.Token) (*http.Response, *Error) {
	resp, err := t.send(req, token)
	if err != nil {
		return nil, networkError(req, err)
	}
	toGitHub := t.session.staysOnGitHub(req)
	if toGitHub {
		t.session.clock.observe(resp.Header)
	}
	refused := resp.StatusCode >= http.StatusBadRequest
	if t.stream && !refused {
		return resp, nil
	}

	defer resp.Body.Close()
	limit := int64(maxReply)
	if refused {
		limit = maxErrorReply
	}
	data, err := io.ReadAll(io.LimitReader(resp.Body, limit+1))
	if err != nil {
		return nil, networkError(req, fmt.Errorf("the reply was cut off: %w", err))
	}
	if refused || (resp.StatusCode == http.StatusOK && *req.URL == *t.session.graphQL) {
		body := parseErrorBody(data)
		if refused || len(body.Errors) > 0 {
			e := errorFromReply(resp, body, token.AccessToken, t.session.clock.now())
			if toGitHub {
				e.Hint = hintFor(e, resp, t.credential)
			}
			return nil, e
		}
	}
	if len(data) > maxReply {
		return nil, tooLarge(req, maxReply)
	}
	// With this header go-github would fail the next call by itself, where we want to wait.
	resp.Header.Del("X-RateLimit-Reset")
	resp.Body = io.NopCloser(bytes.NewReader(data))
	return resp, nil
}

func (t *transport) send(req *http.Request, token oauth2.Token) (resp *http.Response, err error) {
	watch := newStallWatch(req.Context(), t.session.opts.Timeout)
	signed := req.Clone(watch.ctx)
	if token.AccessToken != "" {
		token.SetAuthHeader(signed)
	}
	if req.GetBody != nil {
		signed.Body, err = req.GetBody()
	}
	if err == nil {
		resp, err = t.session.network.RoundTrip(signed)
	}
	if err != nil {
		defer watch.stop()
		return nil, cmp.Or(watch.err(), err)
	}
	watch.timer.Stop()
	watch.body = resp.Body
	resp.Request, resp.Body = req, watch
	return resp, nil
}

func tooLarge(req *http.Request, limit int64) *Error {
	size := fmt.Sprintf("%d bytes", limit)
	if limit > 0 && limit%(1<<20) == 0 {
		size = fmt.Sprintf("%d MiB", limit>>20)
	}
	return &Error{Request: describe(req), Message: "larger than the limit of " + size, kind: ErrTooLarge}
}
