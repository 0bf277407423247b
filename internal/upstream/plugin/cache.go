// Package plugin gets schemas from Pulumi's resource plugins, without the Pulumi CLI.
// It shares the CLI's cache, and downloads what is missing there.
package plugin

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/pulumi/pulumi/pkg/v3/util/atomicinstall"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/download"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// Spec names one release of a plugin.
type Spec struct {
	// Kind is Pulumi's word, such as converter. "" means resource.
	Kind    string
	Name    string
	Version *semver.Version
	// Server is Pulumi's pluginDownloadURL, or "" for Pulumi's own plugins.
	Server string
	// SHA256 is that of this platform's archive, or nil.
	SHA256 []byte
}

func (s Spec) String() string { return s.Name + " v" + s.Version.String() }

func (s Spec) kind() string { return cmp.Or(s.Kind, "resource") }

var namePattern = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_-]*$`)

// ValidName reports whether name can be a plugin's or a package's.
func ValidName(name string) bool { return namePattern.MatchString(name) }

// Cache is Pulumi's home folder.
type Cache struct {
	// Getenv reads PULUMI_HOME and Pulumi's other settings.
	Getenv func(name string) string
	Log    progress.Log
	Client download.Client
	// OpenAsset reads a release asset through GitHub's API, with the run's token.
	OpenAsset func(ctx context.Context, repository string, version *semver.Version, name string) (io.ReadCloser, error)
}

// AssetsOf returns the OpenAsset that reads through a catalog.
func AssetsOf(catalog *upstream.Catalog) func(context.Context, string, *semver.Version, string) (io.ReadCloser, error) {
	return func(ctx context.Context, repository string, version *semver.Version, name string) (io.ReadCloser, error) {
		return catalog.Asset(ctx, config.Upstream{GitHub: repository}, upstream.Release{Version: version}, name, maxDownload)
	}
}

// Install returns the plugin's folder, which it downloads if need be.
func (c Cache) Install(ctx context.Context, spec Spec) (string, error) {
	if !ValidName(spec.Name) {
		return "", fault.Input("%q is not a plugin's name", spec.Name)
	}
	store, err := c.plugins()
	if err != nil {
		return "", err
	}
	return store.Install(ctx, fmt.Sprintf("%s-%s-v%s", spec.kind(), spec.Name, spec.Version), func(ctx context.Context, dir string) error {
		return c.download(ctx, spec, dir)
	})
}

// Executable returns the path of a resource plugin's program, which it downloads if need be.
func (c Cache) Executable(ctx context.Context, spec Spec) (string, error) {
	dir, err := c.Install(ctx, spec)
	if err != nil {
		return "", err
	}
	program := filepath.Join(dir, programName(spec.Name))
	if _, err := os.Stat(program); err != nil {
		return "", fault.Failed("%s has no program %s", dir, programName(spec.Name)).
			Hint("if the folder is damaged, remove it; a plugin that runs from source needs pulumi package add")
	}
	return program, nil
}

// plugins opens the cache with the CLI's own code, so that both take the same locks and
// neither uses a plugin that the other is still writing.
func (c Cache) plugins() (atomicinstall.Store, error) {
	home, err := c.home()
	return atomicinstall.NewStore(filepath.Join(home, "plugins")), err
}

// Newest returns the highest stable release of a plugin in the cache, or nil.
func (c Cache) Newest(name string) *semver.Version {
	store, err := c.plugins()
	if err != nil {
		return nil
	}
	installed, _ := store.List()
	var newest *semver.Version
	for _, folder := range installed {
		text, isPlugin := strings.CutPrefix(folder, "resource-"+name+"-v")
		version, err := semver.StrictNewVersion(text)
		if isPlugin && err == nil && version.Prerelease() == "" && (newest == nil || version.GreaterThan(newest)) {
			newest = version
		}
	}
	return newest
}

// ProviderCacheVariable names the folder where the Terraform bridge keeps providers.
const ProviderCacheVariable = "PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR"

// ProviderCache returns the folder where the Terraform bridge keeps providers.
func (c Cache) ProviderCache() (string, error) {
	if dir := c.Getenv(ProviderCacheVariable); dir != "" {
		return filepath.Abs(dir)
	}
	home, err := c.home()
	return filepath.Join(home, "dynamic_tf_plugins"), err
}

// InstallProvider puts a Terraform provider where the bridge finds it, unless it is there already.
// release is HOST/NAMESPACE/TYPE/VERSION, and fetch downloads its zip archive.
func (c Cache) InstallProvider(release string, fetch func() (*download.Reply, error)) error {
	cache, err := c.ProviderCache()
	if err != nil {
		return err
	}
	dir := filepath.Join(cache, filepath.FromSlash(release), runtime.GOOS+"_"+runtime.GOARCH)
	if hasFiles(dir) {
		return nil
	}
	c.Log.Infof("Downloading the provider %s", release)
	archive, err := fetch()
	if err != nil {
		return err
	}
	defer archive.Close()

	// The bridge takes no lock, so the folder has to appear in one step.
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	unpacked, err := os.MkdirTemp(filepath.Dir(dir), ".sdkregen-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(unpacked)
	if err := extract(release, archive, unpacked, unzip); err != nil {
		return err
	}
	_ = os.Remove(dir) // an empty folder would be in the way
	if err := os.Rename(unpacked, dir); err != nil && !hasFiles(dir) {
		return err
	}
	return nil
}

func hasFiles(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return len(entries) > 0
}

func (c Cache) home() (string, error) {
	if home := c.Getenv("PULUMI_HOME"); home != "" {
		return filepath.Abs(home)
	}
	user := c.Getenv("HOME")
	if runtime.GOOS == "windows" {
		user = cmp.Or(c.Getenv("USERPROFILE"), user)
	}
	if user == "" {
		return "", fault.Input("there is no home folder for Pulumi's plugin cache").Hint("set PULUMI_HOME")
	}
	return filepath.Abs(filepath.Join(user, ".pulumi"))
}

func programName(plugin string) string {
	if runtime.GOOS == "windows" {
		return "pulumi-resource-" + plugin + ".exe"
	}
	return "pulumi-resource-" + plugin
}
