package tfregistry

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Download writes a version's zip archive for this platform to w, which is the caller's to limit.
// It fails when the archive does not have the checksum that the registry gives.
func (p *Provider) Download(ctx context.Context, version *semver.Version, w io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, downloadTime)
	defer cancel()
	address, err := p.endpoint(ctx, version.String(), "download", thisPlatform.OS, thisPlatform.Arch)
	if err != nil {
		return err
	}
	var answer struct {
		URL    string `json:"download_url"`
		SHA256 string `json:"shasum"`
	}
	final, err := p.getJSON(ctx, address, &answer)
	if errors.Is(err, errNotFound) {
		return fault.Input("%s has no %s %s for %s/%s", p.root.Host, p.address, version, thisPlatform.OS, thisPlatform.Arch)
	} else if err != nil {
		return err
	}
	archive, err := final.Parse(answer.URL)
	if err != nil || answer.URL == "" || answer.SHA256 == "" {
		return fault.Failed("%s: the answer lacks a valid download_url or shasum", printable(address))
	}

	// Archives often lie in another party's storage, which must not see the token.
	response, err := p.get(ctx, archive, sameOrigin(archive, address))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(w, hash), response.Body); err != nil {
		return fault.Failed("%s: %w", printable(archive), err)
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); !strings.EqualFold(sum, answer.SHA256) {
		return fault.Failed("%s has the SHA-256 %s, but the registry says %q", printable(archive), sum, answer.SHA256)
	}
	return nil
}
