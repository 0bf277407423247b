package ghfake

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Release is a release to publish.
type Release struct {
	// Tag is made at the default branch if it does not exist. A draft makes none.
	Tag string
	// Files are committed to the default branch first.
	Files      Files
	Notes      string
	Draft      bool
	Prerelease bool
	// Published is now when zero.
	Published time.Time
	Assets    Files
}

type release struct {
	given  Release
	id     int64
	assets []asset
}

type asset struct {
	id            int64
	name, content string
}

// Publish publishes a release, in place of any with the same tag.
func (r *Repo) Publish(rel Release) {
	if len(rel.Files) > 0 || r.Head("") == "" {
		r.Commit(Commit{Message: "Release " + rel.Tag, Files: rel.Files})
	}
	if !rel.Draft && (len(rel.Files) > 0 || r.Head(tags+rel.Tag) == "") {
		r.Tag(rel.Tag, "")
	}
	if rel.Published.IsZero() {
		rel.Published = r.server.Now()
	}
	made := &release{given: rel, id: r.server.newID()}
	for _, name := range slices.Sorted(maps.Keys(rel.Assets)) {
		made.assets = append(made.assets, asset{r.server.newID(), name, rel.Assets[name]})
	}
	defer r.lock()()
	r.dropRelease(rel.Tag)
	r.releases = append(r.releases, made)
}

// Withdraw deletes a tag and its release.
func (r *Repo) Withdraw(tag string) {
	defer r.lock()()
	r.dropRelease(tag)
	delete(r.listedTags, tag)
	r.server.report(r.updateRef("-d", tags+tag))
}

func (r *Repo) dropRelease(tag string) {
	r.releases = filter(r.releases, func(rel *release) bool { return rel.given.Tag != tag })
}

// Tag sets a tag, with no release, at a branch or commit. "" is the default branch.
func (r *Repo) Tag(name, at string) {
	defer r.lock()()
	r.server.report(r.updateRef(tags+name, cmp.Or(r.resolve(at), at, "HEAD")))
}

// ListTag adds a tag to the API's list only. It can name a commit of a real repository, which
// this one does not hold.
func (r *Repo) ListTag(name, commit string) {
	defer r.lock()()
	r.listedTags[name] = commit
}

func listTags(c *call) error {
	commits := maps.Clone(c.repo.listedTags)
	for full, ref := range c.repo.refs {
		if name, ok := strings.CutPrefix(full, tags); ok {
			commits[name] = cmp.Or(commits[name], ref.commit)
		}
	}
	api := c.repo.apiURL()
	return c.json(http.StatusOK, page(c, newestFirst(slices.Sorted(maps.Keys(commits))), func(name string) object {
		return object{
			"name": name, "node_id": "REF_" + name, "commit": object{"sha": commits[name], "url": api + "/commits/" + commits[name]},
			"zipball_url": api + "/zipball/" + name, "tarball_url": api + "/tarball/" + name,
		}
	}))
}

// maxListedReleases is where GitHub's list ends, although its links lead further.
const maxListedReleases = 1000

func listReleases(c *call) error {
	size, number := c.askedPage()
	if number > (maxListedReleases+size-1)/size {
		return refuse(http.StatusUnprocessableEntity, "Only the first %d results are available.", maxListedReleases)
	}
	visible := filter(c.repo.releases, func(rel *release) bool { return !rel.given.Draft || c.may(contents, CanWrite) })
	return c.json(http.StatusOK, page(c, newestFirst(visible), c.repo.wireRelease))
}

func getAsset(c *call) error {
	for _, rel := range c.repo.releases {
		for _, a := range rel.assets {
			if a.id != c.number("asset_id") {
				continue
			}
			if c.req.Header.Get("Accept") == "application/octet-stream" {
				return c.redirectToAsset(a)
			}
			return c.json(http.StatusOK, c.repo.wireAsset(rel, a))
		}
	}
	return errNotFound
}

// downloadAsset takes no token, so a private repository's assets need the API.
func downloadAsset(c *call) error {
	repo := c.server.Repo(c.req.PathValue("owner") + "/" + c.req.PathValue("repo"))
	if repo == nil {
		return errNotFound
	}
	defer repo.lock()()
	for _, rel := range repo.releases {
		for _, a := range rel.assets {
			if rel.given.Tag+"/"+a.name == c.req.PathValue("file") && !rel.given.Draft && !repo.settings.Private {
				return c.redirectToAsset(a)
			}
		}
	}
	return errNotFound
}

func (c *call) redirectToAsset(a asset) error {
	c.status = http.StatusFound
	c.header.Set("Location", c.server.store(a.name, func() ([]byte, error) { return []byte(a.content), nil }))
	return nil
}

func (r *Repo) wireRelease(rel *release) object {
	self := fmt.Sprintf("%s/releases/%d", r.apiURL(), rel.id)
	wire := node("RE", rel.id).set(object{
		"url": self, "assets_url": self + "/assets", "upload_url": self + "/assets{?name,label}",
		"html_url": r.URL() + "/releases/tag/" + rel.given.Tag, "tag_name": rel.given.Tag, "name": rel.given.Tag, "body": orNull(rel.given.Notes),
		"target_commitish": r.settings.defaultBranch(), "draft": rel.given.Draft, "prerelease": rel.given.Prerelease,
		"created_at": rel.given.Published, "published_at": rel.given.Published, "author": r.server.wireUser(r.owner()),
		"assets": mapSlice(rel.assets, func(a asset) object { return r.wireAsset(rel, a) }),
	}).fill(nil, "tarball_url zipball_url")
	if rel.given.Draft {
		wire["published_at"] = nil
	}
	return wire
}

func (r *Repo) wireAsset(rel *release, a asset) object {
	return node("RA", a.id).set(object{
		"url": fmt.Sprintf("%s/releases/assets/%d", r.apiURL(), a.id), "name": a.name, "size": len(a.content),
		"browser_download_url": r.URL() + "/releases/download/" + rel.given.Tag + "/" + url.PathEscape(a.name),
		"content_type":         "application/octet-stream", "state": "uploaded", "download_count": 0,
		"created_at": rel.given.Published, "updated_at": rel.given.Published,
	}).fill(nil, "digest label uploader")
}
