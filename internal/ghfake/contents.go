package ghfake

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
)

const (
	maxInlineContent = 1 << 20
	maxFolderEntries = 1000
	maxPointerSize   = 200
	mediaRaw         = "application/vnd.github.raw"
)

type treeEntry struct {
	mode, kind, sha, path string
	size                  int
}

func (r *Repo) listTree(args ...string) ([]treeEntry, error) {
	out, err := r.git(append([]string{"ls-tree", "-z", "--long"}, args...)...)
	var entries []treeEntry
	for record := range strings.SplitSeq(out, "\x00") {
		if info, name, ok := strings.Cut(record, "\t"); ok {
			f := strings.Fields(info)
			size, _ := strconv.Atoi(f[3])
			entries = append(entries, treeEntry{mode: f[0], kind: f[1], sha: f[2], path: name, size: size})
		}
	}
	return entries, err
}

func (r *Repo) readBlob(sha string) ([]byte, error) { return r.run(nil, nil, "cat-file", "blob", sha) }

func (c *call) wantsRaw() bool { return strings.HasPrefix(c.req.Header.Get("Accept"), mediaRaw) }

var errBlobTooLarge = &refusal{
	http.StatusForbidden, "This API returns blobs up to 100 MB in size. The requested blob is too large to fetch via the API.",
	object{"resource": "Blob", "field": "data", "code": "too_large"},
}

func getTree(c *call) error {
	if len(c.repo.refs) == 0 {
		return errEmpty
	}
	sha := c.req.PathValue("tree_sha")
	if !isHex(sha) || len(sha) != 40 {
		sha = c.repo.resolve(sha)
	}
	args := []string{sha}
	if c.req.URL.Query().Has("recursive") {
		args = []string{"-r", "-t", sha}
	}
	entries, err := c.repo.listTree(args...)
	if err != nil {
		return errNotFound
	}
	shown := min(len(entries), c.repo.settings.maxTreeEntries())
	return c.json(http.StatusOK, object{
		"sha": sha, "url": c.repo.apiURL() + "/git/trees/" + sha, "truncated": shown < len(entries),
		"tree": mapSlice(entries[:shown], func(e treeEntry) object {
			entry := object{"path": e.path, "mode": e.mode, "type": e.kind, "sha": e.sha}
			if e.kind == "blob" {
				entry["size"] = e.size
			}
			return entry
		}),
	})
}

func getBlob(c *call) error {
	sha := c.req.PathValue("file_sha")
	if !isHex(sha) {
		return refuse(http.StatusUnprocessableEntity, "The sha parameter must be exactly 40 characters and contain only [0-9a-f].")
	}
	data, err := c.repo.readBlob(sha)
	switch {
	case err != nil:
		return errNotFound
	case len(data) > c.repo.settings.maxFileSize():
		return errBlobTooLarge
	case !c.wantsRaw():
		return errors.New("a blob as JSON is not simulated")
	}
	return c.bytes(mediaRaw, data)
}

func getContents(c *call) error {
	commit, name := c.repo.resolve(c.query("ref")), strings.Trim(c.req.PathValue("path"), "/")
	if commit == "" {
		return refuse(http.StatusNotFound, "No commit found for the ref %s", c.query("ref"))
	}
	entry := c.repo.lookUp(commit, name)
	switch {
	case entry.kind == "tree":
		entries, err := c.repo.listTree(commit, "--", cmp.Or(name, ".")+"/")
		if err != nil {
			return err
		}
		return c.json(http.StatusOK, mapSlice(entries[:min(len(entries), maxFolderEntries)], c.repo.wireContent))
	case entry.kind != "blob":
		return errNotFound
	case entry.size > c.repo.settings.maxFileSize():
		return errBlobTooLarge
	}
	data, err := c.repo.readBlob(entry.sha)
	if err != nil {
		return err
	}
	if c.wantsRaw() {
		return c.bytes(mediaRaw, data)
	}
	file := c.repo.wireContent(entry).set(object{"encoding": "none", "content": ""})
	if len(data) <= maxInlineContent {
		file.set(object{"encoding": "base64", "content": base64.StdEncoding.EncodeToString(data)})
	}
	return c.json(http.StatusOK, file)
}

// lookUp finds a path in a commit, and follows one symlink. It returns a zero entry for none.
func (r *Repo) lookUp(commit, name string) treeEntry {
	if name == "" {
		return treeEntry{kind: "tree"}
	}
	entries, _ := r.listTree(commit, "--", name)
	if len(entries) == 1 && entries[0].mode == "120000" {
		target, _ := r.readBlob(entries[0].sha)
		entries, _ = r.listTree(commit, "--", path.Join(path.Dir(name), string(target)))
	}
	if len(entries) != 1 {
		return treeEntry{}
	}
	return entries[0]
}

func (r *Repo) wireContent(e treeEntry) object {
	self := r.apiURL() + "/contents/" + (&url.URL{Path: e.path}).EscapedPath()
	entry := object{
		"name": path.Base(e.path), "path": e.path, "sha": e.sha, "size": e.size, "type": "dir", "url": self,
		"_links": object{"self": self}.fill(nil, "git html"),
	}.fill(nil, "git_url html_url download_url")
	if e.kind != "blob" {
		return entry
	}
	return entry.set(object{"type": "file", "download_url": r.server.store(path.Base(e.path), func() ([]byte, error) {
		data, err := r.readBlob(e.sha)
		defer r.lock()()
		if content, ok := r.lfs[string(data[:min(len(data), maxPointerSize)])]; ok {
			return content, nil
		}
		return data, err
	})})
}
