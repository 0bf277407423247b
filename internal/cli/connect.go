package cli

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
)

func (a *app) token() string {
	return cmp.Or(strings.TrimSpace(a.getenv("GITHUB_TOKEN")), strings.TrimSpace(a.getenv("GH_TOKEN")))
}

// requireToken refuses early, so that no work is done for a pull request that cannot be opened.
func (a *app) requireToken() error {
	if a.token() != "" || a.getenv("SDKREGEN_APP_ID") != "" {
		return nil
	}
	return fault.Input("there is no GitHub token to publish with").
		Hint("set GITHUB_TOKEN (for example to `gh auth token`), or SDKREGEN_APP_ID and SDKREGEN_APP_KEY; --dry-run and --local need none")
}

func (a *app) clientOptions(apiURL, token string) ghclient.Options {
	return ghclient.Options{
		APIURL: apiURL, Token: token, UserAgent: "sdkregen/" + ownVersion(), OnToken: a.log.Mask, Sleep: a.Sleep,
		OnWait: func(reason string, d time.Duration) {
			a.log.Infof("waiting %s: %s", d.Round(time.Millisecond), reason)
		},
	}
}

// github returns a client with the credentials in the environment, or an anonymous one. An App
// acts through its installation on repo, which may be zero.
func (a *app) github(repo ghclient.Repo) (*ghclient.Client, error) {
	if _, err := a.upstreamGitHub(); err != nil {
		return nil, err
	}
	options := a.clientOptions(a.apiURL(), a.token())
	options.GraphQLURL, options.Repo = a.getenv("GITHUB_GRAPHQL_URL"), repo
	if id, key := strings.TrimSpace(a.getenv("SDKREGEN_APP_ID")), a.getenv("SDKREGEN_APP_KEY"); id != "" || key != "" {
		options.Token, options.AppID, options.AppKey = "", id, []byte(key)
		if key != "" && !strings.Contains(key, "-----BEGIN") {
			var err error
			if options.AppKey, err = os.ReadFile(a.path(key)); err != nil {
				return nil, fault.Input("SDKREGEN_APP_KEY is neither a PEM key nor a readable file").Hint("set it to the App's private key, or to that file's path")
			}
		}
	}
	client, err := ghclient.New(options)
	if err != nil {
		return nil, fault.Input("%w", err)
	}
	return client, nil
}

// upstreamGitHub returns a client for the upstreams where they are on another GitHub than the
// repository, as for an Enterprise Server's users. Otherwise it returns nil.
func (a *app) upstreamGitHub() (*ghclient.Client, error) {
	server := a.getenv("SDKREGEN_UPSTREAM_SERVER_URL")
	if server == "" {
		return nil, nil
	}
	client, err := ghclient.New(a.clientOptions(apiOf(server), strings.TrimSpace(a.getenv("SDKREGEN_UPSTREAM_TOKEN"))))
	if err != nil {
		return nil, fault.Input("SDKREGEN_UPSTREAM_SERVER_URL: %w", err).Hint("set it to a web address, such as https://github.com")
	}
	return client, nil
}

func apiOf(server string) string {
	if server = strings.TrimSuffix(server, "/"); server != "" && server != "https://github.com" {
		return server + "/api/v3"
	}
	return "https://api.github.com"
}

func (a *app) apiURL() string {
	return strings.TrimSuffix(cmp.Or(a.getenv("GITHUB_API_URL"), apiOf(a.getenv("GITHUB_SERVER_URL"))), "/")
}

func (a *app) webURL() string {
	derived := strings.Replace(strings.TrimSuffix(a.apiURL(), "/api/v3"), "://api.", "://", 1)
	return strings.TrimSuffix(cmp.Or(a.getenv("GITHUB_SERVER_URL"), derived), "/")
}

func (a *app) catalog(client *ghclient.Client) *upstream.Catalog {
	options := upstream.CatalogOptions{GitHub: client, WebURL: a.webURL(), Registry: tfregistry.Sources(a.getenv, a.log), Log: a.log}
	// Making client has checked these settings.
	if other, _ := a.upstreamGitHub(); other != nil {
		options.GitHub, options.WebURL = other, strings.TrimSuffix(a.getenv("SDKREGEN_UPSTREAM_SERVER_URL"), "/")
	}
	return upstream.NewCatalog(options)
}

func (a *app) bot(client *ghclient.Client) *bot.Bot {
	return &bot.Bot{Catalog: a.catalog(client), Log: a.log, Environ: a.Environ, Getenv: a.getenv}
}

// reader returns a client for commands that only read upstreams, and so need no repository.
func (a *app) reader(ctx context.Context) (*ghclient.Client, error) {
	var repo ghclient.Repo
	if a.getenv("SDKREGEN_APP_ID") != "" {
		repo, _ = a.repoName(ctx, "")
	}
	return a.github(repo)
}

// repoName is --repo, else GITHUB_REPOSITORY, else what the origin remote names.
func (a *app) repoName(ctx context.Context, named string) (ghclient.Repo, error) {
	const hint = "pass --repo OWNER/NAME, or set GITHUB_REPOSITORY"
	if named = cmp.Or(named, a.getenv("GITHUB_REPOSITORY")); named != "" {
		repo, err := ghclient.ParseRepo(named)
		if err != nil {
			return repo, fault.Input("%w", err).Hint(hint)
		}
		return repo, nil
	}
	checkout, err := git.Open(ctx, a.path("."), a.Environ)
	if err != nil {
		return ghclient.Repo{}, err
	}
	origin := git.Remote{URL: checkout.OriginAsWritten(ctx)}.PublicURL()
	repo, err := ghclient.ParseRepo(origin)
	if err != nil || !strings.Contains(origin, ":") || strings.HasPrefix(origin, "file:") {
		return repo, fault.Input("the origin remote names no GitHub repository").Hint(hint + "; --local needs none")
	}
	return repo, nil
}

// repository connects to the repository that gets the pull requests. Git uses the checkout's
// origin. Without a checkout, it uses the repository's address on GitHub.
func (a *app) repository(ctx context.Context, named string) (bot.Repository, error) {
	name, err := a.repoName(ctx, named)
	if err != nil {
		return bot.Repository{}, err
	}
	client, err := a.github(name)
	if err != nil {
		return bot.Repository{}, err
	}
	remote := git.Remote{URL: a.webURL() + "/" + name.String() + ".git"}
	if checkout, err := git.Open(ctx, a.path("."), a.Environ); err == nil {
		if remote, err = checkout.Origin(ctx); err != nil {
			return bot.Repository{}, err
		}
	}
	return a.repositoryAt(client, name, remote), nil
}

func (a *app) repositoryAt(client *ghclient.Client, name ghclient.Repo, remote git.Remote) bot.Repository {
	remote.Token = client.Token
	for _, address := range []string{a.apiURL(), a.webURL()} {
		if parsed, err := url.Parse(address); err == nil {
			remote.TokenHosts = append(remote.TokenHosts, parsed.Host)
		}
	}
	repository := bot.Repository{Forge: pullreq.Forge{Client: client, Repo: name}, Remote: remote, WebURL: a.webURL() + "/" + name.String()}
	if run, home := a.getenv("GITHUB_RUN_ID"), a.getenv("GITHUB_REPOSITORY"); run != "" && home != "" {
		repository.RunURL = a.webURL() + "/" + home + "/actions/runs/" + url.PathEscape(run)
	}
	return repository
}
