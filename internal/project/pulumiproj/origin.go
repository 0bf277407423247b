package pulumiproj

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/download"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream/plugin"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
)

// terraformPlugin is Pulumi's plugin for any Terraform provider.
const terraformPlugin = "terraform-provider"

// origin is the plugin that a package's schema comes from.
type origin struct {
	// plugin has a Version only if it is the Terraform plugin, and then only where the repository names one.
	plugin plugin.Spec
	// ownServer is whether the project chose plugin.Server, which then goes into the SDK.
	ownServer bool

	// provider, flags and rename are the Terraform plugin's parameters.
	provider tfregistry.Address
	flags    []string
	rename   string
}

func (o *origin) isTerraform() bool { return o.plugin.Name == terraformPlugin }

// source is the package's project.Package.Source.
func (o *origin) source(settings config.Upstream) string {
	return fmt.Sprintf("%q", []string{o.plugin.Name, o.plugin.Server, o.provider.String(), settings.Registry, settings.RegistryURL})
}

// completeFrom takes from the committed SDK what the project's files leave open.
func (o *origin) completeFrom(sdk *project.PluginFile) {
	if sdk == nil || sdk.Plugin != o.plugin.Name {
		return
	}
	o.plugin.Server = cmp.Or(o.plugin.Server, sdk.Server)
	if o.isTerraform() {
		o.plugin.Version = cmp.Or(o.plugin.Version, sdk.PluginVersion)
	}
}

// schema returns the schema of one version of the upstream. With warm caches it makes no request.
func (o *origin) schema(ctx context.Context, ws project.Workspace, settings config.Upstream, version *semver.Version) (schema []byte, err error) {
	cache := plugin.Cache{Getenv: ws.Getenv, Log: ws.Log, OpenAsset: plugin.AssetsOf(ws.Catalog)}
	spec := o.plugin
	if !o.isTerraform() {
		spec.Version = version
	} else if spec.Version == nil {
		if spec.Version, err = newestTerraformPlugin(ctx, ws, cache); err != nil {
			return nil, err
		}
	}
	identity := append([]string{o.source(settings), version.String()}, o.flags...)
	schema, err = cache.KeptSchema(spec, identity, func() (_ []byte, err error) {
		var request plugin.Request
		if o.isTerraform() {
			if request, err = o.terraformRequest(ctx, ws, cache, settings, version); err != nil {
				return nil, err
			}
		}
		if request.Executable, err = cache.Executable(ctx, spec); err != nil {
			return nil, err
		}
		defer ws.Log.Start("Getting the schema of " + version.String() + " from " + spec.Name).Finish()
		return plugin.Schema(ctx, ws.Runner, ws.Log, request)
	})
	if err != nil || spec.Server == "" {
		return schema, err
	}
	return o.withServer(schema)
}

// terraformRequest downloads the provider if the Terraform plugin cannot, so that no token reaches a plugin.
func (o *origin) terraformRequest(ctx context.Context, ws project.Workspace, cache plugin.Cache, settings config.Upstream, version *semver.Version) (plugin.Request, error) {
	provider, err := tfregistry.OpenUpstream(settings, ws.Getenv, ws.Log)
	if err != nil {
		return plugin.Request{}, err
	}
	if !provider.Public() || provider.Address() != o.provider {
		release := path.Join(o.provider.Host, o.provider.Namespace, o.provider.Type, version.String())
		if err := cache.InstallProvider(release, func() (*download.Reply, error) { return provider.Archive(ctx, version) }); err != nil {
			return plugin.Request{}, err
		}
	}
	folder, err := cache.ProviderCache()
	return plugin.Request{
		// The version is exact, because any cached one within a range would win over the registry's.
		Parameters: append([]string{o.provider.String(), version.String()}, o.flags...),
		Env: []string{
			plugin.ProviderCacheVariable + "=" + folder,
			// On the largest provider the plugin keeps 800 MB alive. With these it is a tenth faster, and stays under 2 GB.
			"GOGC=" + cmp.Or(ws.Getenv("GOGC"), "300"), "GOMEMLIMIT=" + cmp.Or(ws.Getenv("GOMEMLIMIT"), "1800MiB"),
		},
	}, err
}

// newestTerraformPlugin chooses as the Pulumi CLI does for a package with no version: from the cache, else the latest.
func newestTerraformPlugin(ctx context.Context, ws project.Workspace, cache plugin.Cache) (*semver.Version, error) {
	if cached := cache.Newest(terraformPlugin); cached != nil {
		return cached, nil
	}
	const hint = "put one into the cache with pulumi plugin install resource " + terraformPlugin
	releases, err := ws.Catalog.Releases(ctx, config.Upstream{GitHub: plugin.Repository(terraformPlugin, "")})
	if err != nil {
		return nil, fault.Failed("cannot find a release of the %s plugin: %w", terraformPlugin, err).Hint(hint)
	}
	for _, release := range releases {
		if !release.IsPrerelease() {
			return release.Version, nil
		}
	}
	return nil, fault.Failed("the %s plugin has no stable release", terraformPlugin).Hint(hint)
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
