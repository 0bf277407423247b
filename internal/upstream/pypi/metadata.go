package pypi

import (
	"bytes"
	"context"
	"io/fs"
	"net/mail"
	"strings"

	packaging "deps.dev/util/pypi"

	"github.com/sdkregen/sdkregen/internal/sys/cache"
	"github.com/sdkregen/sdkregen/internal/sys/download"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// Metadata is the part of a release's core metadata that says what kind of package it is.
type Metadata struct {
	// Requires are the normalised names of the packages that it needs with no extra.
	Requires []string
	// URLs are its project's addresses, and then its home page.
	URLs []string
}

// Metadata returns a release's metadata without downloading the release, or nil if its index
// does not serve that on its own.
func (c *Client) Metadata(ctx context.Context, release Release) (*Metadata, error) {
	best := release.files[0]
	if best.metadataHashes == nil {
		return nil, nil
	}
	want := strongest(best.metadataHashes)
	text, err := cache.ReadThrough(c.cachePath(want, ".metadata"), func() ([]byte, error) {
		address := *best.url
		address.Path, address.RawPath = address.Path+".metadata", ""
		reply, err := c.get(ctx, best.from, &address, "the metadata of "+release.String(), download.Request{Limit: maxMetadataSize})
		if err != nil {
			return nil, err
		}
		defer reply.Close()
		if err := want.check(reply.File); err != nil {
			return nil, fault.Failed("the metadata of %s from %s: %w", release, best.from.host, err)
		}
		return reply.Bytes()
	})
	if err != nil {
		return nil, err
	}
	return parseMetadata(text), nil
}

// ReadMetadata returns the metadata in an opened release, or nil if it has none.
func ReadMetadata(files fs.FS) *Metadata {
	inWheel, _ := fs.Glob(files, "*.dist-info/METADATA")
	for _, name := range append(inWheel, "PKG-INFO") {
		if text, err := textfile.ReadBytes(files, name, maxMetadataSize); err == nil {
			return parseMetadata(text)
		}
	}
	return nil
}

// parseMetadata reads the headers itself, because the library's reader prints to standard error.
func parseMetadata(text []byte) *Metadata {
	message, err := mail.ReadMessage(bytes.NewReader(append(text, '\n')))
	if err != nil {
		return nil
	}
	metadata := &Metadata{}
	for _, line := range message.Header["Requires-Dist"] {
		if dependency, err := packaging.ParseDependency(line); err == nil && !strings.Contains(dependency.Environment, "extra") {
			metadata.Requires = append(metadata.Requires, dependency.Name)
		}
	}
	for _, line := range message.Header["Project-Url"] {
		_, address, _ := strings.Cut(line, ",")
		metadata.URLs = append(metadata.URLs, strings.TrimSpace(address))
	}
	metadata.URLs = append(metadata.URLs, message.Header["Home-Page"]...)
	return metadata
}
