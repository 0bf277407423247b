package pypi

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/sdkregen/sdkregen/internal/sys/download"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Release is one version of a project. The zero value is no release.
type Release struct {
	// Name is normalised.
	Name, Version string
	// Yanked is whether all of the release's files are.
	Yanked bool
	// files has the best one first.
	files []file
}

func (r Release) String() string { return r.Name + " " + r.Version }

// IsPrerelease reports whether the version is an alpha, a beta, a candidate or a development release.
func (r Release) IsPrerelease() bool { return isPrerelease(r.Version) }

// IsPure reports whether the release needs no compiled code, as far as its files' names tell.
func (r Release) IsPure() bool {
	return !strings.HasSuffix(r.files[0].name, ".whl") || strings.HasSuffix(r.files[0].name, "-any.whl")
}

// WithHashes narrows a release to the files that a project pins, each as ALGORITHM:DIGEST.
// ok is false, and the release stays whole, if the index's hashes rule out every file.
func (r Release) WithHashes(hashes []string) (narrowed Release, ok bool) {
	matching := slices.DeleteFunc(slices.Clone(r.files), func(f file) bool {
		hasOtherDigest := false
		for _, hash := range hashes {
			algorithm, digest, _ := strings.Cut(hash, ":")
			if strings.EqualFold(f.hashes[algorithm], digest) {
				return false
			}
			hasOtherDigest = hasOtherDigest || f.hashes[algorithm] != ""
		}
		return hasOtherDigest
	})
	if len(matching) > 0 {
		r.files = matching
	}
	return r, len(matching) > 0
}

// Releases are a project's releases, highest first. A list from an index is never empty.
type Releases []Release

// Find returns the release of one version, also if it is yanked.
func (r Releases) Find(version string) (Release, error) {
	if !IsVersion(version) {
		return Release{}, fault.Input("%.60q is not a version of %s", version, r[0].Name).Hint("write one such as %s", r[0].Version)
	}
	for _, release := range r {
		if Compare(release.Version, version) == 0 {
			return release, nil
		}
	}
	return Release{}, fault.Input("%s %s was %w on %s", r[0].Name, version, ErrNotFound, r[0].files[0].from.host).
		Hint("its highest version there is %s", r[0].Version)
}

// Highest returns what an installer would choose in a range. That is a yanked release only if the
// range pins it, and a prerelease only if the range names one or allows nothing else.
func (r Releases) Highest(allowed Range) (Release, error) {
	if pinned := allowed.Exact(); pinned != "" && allowed.Allows(pinned) {
		return r.Find(pinned)
	}
	for _, acceptPrerelease := range []bool{allowed.namesPrerelease(), true} {
		for _, release := range r {
			if !release.Yanked && (acceptPrerelease || !release.IsPrerelease()) && allowed.Allows(release.Version) {
				return release, nil
			}
		}
	}
	return Release{}, fault.Input("a release of %s%s was %w on %s", r[0].Name, allowed, ErrNotFound, r[0].files[0].from.host).
		Hint("its highest version there is %s, and yanked ones do not count", r[0].Version)
}

// Releases lists a project's releases. If no index has the project, the error matches ErrNotFound.
func (c *Client) Releases(ctx context.Context, search Search, name string) (Releases, error) {
	if !IsName(name) {
		return nil, fault.Input("%.60q is not the name of a Python package", name)
	}
	name = Normalize(name)
	if search.err != nil {
		return nil, fmt.Errorf("cannot look up %s: %w", name, search.err)
	}
	var files []file
	var hosts []string
	for _, index := range search.indexes {
		ask, _ := c.pages.LoadOrStore([2]any{index, name}, sync.OnceValues(func() ([]file, error) { return c.list(ctx, index, name) }))
		listed, err := ask.(func() ([]file, error))()
		if err != nil {
			return nil, err
		}
		files, hosts = append(files, listed...), append(hosts, index.host())
		if len(files) > 0 && !search.merge {
			break
		}
	}
	releases := groupByVersion(name, files)
	if len(releases) == 0 {
		return nil, fault.Input("the package %s was %w on %s", name, ErrNotFound, strings.Join(slices.Compact(hosts), " or ")).
			Hint("check the name; PIP_INDEX_URL or UV_DEFAULT_INDEX names another index")
	}
	return releases, nil
}

// list returns a project's wheels and source distributions on one index, or none.
func (c *Client) list(ctx context.Context, index Index, name string) ([]file, error) {
	from, err := c.connect(index)
	if err != nil {
		return nil, err
	}
	var files []file
	reply, err := c.get(ctx, from, from.base.JoinPath(name+"/"), "the releases of "+name, download.Request{
		Accept: acceptedForms, Limit: maxPageSize,
		Check: func(reply *download.Reply) error {
			page, err := reply.Bytes()
			if err == nil {
				files, err = parsePage(page, reply.Header.Get("Content-Type"), reply.URL)
			}
			return err
		},
	})
	if download.Status(err) == http.StatusNotFound {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(f file) bool { return versionOf(name, f.name) == "" })
	for i := range files {
		files[i].from = from
	}
	return files, reply.Close()
}
