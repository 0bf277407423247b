package command

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// OpenRepository connects to the repository that gets the pull requests. named is the flag --repo.
// Git uses the checkout's origin. Without a checkout, it uses the repository's address on GitHub.
func OpenRepository(ctx context.Context, env Env, named string) (bot.Repository, error) {
	name, err := repoName(ctx, env, named)
	if err != nil {
		return bot.Repository{}, err
	}
	client, err := NewClient(env, name)
	if err != nil {
		return bot.Repository{}, err
	}
	repository := env.GitHub.Connect(client, name)
	if checkout, err := git.Open(ctx, env.Path("."), env.Environ); err == nil {
		origin, err := checkout.Origin(ctx)
		if err != nil {
			return bot.Repository{}, err
		}
		repository.Remote.URL, repository.Remote.PushURL = origin.URL, origin.PushURL
	}
	return repository, nil
}

// Connect returns a repository that git reaches at its web address, with the client's token.
func (g GitHub) Connect(client *ghclient.Client, name ghclient.Repo) bot.Repository {
	page := g.WebURL + "/" + name.String()
	remote := git.Remote{URL: page + ".git", Token: client.Token}
	for _, address := range []string{g.APIURL, g.WebURL} {
		if parsed, err := url.Parse(address); err == nil {
			remote.TokenHosts = append(remote.TokenHosts, parsed.Host)
		}
	}
	return bot.Repository{Forge: pullreq.Forge{Client: client, Repo: name}, Remote: remote, WebURL: page, RunURL: g.RunURL}
}

// repoName is --repo, else GITHUB_REPOSITORY, else what the origin remote names.
func repoName(ctx context.Context, env Env, named string) (ghclient.Repo, error) {
	const hint = "pass --repo OWNER/NAME, or set GITHUB_REPOSITORY"
	named = cmp.Or(named, env.GitHub.Repository)
	if named != "" {
		repo, err := ghclient.ParseRepo(named)
		if err != nil {
			return repo, fault.Input("%w", err).Hint(hint)
		}
		return repo, nil
	}
	checkout, err := git.Open(ctx, env.Path("."), env.Environ)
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
