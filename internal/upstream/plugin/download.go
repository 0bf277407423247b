package plugin

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/download"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

const offlineVariable = "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION"

// download unpacks the plugin into dir from the first location that has it.
func (c Cache) download(ctx context.Context, spec Spec, dir string) error {
	byHand := fmt.Sprintf("pulumi plugin install %s %s %s", spec.kind(), spec.Name, spec.Version)
	if forbidden, _ := strconv.ParseBool(c.Getenv(offlineVariable)); forbidden {
		return fault.Failed("the plugin %s is not in the cache, and %s forbids its download", spec, offlineVariable).Hint("run %s", byHand)
	}
	locations, err := spec.locations(c.Getenv(overridesVariable))
	if err != nil {
		return fault.Input("cannot download the plugin %s: %w", spec, err)
	}
	c.Log.Infof("Downloading the plugin %s", spec)

	var failures []string
	for _, from := range locations {
		archive, err := c.fetch(ctx, spec, from)
		if err == nil {
			defer archive.Close()
			return extract(spec.String(), archive, dir, untar)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		failures = append(failures, "\n  "+err.Error())
		if errors.Is(err, download.ErrChecksum) {
			break
		}
	}
	return fault.Failed("cannot download the plugin %s%s", spec, strings.Join(failures, "")).
		Hint("check that this version exists, or fill the cache with %s", byHand)
}

func (c Cache) fetch(ctx context.Context, spec Spec, from location) (*download.Reply, error) {
	if from.url == "" {
		archive, err := c.fetchAsset(ctx, spec, from.repository)
		if err != nil {
			return nil, fmt.Errorf("the releases of %s: %w", from.repository, err)
		}
		return archive, nil
	}
	request := download.Request{URL: from.url, Limit: maxDownload, SHA256: spec.SHA256, Check: checkGzip}
	if token := strings.TrimSpace(c.Getenv("GITLAB_TOKEN")); from.onGitLab && token != "" {
		c.Log.Mask(token)
		request.Authorization = "Bearer " + token
	}
	c.Client.Log = c.Log
	return c.Client.Get(ctx, request)
}

func (c Cache) fetchAsset(ctx context.Context, spec Spec, repository string) (*download.Reply, error) {
	asset, err := c.OpenAsset(ctx, repository, spec.Version, spec.archiveName())
	if err != nil {
		return nil, err
	}
	defer asset.Close()
	return download.Save(asset, maxDownload, spec.SHA256)
}

// checkGzip refuses a page that a proxy or a sign-in form sent in place of the archive.
func checkGzip(reply *download.Reply) error {
	if _, err := gzip.NewReader(reply.File); err != nil {
		return errors.New("the reply is not a gzip archive")
	}
	return nil
}
