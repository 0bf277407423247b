package command

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
)

// GitHub says which GitHub to talk to, and as whom. Its addresses have no final slash.
type GitHub struct {
	APIURL, WebURL, GraphQLURL string
	// An App wins over Token. AppKey is a PEM key, or the path of one.
	Token, AppID, AppKey string
	// The upstreams may be on another GitHub than the repository, as for an Enterprise Server's users.
	UpstreamAPIURL, UpstreamWebURL, UpstreamToken string
	// Repository is the workflow's OWNER/NAME, and RunURL the page of its run. Outside one both are "".
	Repository, RunURL string
	UserAgent          string
	// Sleep, if set, replaces the waits between requests.
	Sleep func(context.Context, time.Duration) error
}

// RequireToken refuses early, so that no work is done for a pull request that cannot be opened.
func (g GitHub) RequireToken() error {
	if g.Token != "" || g.AppID != "" {
		return nil
	}
	return fault.Input("there is no GitHub token to publish with").
		Hint("set GITHUB_TOKEN (for example to `gh auth token`), or SDKREGEN_APP_ID and SDKREGEN_APP_KEY; --dry-run and --local need none")
}

func clientOptions(env Env, apiURL, token string) ghclient.Options {
	return ghclient.Options{
		APIURL: apiURL, Token: token, UserAgent: env.GitHub.UserAgent, OnToken: env.Log.Mask, Sleep: env.GitHub.Sleep,
		OnWait: func(reason string, d time.Duration) {
			env.Log.Infof("waiting %s: %s", d.Round(time.Millisecond), reason)
		},
	}
}

// NewClient returns a client with the credentials in env, or an anonymous one. An App acts through
// its installation on repo, which may be zero.
func NewClient(env Env, repo ghclient.Repo) (*ghclient.Client, error) {
	g := env.GitHub
	options := clientOptions(env, g.APIURL, g.Token)
	options.GraphQLURL, options.Repo = g.GraphQLURL, repo
	if g.AppID != "" || g.AppKey != "" {
		options.Token, options.AppID, options.AppKey = "", g.AppID, []byte(g.AppKey)
	}
	if g.AppKey != "" && !strings.Contains(g.AppKey, "-----BEGIN") {
		key, err := os.ReadFile(env.Path(g.AppKey))
		if err != nil {
			return nil, fault.Input("SDKREGEN_APP_KEY is neither a PEM key nor a readable file").Hint("set it to the App's private key, or to that file's path")
		}
		options.AppKey = key
	}
	client, err := ghclient.New(options)
	if err != nil {
		return nil, fault.Input("%w", err)
	}
	return client, nil
}

// NewBot returns a bot that reads upstreams through client, unless they are on another GitHub.
func NewBot(env Env, client *ghclient.Client) (*bot.Bot, error) {
	g := env.GitHub
	options := upstream.CatalogOptions{GitHub: client, WebURL: g.WebURL, Registry: tfregistry.Sources(env.Getenv, env.Log), Log: env.Log}
	if g.UpstreamWebURL != "" {
		other, err := ghclient.New(clientOptions(env, g.UpstreamAPIURL, g.UpstreamToken))
		if err != nil {
			return nil, fault.Input("SDKREGEN_UPSTREAM_SERVER_URL: %w", err).Hint("set it to a web address, such as https://github.com")
		}
		options.GitHub, options.WebURL = other, g.UpstreamWebURL
	}
	return &bot.Bot{Catalog: upstream.NewCatalog(options), Log: env.Log, Environ: env.Environ, Getenv: env.Getenv}, nil
}

// NewLocalBot is NewBot for commands that only read upstreams, and so need no repository on GitHub.
func NewLocalBot(ctx context.Context, env Env) (*bot.Bot, error) {
	var repo ghclient.Repo
	if env.GitHub.AppID != "" {
		repo, _ = repoName(ctx, env, "")
	}
	client, err := NewClient(env, repo)
	if err != nil {
		return nil, err
	}
	return NewBot(env, client)
}
