package tfregistry

import (
	"context"
	"crypto/sha256"
	"encoding/hex"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/sys/download"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// archiveLink is a registry's answer about one build of a version.
type archiveLink struct {
	URL    string `json:"download_url"`
	SHA256 string `json:"shasum"`
}

func (l archiveLink) checksum() []byte {
	sum, _ := hex.DecodeString(l.SHA256)
	return sum
}

func (l archiveLink) complete() bool { return l.URL != "" && len(l.checksum()) == sha256.Size }

// Archive downloads a version's zip archive for this platform, and checks it against the
// registry's checksum. The caller closes it.
func (p *Provider) Archive(ctx context.Context, version *semver.Version) (*download.Reply, error) {
	address, err := p.endpoint(ctx, version.String(), "download", thisPlatform.OS, thisPlatform.Arch)
	if err != nil {
		return nil, err
	}
	link, final, err := getJSON(ctx, p, address, archiveLink.complete)
	if isNotFound(err) {
		return nil, fault.Input("%s has no %s %s for %s/%s", p.root.Host, p.address, version, thisPlatform.OS, thisPlatform.Arch).
			Hint("check the version, or run on a platform that the provider supports")
	} else if err != nil {
		return nil, err
	}
	archive, err := final.Parse(link.URL)
	if err != nil {
		return nil, fault.Failed("%s gives no valid download_url for %s %s", p.root.Host, p.address, version).
			Hint("tell the registry's operator, or set upstream.registry-url to a mirror")
	}
	// Archives often lie in another party's storage, which must not see the token.
	return p.get(ctx, archive, download.SameOrigin(archive, address), download.Request{Limit: maxArchive, SHA256: link.checksum()})
}
