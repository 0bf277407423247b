package ghclient

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"golang.org/x/oauth2"
)

// renewBefore leaves a token enough life for a long git push.
const renewBefore = 10 * time.Minute

// credential keeps a client's token until it nears its end or GitHub refuses it. An anonymous
// client's credential is nil. oauth2.Transport is not used, as it would sign redirects to other hosts.
type credential struct {
	// newToken takes a context because an App makes requests for it, which must end with the caller's.
	newToken func(context.Context) (*oauth2.Token, error)
	// renewable is whether newToken may give another token after a refusal.
	renewable bool
	// isAppKey is set when the tokens are signed with an App's private key.
	isAppKey bool

	mu      sync.Mutex
	current *oauth2.Token
}

type tokenFunc func() (*oauth2.Token, error)

func (f tokenFunc) Token() (*oauth2.Token, error) { return f() }

func fixedCredential(token string) (*credential, error) {
	token = strings.TrimSpace(token)
	if token == "" {
		return nil, nil
	}
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the GitHub token holds a space, a line break or a character that no token has: copy it again")
	}
	return &credential{newToken: func(context.Context) (*oauth2.Token, error) { return &oauth2.Token{AccessToken: token}, nil }}, nil
}

// callersCredential wraps [Options.TokenSource].
func callersCredential(source oauth2.TokenSource) *credential {
	return &credential{renewable: true, newToken: func(context.Context) (*oauth2.Token, error) {
		token, err := source.Token()
		if err != nil {
			return nil, &Error{Message: "the token source failed: " + err.Error(), kind: ErrUnauthorized, cause: err}
		}
		if token == nil || token.AccessToken == "" {
			return nil, &Error{Message: "the token source gave no token", kind: ErrUnauthorized}
		}
		// A copy, because oauth2 writes to the token and the caller may share it.
		return new(*token), nil
	}}
}

// token returns the token to send, which is empty for an anonymous client.
func (c *credential) token(ctx context.Context, clock *serverClock) (oauth2.Token, error) {
	if c == nil {
		return oauth2.Token{}, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	var kept *oauth2.Token
	if c.current != nil {
		// A token ends by GitHub's clock, and oauth2 looks at this machine's.
		kept = new(*c.current)
		kept.Expiry = clock.toLocal(kept.Expiry)
	}
	source := tokenFunc(func() (*oauth2.Token, error) { return c.newToken(ctx) })
	token, err := oauth2.ReuseTokenSourceWithExpiry(kept, source, renewBefore).Token()
	if err != nil {
		return oauth2.Token{}, err
	}
	if token != kept {
		c.current = token
	}
	return *token, nil
}

// discard drops a token that GitHub refused, and reports whether another can be had.
func (c *credential) discard(refused oauth2.Token) bool {
	if c == nil || !c.renewable {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current != nil && c.current.AccessToken == refused.AccessToken {
		c.current = nil
	}
	return true
}
