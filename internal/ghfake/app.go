package ghfake

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const tokenLife = time.Hour

// App is a GitHub App.
type App struct {
	ID string
	// Key is the private key as PEM.
	Key []byte
	// Login is the App's bot user.
	Login string

	server      *Server
	id          int64
	publicKey   *rsa.PublicKey
	permissions Permissions
	// installations is guarded by the server's lock.
	installations []installation
}

type installation struct {
	id      int64
	account string
	repos   []*Repo
}

func (i installation) covers(r *Repo) bool {
	return strings.EqualFold(r.owner(), i.account) && (len(i.repos) == 0 || slices.Contains(i.repos, r))
}

// CreateApp registers an App, whose installation tokens last an hour of the server's clock.
func (s *Server) CreateApp(slug string, p Permissions) *App {
	id := s.newID()
	app := &App{ID: strconv.FormatInt(id, 10), Login: slug + "[bot]", server: s, id: id, permissions: p}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		s.report(err)
		return app
	}
	app.publicKey = &key.PublicKey
	app.Key = pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.apps = append(s.apps, app)
	return app
}

// Install installs the App on some of an account's repositories, or with none named on all.
// It returns the installation's id.
func (a *App) Install(account string, repos ...*Repo) int64 {
	id := a.server.newID()
	a.server.mu.Lock()
	defer a.server.mu.Unlock()
	a.installations = append(a.installations, installation{id, account, repos})
	return id
}

// asApp is for the routes that take an App's JWT in place of a token.
func asApp(handler func(*call, *App, []installation) error) func(*call) error {
	return func(c *call) error {
		c.server.mu.Lock()
		apps := slices.Clone(c.server.apps)
		c.server.mu.Unlock()

		var app *App
		var claims jwt.RegisteredClaims
		findKey := func(*jwt.Token) (any, error) {
			app = find(apps, func(a *App) bool { return a.ID == claims.Issuer })
			if app == nil {
				return nil, errNotFound
			}
			return app.publicKey, nil
		}
		_, err := jwt.ParseWithClaims(c.bearer(), &claims, findKey,
			jwt.WithValidMethods([]string{"RS256"}), jwt.WithTimeFunc(c.server.Now), jwt.WithIssuedAt(), jwt.WithExpirationRequired())
		if err != nil {
			return refuse(http.StatusUnauthorized, "A JSON web token could not be decoded")
		}
		if claims.ExpiresAt.Sub(c.server.Now()) > 10*time.Minute {
			return refuse(http.StatusUnauthorized, "'Expiration time' claim ('exp') is too far in the future")
		}
		c.server.mu.Lock()
		installations := slices.Clone(app.installations)
		c.server.mu.Unlock()
		return handler(c, app, installations)
	}
}

func listInstallations(c *call, app *App, all []installation) error {
	return c.json(http.StatusOK, page(c, all, app.wireInstallation))
}

func getRepoInstallation(c *call, app *App, all []installation) error {
	repo := c.server.Repo(c.req.PathValue("owner") + "/" + c.req.PathValue("repo"))
	for _, i := range all {
		if repo != nil && i.covers(repo) {
			return c.json(http.StatusOK, app.wireInstallation(i))
		}
	}
	return errNotFound
}

func createInstallationToken(c *call, app *App, all []installation) error {
	for _, i := range all {
		if i.id == c.number("installation_id") {
			g := &grant{user: c.server.user(app.Login), permissions: app.permissions, covers: i.covers, expires: c.server.Now().Add(tokenLife)}
			return c.json(http.StatusCreated, object{"token": c.server.issue("ghs_", g), "expires_at": g.expires})
		}
	}
	return errNotFound
}

func listInstallationRepos(c *call) error {
	if c.grant == nil || c.grant.covers == nil {
		return refuse(http.StatusForbidden, "You must authenticate with an installation access token in order to list repositories for an installation.")
	}
	repos := filter(c.server.allRepos(), c.grant.covers)
	return c.json(http.StatusOK, object{"total_count": len(repos), "repositories": page(c, repos, (*Repo).lockedWire)})
}

func (a *App) wireInstallation(i installation) object {
	s := a.server
	account := s.wireUser(i.account)
	// GitHub's description asks for an enterprise's fields here as well as a user's.
	account.set(object{"name": i.account, "slug": i.account, "created_at": s.Now(), "updated_at": s.Now()})
	self := s.APIURL + "/app/installations/" + strconv.FormatInt(i.id, 10)
	selection := "all"
	if len(i.repos) > 0 {
		selection = "selected"
	}
	return object{
		"id": i.id, "app_id": a.id, "app_slug": strings.TrimSuffix(a.Login, "[bot]"), "account": account,
		"target_id": account["id"], "target_type": "Organization", "repository_selection": selection,
		"access_tokens_url": self + "/access_tokens", "html_url": self, "repositories_url": s.APIURL + "/installation/repositories",
		"events": []string{}, "permissions": object{}, "created_at": s.Now(), "updated_at": s.Now(),
	}.fill(nil, "single_file_name suspended_by suspended_at")
}
