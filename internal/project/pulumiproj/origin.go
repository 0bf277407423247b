package pulumiproj

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/internal/upstream/plugin"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
)

// bridge is Pulumi's plugin for any Terraform provider.
const bridge = "terraform-provider"

// origin is the plugin that a package's schema comes from.
type origin struct {
	// plugin has a Version only if it is the bridge, and then only where the repository names one.
	plugin plugin.Spec
	// ownServer is whether the project chose plugin.Server, which then goes into the SDK.
	ownServer bool

	// provider, flags and rename are the bridge's parameters.
	provider tfregistry.Address
	flags    []string
	rename   string
}

func (o *origin) bridged() bool { return o.plugin.Name == bridge }

// complete takes from the committed SDK what the project's files leave open.
func (o *origin) complete(sdk *project.PluginFile) {
	if sdk == nil || sdk.Plugin != o.plugin.Name {
		return
	}
	o.plugin.Server = cmp.Or(o.plugin.Server, sdk.Server)
	if o.bridged() {
		o.plugin.Version = cmp.Or(o.plugin.Version, sdk.PluginVersion)
	}
}

// schema runs the plugin for one version of the upstream. With warm caches it makes no request.
func (o *origin) schema(ctx context.Context, ws project.Workspace, settings config.Upstream, version *semver.Version) ([]byte, error) {
	cache := plugin.Cache{Getenv: ws.Getenv, Log: ws.Log, Asset: assetsOf(ws.Catalog)}
	var request plugin.Request
	var err error
	spec := o.plugin
	if !o.bridged() {
		spec.Version = version
	} else if request, err = o.bridgeRequest(ctx, ws, cache, settings, version); err != nil {
		return nil, err
	}
	if spec.Version == nil {
		if spec.Version, err = newestBridge(ctx, ws, cache); err != nil {
			return nil, err
		}
	}
	if request.Executable, err = cache.Executable(ctx, spec); err != nil {
		return nil, err
	}
	defer ws.Log.Start("Asking " + spec.String() + " for its schema").Finish()
	schema, err := plugin.Schema(ctx, ws.Runner, ws.Log, request)
	if err != nil || spec.Server == "" {
		return schema, err
	}
	return o.withServer(schema)
}

// bridgeRequest downloads the provider if the bridge cannot, so that no token reaches a plugin.
func (o *origin) bridgeRequest(ctx context.Context, ws project.Workspace, cache plugin.Cache, settings config.Upstream, version *semver.Version) (plugin.Request, error) {
	provider, err := tfregistry.OpenUpstream(settings, ws.Getenv, ws.Log)
	if err != nil {
		return plugin.Request{}, err
	}
	if !provider.Public() || provider.Address() != o.provider {
		release := path.Join(o.provider.Host, o.provider.Namespace, o.provider.Type, version.String())
		if err := cache.AddProvider(release, func(w io.Writer) error { return provider.Download(ctx, version, w) }); err != nil {
			return plugin.Request{}, err
		}
	}
	folder, err := cache.ProviderCache()
	return plugin.Request{
		// The version is exact, because any cached one within a range would win over the registry's.
		Parameters: append([]string{o.provider.String(), version.String()}, o.flags...),
		Env:        []string{plugin.ProviderCacheVariable + "=" + folder},
	}, err
}

// newestBridge chooses as the Pulumi CLI does for a package with no version: from the cache, else the latest.
func newestBridge(ctx context.Context, ws project.Workspace, cache plugin.Cache) (*semver.Version, error) {
	if cached := cache.Newest(bridge); cached != nil {
		return cached, nil
	}
	const hint = "put one into the cache with pulumi plugin install resource " + bridge
	source, err := ws.Catalog.Source(config.Upstream{GitHub: plugin.Repository(bridge, "")})
	var releases []upstream.Release
	if err == nil {
		releases, err = source.Releases(ctx)
	}
	if err != nil {
		return nil, fault.Failed("cannot find a release of the %s plugin: %w", bridge, err).Hint(hint)
	}
	for _, release := range releases {
		if !release.IsPrerelease() {
			return release.Version, nil
		}
	}
	return nil, fault.Failed("the %s plugin has no stable release", bridge).Hint(hint)
}

func assetsOf(catalog *upstream.Catalog) func(context.Context, string, *semver.Version, string, io.Writer) error {
	return func(ctx context.Context, repository string, version *semver.Version, name string, w io.Writer) error {
		asset, err := catalog.Asset(ctx, config.Upstream{GitHub: repository}, upstream.Release{Version: version}, name)
		if err != nil {
			return err
		}
		defer asset.Close()
		_, err = io.Copy(w, asset)
		return err
	}
}

// withServer tells the SDK where to download its plugin, as pulumi package add does.
func (o *origin) withServer(schema []byte) ([]byte, error) {
	const key = "pluginDownloadURL"
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(schema, &fields); err != nil || fields == nil {
		return nil, fmt.Errorf("the schema from the plugin %s is not a JSON object", o.plugin.Name)
	}
	if fields[key] != nil && !o.ownServer {
		return schema, nil
	}
	fields[key], _ = json.Marshal(o.plugin.Server)
	return json.Marshal(fields)
}
