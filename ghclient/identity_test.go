package ghclient_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/oauth2"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/ghfake"
)

func TestViewer(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	same(t, must(s.Viewer(ctx)), actions)
	same(t, must(s.Viewer(ctx)), actions)
	same(t, len(s.gh.Requests(ghfake.API)), 1)

	token := s.gh.Token("alice", ghfake.ReadOnly)
	client := s.connect(ghclient.Options{Token: token + "\r\n"})
	alice := must(client.Viewer(ctx))
	same(t, fmt.Sprintf("%d+%s@users.noreply.github.com", alice.ID, alice.Login), s.gh.Email("alice"))
	same(t, alice.Bot, false)
	same(t, must(client.Token(ctx)), token)
}

func TestAppTokensAreRenewed(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	s.repo.Configure(func(to *ghfake.Settings) { to.Private = true })
	app := s.gh.CreateApp("regen", ghfake.ReadWrite)
	app.Install("acme")
	var masked []string
	client := s.connect(ghclient.Options{AppID: app.ID, AppKey: app.Key, Repo: widgets, OnToken: func(token string) { masked = append(masked, token) }})
	use := func(after time.Duration, tokens int) {
		t.Helper()
		s.gh.Advance(after)
		check(t, errorOf(client.Repository(ctx, widgets)))
		current := must(client.Token(ctx))
		same(t, masked[tokens-1:], []string{current})
	}
	use(0, 1)
	use(40*time.Minute, 1)
	use(15*time.Minute, 2) // close to its end
	use(2*time.Hour, 3)    // expired unnoticed
	s.gh.Revoke(masked[2])
	use(0, 4)
	same(t, must(client.Viewer(ctx)).Login, "regen[bot]")
}

func TestInstallations(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	s.gh.CreateRepo("acme/left-out")
	s.gh.CreateRepo("other/thing")
	app := s.gh.CreateApp("regen", ghfake.ReadWrite)
	id := app.Install("acme", s.repo)
	app.Install("other")
	client := s.connect(ghclient.Options{AppID: app.ID, AppKey: app.Key})

	var got []string
	installed := must(client.Installations(ctx))
	for _, installation := range installed {
		for _, repo := range must(installation.Client.InstallationRepositories(ctx)) {
			got = append(got, installation.Account+": "+repo.Repo.String())
		}
	}
	same(t, got, []string{"acme: acme/widgets", "other: other/thing"})
	same(t, must(client.ForRepo(ctx, widgets)) == installed[0].Client, true)
	same(t, must(s.ForRepo(ctx, widgets)) == s.Client, true)
	fails(t, errorOf(client.ForRepo(ctx, ghclient.Repo{Owner: "acme", Name: "left-out"})), ghclient.ErrNotFound, "Install App")
	fails(t, errorOf(client.Token(ctx)), ghclient.ErrUnauthorized, "installation id")
	fails(t, errorOf(s.Installations(ctx)), ghclient.ErrUnauthorized, "id and key")

	wrongID := s.connect(ghclient.Options{AppID: "7", AppKey: app.Key, InstallationID: id})
	fails(t, errorOf(wrongID.Viewer(ctx)), ghclient.ErrUnauthorized, "App's id")

	for name, key := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(string(app.Key), "\n", "\r\n"),
		"escaped":      `"` + strings.ReplaceAll(string(app.Key), "\n", `\n`) + `"`,
		"one line":     strings.ReplaceAll(string(app.Key), "\n", " "),
	} {
		if _, err := s.connect(ghclient.Options{AppID: app.ID, AppKey: []byte(key), InstallationID: id}).Token(ctx); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for want, opts := range map[string]ghclient.Options{
		"API address":      {APIURL: "git.example.com/api/v3"},
		"no password":      {APIURL: "https://user:secret@git.example.com"},
		"GraphQL address":  {GraphQLURL: "graphql"},
		"copy it again":    {Token: "secret\nsecret"},
		"both its id":      {AppID: "1"},
		"not an RSA":       {AppID: "1", AppKey: bytes.Repeat([]byte("secret"), 9)},
		"its private key":  {AppKey: []byte("secret")},
		"must be positive": {MaxWait: -time.Second},
	} {
		if _, err := ghclient.New(opts); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRefusalsNameTheirFix(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	id, tree := s.openPull().NodeID, s.repo.Git("rev-parse", "main^{tree}")
	anonymous := s.connect(ghclient.Options{})
	readOnly := s.connect(ghclient.Options{Token: s.repo.ActionsToken(ghfake.ReadOnly)})
	create := func(c *ghclient.Client) error { return errorOf(c.CreatePullRequest(ctx, widgets, s.topic())) }

	fails(t, create(anonymous), ghclient.ErrUnauthorized, "set GITHUB_TOKEN")
	fails(t, errorOf(anonymous.Viewer(ctx)), ghclient.ErrUnauthorized, "GITHUB_TOKEN")
	fails(t, create(s.connect(ghclient.Options{Token: "stale"})), ghclient.ErrUnauthorized, "Bad credentials", "expired")
	fails(t, create(readOnly), ghclient.ErrForbidden, `"pull-requests: write", under permissions:`)
	fails(t, readOnly.AddLabels(ctx, widgets, 1, "x"), ghclient.ErrForbidden, `"issues: write" or "pull-requests: write"`)
	fails(t, errorOf(readOnly.CreateCommit(ctx, widgets, "x", tree)), ghclient.ErrForbidden, `"contents: write"`)
	fails(t, readOnly.MarkReady(ctx, id), ghclient.ErrForbidden, `"pull-requests: write"`)

	s.repo.Configure(func(to *ghfake.Settings) {
		*to = ghfake.Settings{ActionsCannotOpenPullRequests: true, NoAutoMerge: true, NoIssues: true, Private: true}
	})
	fails(t, create(s.Client), ghclient.ErrForbidden, "Allow GitHub Actions to create and approve pull requests", "Settings > Actions > General")
	fails(t, s.EnableAutoMerge(ctx, id, ""), nil, "Allow auto-merge")
	fails(t, errorOf(s.CreateIssue(ctx, widgets, "Broken", "")), nil, "Features")
	fails(t, errorOf(anonymous.Releases(ctx, widgets)), ghclient.ErrNotFound, "a private repository needs a token")
	s.repo.Configure(func(to *ghfake.Settings) { *to = ghfake.Settings{NoRequiredChecks: true} })
	fails(t, s.EnableAutoMerge(ctx, id, ""), nil, "required")
	s.repo.Configure(func(to *ghfake.Settings) { to.Archived = true })
	fails(t, create(s.Client), ghclient.ErrForbidden, "Unarchive")

	s.gh.Inject(ghfake.Fault{Status: http.StatusForbidden, Message: "refusing to allow a GitHub App to create or update workflow"})
	fails(t, errorOf(s.CreateCommit(ctx, widgets, "x", tree)), ghclient.ErrForbidden, "Workflows: write")
	s.gh.Inject(ghfake.Fault{Effect: ghfake.RateLimit, Wait: time.Hour})
	fails(t, errorOf(anonymous.Releases(ctx, widgets)), ghclient.ErrRateLimited, "Set a token")
}

func TestWebPageInPlaceOfTheAPI(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in</html>") })
	fails(t, errorOf(newScene(t).connect(ghclient.Options{APIURL: address}).Releases(t.Context(), widgets)), nil, "/api/v3")
}

func TestPublicRepositoryOfAnOrganizationThatBarsTheToken(t *testing.T) {
	s := newScene(t)
	barred := ghfake.Fault{Status: http.StatusForbidden, Message: "Resource protected by organization SAML enforcement."}
	s.gh.Inject(barred)
	same(t, must(s.Repository(t.Context(), widgets)).Repo, widgets)

	s.repo.Configure(func(to *ghfake.Settings) { to.Private = true })
	s.gh.Inject(barred)
	fails(t, errorOf(s.Repository(t.Context(), widgets)), ghclient.ErrForbidden, "Configure SSO")
}

// tokenQueue hands out its tokens in turn, and fails when none is left.
type tokenQueue struct{ tokens []*oauth2.Token }

var errNoTokenLeft = errors.New("no token left")

func (q *tokenQueue) Token() (*oauth2.Token, error) {
	if len(q.tokens) == 0 {
		return nil, errNoTokenLeft
	}
	next := q.tokens[0]
	q.tokens = q.tokens[1:]
	return next, nil
}

func TestCallersTokenSource(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	s.repo.Configure(func(to *ghfake.Settings) { to.Private = true })
	s.repo.Publish(ghfake.Release{Tag: "v1", Assets: ghfake.Files{"schema.json": "{}"}})
	hourly := &oauth2.Token{AccessToken: s.repo.ActionsToken(ghfake.ReadOnly), Expiry: today.Add(time.Hour)}
	lasting := &oauth2.Token{AccessToken: s.repo.ActionsToken(ghfake.ReadOnly)}
	last := &oauth2.Token{AccessToken: s.repo.ActionsToken(ghfake.ReadOnly)}
	client := s.connect(ghclient.Options{Token: "unused", TokenSource: &tokenQueue{[]*oauth2.Token{hourly, lasting, last}}})
	uses := func(want *oauth2.Token) {
		t.Helper()
		check(t, errorOf(client.Repository(ctx, widgets)))
		same(t, must(client.Token(ctx)), want.AccessToken)
	}
	uses(hourly)
	s.gh.Advance(55 * time.Minute)
	uses(lasting)
	s.gh.Revoke(lasting.AccessToken)
	uses(last)

	must(readAll(client.OpenAsset(ctx, widgets, must(client.Releases(ctx, widgets))[0].Assets[0].ID, noLimit)))
	same(t, s.gh.Requests(ghfake.Download)[0].Authorized, false)

	s.gh.Revoke(last.AccessToken)
	fails(t, errorOf(client.Repository(ctx, widgets)), errNoTokenLeft, "the token source failed")
	empty := s.connect(ghclient.Options{TokenSource: oauth2.StaticTokenSource(nil)})
	fails(t, errorOf(empty.Repository(ctx, widgets)), ghclient.ErrUnauthorized, "gave no token")
}
