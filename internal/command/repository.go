package command

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// OpenRepository connects to the repository that gets the pull requests. named is the flag --repo.
// Git uses the checkout's origin where that leads to the repository, and else its address on GitHub.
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
	checkout, err := git.Open(ctx, env.Path("."), env.Environ)
	if err != nil {
		return repository, nil //nolint:nilerr // a checkout is optional
	}
	origin, err := checkout.Origin(ctx)
	if err != nil {
		return bot.Repository{}, err
	}
	checkedOut, isOnGitHub := env.GitHub.repositoryAt(checkout.OriginAsWritten(ctx))
	if isOnGitHub && !checkedOut.Equal(name) {
		if named == "" {
			err = requireSameRepository(ctx, client, checkedOut, name)
		}
		return repository, err
	}
	// The scratch clone has no SSH key in a workflow, nor the one that a checkout names for itself.
	if isOnGitHub && sshAddress.MatchString(cmp.Or(origin.PushURL, origin.URL)) && (env.GitHub.Repository != "" || checkout.HasOwnSSHCommand(ctx)) {
		return repository, nil
	}
	repository.Remote.URL, repository.Remote.PushURL = origin.URL, origin.PushURL
	return repository, nil
}

// sshAddress matches USER@HOST:PATH and ssh://[USER@]HOST. One of its groups is the host.
var sshAddress = regexp.MustCompile(`^(?:ssh://(?:[^@/]+@)?([^:/]+)|[^@/]+@([^:/]+):)`)

// repositoryAt returns the repository that a git address names, if it is on this GitHub.
func (g GitHub) repositoryAt(address string) (ghclient.Repo, bool) {
	address = git.Remote{URL: address}.PublicURL()
	repo, repoErr := ghclient.ParseRepo(address)
	web, webErr := url.Parse(g.WebURL)
	if repoErr != nil || webErr != nil {
		return repo, false
	}
	if match := sshAddress.FindStringSubmatch(address); match != nil {
		return repo, strings.EqualFold(match[1]+match[2], web.Hostname())
	}
	return repo, strings.HasPrefix(strings.ToLower(address), strings.ToLower(g.WebURL)+"/")
}

// requireSameRepository lets two names pass only if one is the other's from before a rename.
func requireSameRepository(ctx context.Context, client *ghclient.Client, checkedOut, workflows ghclient.Repo) error {
	ours, err := client.Repository(ctx, workflows)
	if err != nil {
		return err
	}
	theirs, err := client.Repository(ctx, checkedOut)
	if err != nil && !errors.Is(err, ghclient.ErrNotFound) {
		return err
	}
	if err != nil || !theirs.Repo.Equal(ours.Repo) {
		return fault.Input("the checkout is of %s, but GITHUB_REPOSITORY is %s", checkedOut, workflows).
			Hint("say which gets the pull request, with --repo %s (the input repo) and a token that can write there", checkedOut)
	}
	return nil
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
