package schemarepo

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// pinFile, in the SDK's folder, holds the pin of a package that has none in a config file.
const pinFile = ".sdkregen-version"

func (d *driver) Pinned(context.Context, *upstream.Catalog, project.Pin) (*semver.Version, error) {
	if d.entry.Version != "" {
		return config.ParseVersion(d.entry.Version)
	}
	file, err := textfile.Read(d.tree, path.Join(d.pkg.SDK, pinFile))
	if errors.Is(err, fs.ErrNotExist) {
		return d.versionInSDK()
	} else if err != nil {
		return nil, err
	}
	version, err := config.ParseVersion(file.Text)
	if err != nil {
		return nil, fault.Input("%s:1: %w", file.Name, err)
	}
	return version, nil
}

// versionInSDK returns the version in the SDK's pulumi-plugin.json, unless that is a placeholder.
func (d *driver) versionInSDK() (*semver.Version, error) {
	recorded, err := project.ReadPluginFile(d.tree, d.pkg.SDK)
	if recorded == nil || recorded.Version == nil || isPlaceholder(recorded.Version) {
		return nil, err
	}
	return recorded.Version, nil
}

// isPlaceholder knows the versions that a release build overwrites, such as 0.0.0 and 4.0.0-alpha.0+dev.
func isPlaceholder(version *semver.Version) bool {
	return strings.Contains(version.Prerelease()+version.Metadata(), "dev") || version.Major()+version.Minor()+version.Patch() == 0
}

// movedPin returns the name and the new content of the file that holds the pin. It writes nothing.
func (d *driver) movedPin(ws project.Workspace, to *semver.Version) (name string, content []byte, err error) {
	if _, err := project.SDKFolder(ws.Root, d.pkg); err != nil {
		return "", nil, err
	}
	if d.entry.Version != "" {
		name = d.configPath
		content, err = project.MovedConfig(ws.Files(), name, d.entry.Name, to)
	} else {
		name = path.Join(d.pkg.SDK, pinFile)
		content, err = movedPinFile(ws.Files(), name, to)
	}
	if err == nil {
		name, err = textfile.Resolve(ws.Root, name)
	}
	return name, content, err
}

func movedPinFile(repository fs.FS, name string, to *semver.Version) ([]byte, error) {
	file, err := textfile.Read(repository, name)
	if errors.Is(err, fs.ErrNotExist) {
		return []byte(to.String() + "\n"), nil
	} else if err != nil {
		return nil, err
	}
	old := strings.TrimSpace(file.Text)
	return file.Encode(strings.Replace(file.Text, old, project.SpelledLike(old, to), 1)), nil
}
