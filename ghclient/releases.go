package ghclient

import (
	"context"
	"errors"
	"time"

	"github.com/google/go-github/v62/github"
)

// Release is a GitHub release.
type Release struct {
	Tag        string
	Name       string
	Body       string
	URL        string
	Draft      bool
	Prerelease bool
	// Published is zero for a draft.
	Published time.Time
	Assets    []Asset
}

// Asset is a file attached to a release. [Client.OpenAsset] reads it.
type Asset struct {
	ID   int64
	Name string
	Size int64
}

// Releases lists a repository's releases, in no useful order. GitHub lists only the newest 1,000.
func (c *Client) Releases(ctx context.Context, repo Repo) ([]Release, error) {
	return allPages(ctx, c, isRelease, toRelease, func(page github.ListOptions) ([]*github.RepositoryRelease, *github.Response, error) {
		list, resp, err := c.api.Repositories.ListReleases(ctx, repo.Owner, repo.Name, &page)
		if e, ok := errors.AsType[*Error](err); ok && page.Page > 1 && e.mentions("only the first") {
			return []*github.RepositoryRelease{}, &github.Response{}, nil
		}
		return list, resp, err
	})
}

func toRelease(r *github.RepositoryRelease) Release {
	release := Release{
		Tag: r.GetTagName(), Name: r.GetName(), Body: r.GetBody(), URL: r.GetHTMLURL(),
		Draft: r.GetDraft(), Prerelease: r.GetPrerelease(), Published: r.GetPublishedAt().Time,
	}
	for _, a := range r.Assets {
		release.Assets = append(release.Assets, Asset{ID: a.GetID(), Name: a.GetName(), Size: int64(a.GetSize())})
	}
	return release
}
