package tfregistry

import (
	"context"
	"runtime"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

type platform struct {
	OS   string `json:"os"`
	Arch string `json:"arch"`
}

var thisPlatform = platform{runtime.GOOS, runtime.GOARCH}

type versionList struct {
	Versions []listedVersion `json:"versions"`
}

type listedVersion struct {
	Version   string     `json:"version"`
	Platforms []platform `json:"platforms"`
}

// hasVersion tells a list from an empty or misshapen reply. A provider with no version gives a 404.
func (l versionList) hasVersion() bool {
	return slices.ContainsFunc(l.Versions, func(listed listedVersion) bool { return listed.Version != "" })
}

// Versions lists the versions that are built for this platform, highest first.
func (p *Provider) Versions(ctx context.Context) ([]*semver.Version, error) {
	address, err := p.endpoint(ctx, "versions")
	if err != nil {
		return nil, err
	}
	answer, _, err := getJSON(ctx, p, address, versionList.hasVersion)
	if isNotFound(err) {
		return nil, fault.Input("%s has no provider %s/%s", p.root.Host, p.address.Namespace, p.address.Type).
			Hint("check the address; a private provider needs a token in %s", p.TokenVariable())
	} else if err != nil {
		return nil, err
	}

	var versions []*semver.Version
	for _, entry := range answer.Versions {
		version, err := semver.NewVersion(entry.Version)
		// The protocol only recommends the list of platforms, so its absence rules nothing out.
		if err == nil && (entry.Platforms == nil || slices.Contains(entry.Platforms, thisPlatform)) {
			versions = append(versions, version)
		}
	}
	if len(versions) == 0 {
		return nil, fault.Failed("no version of %s is built for %s/%s", p.address, thisPlatform.OS, thisPlatform.Arch).
			Hint("run on a platform that the provider supports")
	}
	slices.SortFunc(versions, func(a, b *semver.Version) int { return upstream.CompareVersions(b, a) })
	return slices.CompactFunc(versions, (*semver.Version).Equal), nil
}
