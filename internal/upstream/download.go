package upstream

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// The limits of downloads, in bytes.
const (
	maxSchemaDownload = 512 << 20
	maxAssetDownload  = 1 << 30
)

// Asset streams the file called name of a GitHub release. It works in private repositories.
func (c *Catalog) Asset(ctx context.Context, upstream config.Upstream, release Release, name string) (io.ReadCloser, error) {
	return c.asset(ctx, upstream, release, name, maxAssetDownload)
}

func (c *Catalog) asset(ctx context.Context, upstream config.Upstream, release Release, name string, limit int64) (io.ReadCloser, error) {
	source, err := c.github(upstream)
	if err != nil {
		return nil, err
	}
	if len(release.Assets) == 0 {
		if release, err = source.resolve(ctx, release.Version.String()); err != nil {
			return nil, err
		}
	}
	var names []string
	for _, asset := range release.Assets {
		if asset.Name == name {
			return c.opts.GitHub.OpenAsset(ctx, source.repo, asset.ID, limit)
		}
		names = append(names, asset.Name)
	}
	missing := fault.Input("the release %s of %s has no asset %q", release.Tag, source.repo, name)
	if len(names) == 0 {
		return nil, missing.Hint("it has no assets at all; if they are still being uploaded, a later run will find them")
	}
	return nil, missing.Hint("%s", config.Suggest(name, names))
}

// Schema downloads a release's schema from where the config says: a file of the repository at the
// tag, an asset or a URL. The bytes are as served, perhaps gzipped.
func (c *Catalog) Schema(ctx context.Context, upstream config.Upstream, from config.Schema, release Release) (data []byte, err error) {
	if from.URL == "" || strings.Contains(from.URL, "{tag}") {
		if release, err = c.Tagged(ctx, upstream, release); err != nil {
			return nil, err
		}
	}
	defer c.opts.Log.Start("Downloading the schema of " + release.Version.String()).Finish()
	fill := strings.NewReplacer("{version}", release.Version.String(), "{tag}", release.Tag).Replace
	switch {
	case from.Asset != "":
		return readSchema(c.asset(ctx, upstream, release, fill(from.Asset), maxSchemaDownload))
	case from.URL != "":
		address := strings.NewReplacer("{version}", release.Version.String(), "{tag}", escapeRef(release.Tag)).Replace(from.URL)
		data, err = readSchema(c.opts.GitHub.OpenURL(ctx, address, maxSchemaDownload))
		if errors.Is(err, ghclient.ErrNotFound) {
			return nil, fault.Input("there is no schema at %s", withoutQuery(address)).Hint("check schema.url: {version} has no v, and {tag} is the whole tag")
		}
		return data, err
	}
	source, err := c.github(upstream)
	if err != nil {
		return nil, err
	}
	data, err = readSchema(c.opts.GitHub.OpenFile(ctx, source.repo, release.Tag, fill(from.Path), maxSchemaDownload))
	if errors.Is(err, ghclient.ErrNotFound) {
		return nil, fault.Input("%s has no file %s at %s", source.repo, fill(from.Path), release.Tag).
			Hint("check schema.path; most providers keep it in %s", config.UsualSchemaPath("NAME"))
	}
	return data, err
}

// withoutQuery drops the part of an address that may hold a signature.
func withoutQuery(address string) string {
	before, _, _ := strings.Cut(address, "?")
	return before
}

// ReferencedSchema downloads the schema of another package that a $ref points into, from where
// Pulumi's and Pulumiverse's providers keep theirs.
func (c *Catalog) ReferencedSchema(ctx context.Context, name, version string) ([]byte, error) {
	const hint = "save that schema in the repository and name the file in schema.refs"
	parsed, err := config.ParseVersion(version)
	if err != nil || config.CheckName(name) != nil {
		return nil, fault.Input("cannot download the schema of %q at version %q", name, version).Hint(hint)
	}
	tag := "v" + parsed.String()
	defer c.opts.Log.Start("Downloading the schema of " + name + " " + tag).Finish()
	for _, owner := range []string{"pulumi", "pulumiverse"} {
		for _, file := range []string{config.UsualSchemaPath(name), "schema.json", "schema.yaml"} {
			repo := ghclient.Repo{Owner: owner, Name: "pulumi-" + name}
			data, err := readSchema(c.opts.GitHub.OpenFile(ctx, repo, tag, file, maxSchemaDownload))
			if !errors.Is(err, ghclient.ErrNotFound) {
				return data, err
			}
		}
	}
	return nil, fault.Input("neither pulumi/pulumi-%s nor pulumiverse/pulumi-%[1]s has a schema at %s", name, tag).Hint(hint)
}

func readSchema(body io.ReadCloser, err error) ([]byte, error) {
	var data []byte
	if err == nil {
		defer body.Close()
		data, err = spool(body)
	}
	switch _, explained := fault.KindOf(err); {
	case err == nil || explained:
		return data, err
	case errors.Is(err, ghclient.ErrTooLarge):
		return nil, fault.Input("the schema is larger than the limit of %d MiB", maxSchemaDownload>>20).Hint("check that the address names the schema")
	default:
		return nil, fault.Failed("cannot download the schema: %w", err)
	}
}

// spool reads a download by way of a file, so that one which runs past its limit costs no memory.
func spool(body io.Reader) ([]byte, error) {
	file, err := os.CreateTemp("", "sdkregen-download-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	_, err = io.Copy(file, body)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	return os.ReadFile(file.Name())
}
