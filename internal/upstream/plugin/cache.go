// Package plugin gets schemas from Pulumi's resource plugins, without the Pulumi CLI.
// It shares the CLI's cache, and downloads what is missing there.
package plugin

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// Spec names one release of a resource plugin.
type Spec struct {
	Name    string
	Version *semver.Version
	// Server is Pulumi's pluginDownloadURL, or "" for Pulumi's own plugins.
	Server string
	// SHA256 is that of this platform's archive, or nil.
	SHA256 []byte
}

func (s Spec) String() string { return s.Name + " v" + s.Version.String() }

var namePattern = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_-]*$`)

// ValidName reports whether name can be a plugin's or a package's.
func ValidName(name string) bool { return namePattern.MatchString(name) }

// Cache is Pulumi's home folder.
type Cache struct {
	// Getenv reads PULUMI_HOME and Pulumi's other settings.
	Getenv func(name string) string
	Log    progress.Log
	// Transport is nil for Go's default.
	Transport http.RoundTripper
	// Asset writes a release asset that only the run's GitHub token may read. It may be nil.
	Asset func(ctx context.Context, repository string, version *semver.Version, name string, w io.Writer) error
}

// Executable returns the path of the plugin's program, which it downloads if need be.
func (c Cache) Executable(ctx context.Context, spec Spec) (string, error) {
	if !ValidName(spec.Name) {
		return "", fault.Input("%q is not a plugin's name", spec.Name)
	}
	home, err := c.home()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(home, "plugins", fmt.Sprintf("resource-%s-v%s", spec.Name, spec.Version))
	if !installed(dir) {
		if err := c.download(ctx, spec, dir); err != nil {
			return "", err
		}
	}
	program := filepath.Join(dir, programName(spec.Name))
	if _, err := os.Stat(program); err != nil {
		return "", fault.Failed("%s has no program %s", dir, programName(spec.Name)).
			Hint("if the folder is damaged, remove it; a plugin that runs from source needs pulumi package add")
	}
	return program, nil
}

// Newest returns the highest release of a plugin in the cache, or nil.
func (c Cache) Newest(name string) *semver.Version {
	home, err := c.home()
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(home, "plugins"))
	var newest *semver.Version
	for _, entry := range entries {
		text, ok := strings.CutPrefix(entry.Name(), "resource-"+name+"-v")
		version, err := semver.StrictNewVersion(text)
		if ok && err == nil && version.Prerelease() == "" && installed(filepath.Join(home, "plugins", entry.Name())) &&
			(newest == nil || version.GreaterThan(newest)) {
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

// AddProvider puts a Terraform provider where the bridge finds it, unless it is there already.
// release is HOST/NAMESPACE/TYPE/VERSION, and fetch writes its zip archive.
func (c Cache) AddProvider(release string, fetch func(io.Writer) error) error {
	cache, err := c.ProviderCache()
	if err != nil {
		return err
	}
	dir := filepath.Join(cache, filepath.FromSlash(release), runtime.GOOS+"_"+runtime.GOARCH)
	if installed(dir) {
		return nil
	}
	c.Log.Infof("Downloading the provider %s", release)
	return install(dir, fetch, unzip)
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

// partialSuffix makes the name of the file with which the CLI marks an unfinished install.
const partialSuffix = ".partial"

func installed(dir string) bool {
	entries, _ := os.ReadDir(dir)
	_, err := os.Lstat(dir + partialSuffix)
	return len(entries) > 0 && err != nil
}

// install fills dir from an archive in one step, so that a failure or a second run sees no half of it.
func install(dir string, fetch func(io.Writer) error, unpack func(*os.File, *extraction) error) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(dir), ".sdkregen-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	archive, err := os.Create(filepath.Join(scratch, "archive"))
	if err != nil {
		return err
	}
	defer archive.Close()
	if err := fetch(&limitedWriter{archive, maxDownload, errDownloadTooLarge}); err != nil {
		return err
	}
	files := filepath.Join(scratch, "files")
	if err := extract(archive, files, unpack); err != nil {
		return fault.Failed("the archive cannot be unpacked: %w", err)
	}

	if installed(dir) {
		return nil // another run was quicker
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.Rename(files, dir); err != nil && !installed(dir) {
		return err
	}
	return os.RemoveAll(dir + partialSuffix)
}
