package pydeps

import (
	"context"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// runtimeName is Pulumi's own package, which every SDK needs.
const runtimeName = "pulumi"

// MayBeSDK is false where the project's own files show that a package is no Pulumi SDK.
func (d Dependency) MayBeSDK() bool {
	if !d.FromIndex() && d.Path == "" && !d.locked {
		// Nothing more can be found out about a link.
		return strings.Contains(strings.ToLower(d.Name+d.URL), runtimeName) && d.Name != runtimeName || strings.Contains(d.URL, "sdk/python")
	}
	return d.Name != runtimeName && (d.namesPulumi() || !d.locked || slices.Contains(d.requires, runtimeName))
}

// namesPulumi covers pulumi-aws, pulumiverse-scaleway and lbrlabs-pulumi-eks.
func (d Dependency) namesPulumi() bool { return strings.Contains(d.Name, runtimeName) }

// needsLikeSDK reports whether a package needs what the generator makes every SDK need.
func needsLikeSDK(requires []string) bool {
	return slices.Contains(requires, runtimeName) && slices.Contains(requires, "semver")
}

// Resolved is a dependency with its release on an index.
type Resolved struct {
	// Release is the pinned one, or the highest that the range allows.
	Release  pypi.Release
	Releases pypi.Releases
	// HashesDiffer is set where the project pins files that the index does not have for that version.
	HashesDiffer bool
}

// Resolve finds the release that a dependency from an index installs.
func (d Dependency) Resolve(ctx context.Context, client *pypi.Client, search pypi.Search) (resolved Resolved, err error) {
	if resolved.Releases, err = client.Releases(ctx, search, d.Name); err != nil {
		return resolved, err
	}
	if d.Version == "" {
		resolved.Release, err = resolved.Releases.Highest(d.Range)
		return resolved, err
	}
	if resolved.Release, err = resolved.Releases.Find(d.Version); err != nil {
		return resolved, err
	}
	release, matches := resolved.Release.WithHashes(d.Hashes)
	resolved.Release, resolved.HashesDiffer = release, !matches
	return resolved, nil
}

// IsSDK tells whether a dependency from an index is a generated Pulumi SDK, with the least that it
// takes: the lock file, the names of the release's files, its metadata, and only then its content.
//
// useOf is asked about a package that nothing links to Pulumi. Unless the program calls it like
// an SDK, it is not downloaded, and an index that fails for it is no error.
func (d Dependency) IsSDK(ctx context.Context, client *pypi.Client, search pypi.Search, useOf func(name string) Import) (bool, error) {
	switch {
	case !d.MayBeSDK() || d.OnlyConstrained && useOf(d.Name) == NotImported:
		return false, nil
	case needsLikeSDK(d.requires):
		return true, nil
	}
	isLinked := d.namesPulumi() || d.locked
	isSDK, err := d.askIndex(ctx, client, search, func() bool { return isLinked || useOf(d.Name) == CalledLikeSDK })
	switch {
	case err == nil || isLinked || ctx.Err() != nil:
		return isSDK, err
	case useOf(d.Name) != CalledLikeSDK:
		return false, nil
	}
	return false, fault.Failed("cannot tell whether %s is a Pulumi SDK: %w", d.Name, err)
}

func (d Dependency) askIndex(ctx context.Context, client *pypi.Client, search pypi.Search, mayDownload func() bool) (bool, error) {
	resolved, err := d.Resolve(ctx, client, search)
	if err != nil && len(resolved.Releases) == 0 {
		return false, err
	}
	if err != nil {
		resolved.Release = resolved.Releases[0] // any release shows what kind of package it is
	}
	if !resolved.Release.IsPure() {
		return false, nil
	}
	metadata, _ := client.Metadata(ctx, resolved.Release) // some mirrors promise metadata that they lack
	switch {
	case metadata != nil && needsLikeSDK(metadata.Requires):
		return true, nil
	case metadata != nil && !slices.Contains(metadata.Requires, runtimeName) && !d.namesPulumi():
		return false, nil
	case metadata == nil && !mayDownload():
		return false, nil
	}
	files, err := client.Open(ctx, resolved.Release)
	if err != nil {
		return false, err
	}
	defer files.Close()
	return len(SDKPackages(files, ".")) > 0, nil
}
