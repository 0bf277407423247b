package ghclient

import (
	"context"
	"crypto/rsa"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/google/go-github/v62/github"
	"golang.org/x/oauth2"
)

// app signs in as a GitHub App itself, which can do little but make tokens for its installations.
type app struct {
	client *Client
	id     string
	key    *rsa.PrivateKey

	mu            sync.Mutex
	installations map[int64]*Client
}

func newApp(s *session) (*app, error) {
	id := strings.TrimSpace(s.opts.AppID)
	if id == "" || len(s.opts.AppKey) == 0 {
		return nil, errors.New("a GitHub App needs both its id and its private key")
	}
	key, err := jwt.ParseRSAPrivateKeyFromPEM(tidyPEM(s.opts.AppKey))
	if err != nil {
		return nil, errors.New("the GitHub App's key is not an RSA private key: give the whole content of the .pem file, with its BEGIN and END lines")
	}
	a := &app{id: id, key: key, installations: map[int64]*Client{}}
	// The JWT is renewable because a refusal tells us GitHub's time, and the next one is dated by that.
	a.client = s.newClient(&credential{newToken: a.sign, renewable: true, isAppKey: true})
	return a, nil
}

// tidyPEM undoes what secret stores and editors do to a key: a BOM, indentation, and line breaks
// turned into spaces or a literal \n.
func tidyPEM(key []byte) []byte {
	parts := strings.Split(strings.NewReplacer(`\r`, "", `\n`, "\n").Replace(string(key)), "-----")
	if len(parts) != 5 {
		return key
	}
	begin, body, end := parts[1], strings.Join(strings.Fields(parts[2]), "\n"), parts[3]
	return []byte("-----" + begin + "-----\n" + body + "\n-----" + end + "-----\n")
}

// sign makes a JWT, dated by GitHub's clock.
func (a *app) sign(context.Context) (*oauth2.Token, error) {
	now := a.client.session.clock.now()
	expiry := now.Add(8 * time.Minute)
	signed, err := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.RegisteredClaims{
		Issuer: a.id, IssuedAt: jwt.NewNumericDate(now.Add(-time.Minute)), ExpiresAt: jwt.NewNumericDate(expiry),
	}).SignedString(a.key)
	return &oauth2.Token{AccessToken: signed, Expiry: expiry}, err
}

func (a *app) installationOf(ctx context.Context, repo Repo) (int64, error) {
	if repo == (Repo{}) {
		return 0, &Error{Message: "a GitHub App needs a repository or an installation id to act for", kind: ErrUnauthorized}
	}
	found, err := ask(ctx, a.client, hasID, func() (*github.Installation, *github.Response, error) {
		return a.client.api.Apps.FindRepositoryInstallation(ctx, repo.Owner, repo.Name)
	})
	return found.GetID(), err
}

// installationCredential makes the tokens of one installation. With id 0, that is the one that covers repo.
func (a *app) installationCredential(id int64, repo Repo) *credential {
	return &credential{renewable: true, newToken: func(ctx context.Context) (_ *oauth2.Token, err error) {
		if id == 0 {
			if id, err = a.installationOf(ctx, repo); err != nil {
				return nil, err
			}
		}
		made, err := ask(ctx, a.client, hasToken, func() (*github.InstallationToken, *github.Response, error) {
			return a.client.api.Apps.CreateInstallationToken(ctx, id, &github.InstallationTokenOptions{})
		})
		if err != nil {
			return nil, err
		}
		a.client.session.opts.OnToken(made.GetToken())
		return &oauth2.Token{AccessToken: made.GetToken(), Expiry: made.GetExpiresAt().Time}, nil
	}}
}

// Installation is a GitHub App on one account.
type Installation struct {
	ID        int64
	Account   string
	Suspended bool
	// Client acts as this installation. It shares its waits with the client that listed it.
	Client *Client
}

// Installations lists where the client's App is installed.
func (c *Client) Installations(ctx context.Context) ([]Installation, error) {
	if c.session.app == nil {
		return nil, &Error{Message: "listing installations needs a GitHub App's id and key", kind: ErrUnauthorized}
	}
	convert := func(i *github.Installation) Installation {
		return Installation{
			ID: i.GetID(), Account: i.GetAccount().GetLogin(), Suspended: i.SuspendedAt != nil,
			Client: c.session.app.clientFor(i.GetID()),
		}
	}
	return allPages(ctx, c, hasID, convert, func(page github.ListOptions) ([]*github.Installation, *github.Response, error) {
		return c.session.app.client.api.Apps.ListInstallations(ctx, &page)
	})
}

// InstallationRepositories lists the repositories that the client's installation covers.
func (c *Client) InstallationRepositories(ctx context.Context) ([]Repository, error) {
	return allPages(ctx, c, hasName, toRepository, func(page github.ListOptions) ([]*github.Repository, *github.Response, error) {
		list, resp, err := c.api.Apps.ListRepos(ctx, &page)
		if list == nil {
			return nil, resp, err
		}
		return list.Repositories, resp, nil
	})
}

// ForRepo returns the client that acts on repo: for an App, that of the installation which
// covers it, and otherwise c itself.
func (c *Client) ForRepo(ctx context.Context, repo Repo) (*Client, error) {
	if c.session.app == nil {
		return c, nil
	}
	id, err := c.session.app.installationOf(ctx, repo)
	if err != nil {
		return nil, err
	}
	return c.session.app.clientFor(id), nil
}

func (a *app) clientFor(installation int64) *Client {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.installations[installation] == nil {
		a.installations[installation] = a.client.session.newClient(a.installationCredential(installation, Repo{}))
	}
	return a.installations[installation]
}
