package plugin

import (
	"context"
	"io"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/sys/download"
)

// AddProvider is InstallProvider for an archive that fetch writes.
func (c Cache) AddProvider(release string, fetch func(io.Writer) error) error {
	return c.InstallProvider(release, func() (*download.Reply, error) { return download.Save(pipe(fetch), maxDownload, nil) })
}

func (c Cache) openAsset(ctx context.Context, repository string, version *semver.Version, name string) (io.ReadCloser, error) {
	if c.OpenAsset != nil {
		return c.OpenAsset(ctx, repository, version, name)
	}
	return pipe(func(w io.Writer) error { return c.Asset(ctx, repository, version, name, w) }), nil
}

func pipe(write func(io.Writer) error) io.ReadCloser {
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(write(writer)) }()
	return reader
}
