package upstream

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// CatalogOptions set up a Catalog.
type CatalogOptions struct {
	GitHub *ghclient.Client
	// WebURL is GitHub's web address. It defaults to https://github.com.
	WebURL string
	// Registry makes the Source of an upstream in a provider registry. It makes no request.
	Registry func(config.Upstream, *Catalog) (Source, error)
	Log      progress.Log
}

// Catalog answers questions about upstreams. It asks each question once and keeps the answer,
// so a new release shows only in a new Catalog. It is safe for concurrent use.
type Catalog struct {
	opts CatalogOptions

	releases   memo[[]ghclient.Release]
	tags       memo[[]ghclient.Tag]
	commits    memo[ghclient.Commit]
	registries memo[[]Release]

	// shared is the Catalog that As made this one from, or nil.
	shared *Catalog
	// public says of each repository whether every identity can see it.
	public memo[bool]
}

// NewCatalog returns a Catalog that has asked nothing yet.
func NewCatalog(opts CatalogOptions) *Catalog {
	opts.WebURL = strings.TrimRight(cmp.Or(opts.WebURL, "https://github.com"), "/")
	opts.Log = cmp.Or(opts.Log, progress.Discard)
	return &Catalog{opts: opts}
}

// Source returns where an upstream's versions come from: its registry if it has one, else GitHub.
// It makes no request.
func (c *Catalog) Source(upstream config.Upstream) (Source, error) {
	if upstream.Registry == "" {
		source, err := c.github(upstream)
		if err != nil {
			return nil, err
		}
		return source, nil
	}
	if c.opts.Registry == nil {
		return nil, fault.Failed("cannot list the versions of %s: no provider registry is set up", upstream.Registry)
	}
	source, err := c.opts.Registry(upstream, c)
	if err != nil {
		return nil, err
	}
	return registrySource{registry: source, catalog: cmp.Or(c.shared, c), key: strings.ToLower(upstream.Registry) + " " + upstream.RegistryURL}, nil
}

// Releases lists the versions at an upstream's Source, highest first.
func (c *Catalog) Releases(ctx context.Context, upstream config.Upstream) ([]Release, error) {
	source, err := c.Source(upstream)
	if err != nil {
		return nil, err
	}
	return source.Releases(ctx)
}

// registrySource remembers the versions of a registry in the catalog.
type registrySource struct {
	registry Source
	catalog  *Catalog
	key      string
}

func (s registrySource) Releases(ctx context.Context) ([]Release, error) {
	releases, err := s.catalog.registries.get(ctx, s.key, func() ([]Release, error) { return s.registry.Releases(ctx) })
	return slices.Clone(releases), err
}

func (s registrySource) History(ctx context.Context, from *semver.Version, to Release) History {
	return s.registry.History(ctx, from, to)
}

func (c *Catalog) github(upstream config.Upstream) (*githubSource, error) {
	repo, err := ghclient.ParseRepo(upstream.GitHub)
	if err != nil {
		return nil, fault.Input("the upstream %q is not a GitHub repository", upstream.GitHub).Hint("set upstream.github to OWNER/NAME")
	}
	if web, err := url.Parse(c.opts.WebURL); err == nil && upstream.GitHubHost != "" && !strings.EqualFold(upstream.GitHubHost, web.Host) {
		return nil, fault.Input("the upstream %s is on %s, but this run talks to %s", repo, upstream.GitHubHost, web.Host).
			Hint("name a repository on %s, or set GITHUB_API_URL and GITHUB_SERVER_URL for GitHub Enterprise Server", web.Host)
	}
	if c.opts.GitHub == nil {
		return nil, fault.Failed("cannot ask about %s: there is no connection to GitHub", repo)
	}
	return &githubSource{catalog: c, repo: repo, policy: upstream}, nil
}

// Resolve returns the release of one version, such as that of --to, whatever the upstream's
// policy says. On GitHub a tag with no release will do. A registry is not asked: its version is
// all that a Release needs, so this works offline.
func (c *Catalog) Resolve(ctx context.Context, upstream config.Upstream, version string) (Release, error) {
	if upstream.Registry != "" {
		parsed, err := config.ParseVersion(version)
		return Release{Version: parsed}, err
	}
	source, err := c.github(upstream)
	if err != nil {
		return Release{}, err
	}
	return source.resolve(ctx, version)
}

// Tagged returns release with its Tag and Assets. It asks GitHub only if release has no tag, so
// Release{Version: pinned} can stand for a pinned release until more is needed.
func (c *Catalog) Tagged(ctx context.Context, upstream config.Upstream, release Release) (Release, error) {
	if release.Tag != "" {
		return release, nil
	}
	upstream.Registry = ""
	return c.Resolve(ctx, upstream, release.Version.String())
}

// ErrUntagged means that no version's tag is at a commit.
var ErrUntagged = errors.New("no version is tagged there")

// minCommitPrefix is git's shortest default abbreviation.
const minCommitPrefix = 7

// TagOfCommit returns the highest version that is tagged at the commit whose id starts with prefix.
// Only Version and Tag are set. Without one, the error matches ErrUntagged.
func (c *Catalog) TagOfCommit(ctx context.Context, upstream config.Upstream, prefix string) (Release, error) {
	source, err := c.github(upstream)
	if err != nil {
		return Release{}, err
	}
	tags, err := source.tags(ctx)
	if err != nil {
		return Release{}, err
	}
	tags = slices.DeleteFunc(slices.Clone(tags), func(tag ghclient.Tag) bool {
		return len(prefix) < minCommitPrefix || !strings.HasPrefix(tag.Commit, strings.ToLower(prefix))
	})
	if releases := source.fromTags(tags); len(releases) > 0 {
		return releases[0], nil
	}
	return Release{}, fault.Input("commit %s of %s: %w", prefix, source.repo, ErrUntagged)
}

// CommitOfTag returns the id of the commit that a tag of the upstream leads to.
func (c *Catalog) CommitOfTag(ctx context.Context, upstream config.Upstream, tag string) (string, error) {
	source, err := c.github(upstream)
	if err != nil {
		return "", err
	}
	commit, err := source.commit(ctx, tag)
	return commit.SHA, err
}
