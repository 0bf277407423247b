package upstream

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/download"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// maxSchemaDownload is in bytes.
const maxSchemaDownload = 512 << 20

// Asset streams the file called name of a GitHub release, up to limit bytes. It works in private repositories.
func (c *Catalog) Asset(ctx context.Context, upstream config.Upstream, release Release, name string, limit int64) (io.ReadCloser, error) {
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
		return nil, missing.Hint("it has no assets at all; if they are still being uploaded, a later run will find them; if it is only a tag, skip it with upstream.ignore")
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
		return readSchema(c.Asset(ctx, upstream, release, fill(from.Asset), maxSchemaDownload))
	case from.URL != "":
		address := strings.NewReplacer("{version}", release.Version.String(), "{tag}", escapeRef(release.Tag)).Replace(from.URL)
		data, err = c.schemaAt(ctx, address)
		if errors.Is(err, ghclient.ErrNotFound) || download.Status(err) == http.StatusNotFound {
			return nil, fault.Input("there is no schema at %s", download.Redact(address)).Hint("check schema.url: {version} has no v, and {tag} is the whole tag")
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

// schemaAt leaves an address on the run's own GitHub to its client, which signs requests to the API.
func (c *Catalog) schemaAt(ctx context.Context, address string) ([]byte, error) {
	if host, web := hostOf(address), hostOf(c.opts.WebURL); host == web || host == "api."+web {
		return readSchema(c.opts.GitHub.OpenURL(ctx, address, maxSchemaDownload))
	}
	request := download.Request{URL: address, Accept: "*/*", Limit: maxSchemaDownload, Check: checkSchemaReply}
	return schemaBytes(download.Client{Log: c.opts.Log}.Get(ctx, request))
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Host)
}

// checkSchemaReply refuses a reply with nothing in it, such as null or {}. The generator judges the rest.
func checkSchemaReply(reply *download.Reply) error {
	start, err := io.ReadAll(io.LimitReader(reply.File, 64))
	switch string(bytes.TrimSpace(start)) {
	case "null", "{}", "[]":
		return errors.New("the reply holds no schema")
	}
	return err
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
	if err != nil {
		return schemaBytes(nil, err)
	}
	defer body.Close()
	return schemaBytes(download.Save(body, maxSchemaDownload, nil))
}

func schemaBytes(reply *download.Reply, err error) ([]byte, error) {
	switch _, explained := fault.KindOf(err); {
	case err == nil:
		defer reply.Close()
		return reply.Bytes()
	case explained:
		return nil, err
	case errors.Is(err, ghclient.ErrTooLarge), errors.Is(err, download.ErrTooLarge):
		return nil, fault.Input("the schema is larger than the limit of %d MiB", maxSchemaDownload>>20).Hint("check that the address names the schema")
	default:
		return nil, fault.Failed("cannot download the schema: %w", err)
	}
}
