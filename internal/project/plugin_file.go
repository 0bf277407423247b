package project

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/regen"
)

// ReadPluginFile returns what the Python package in the folder sdk records about its plugin,
// or nil where there is no such package.
func ReadPluginFile(repository fs.FS, sdk string) (*PluginFile, error) {
	folders, _ := fs.ReadDir(repository, sdk)
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		file, err := textfile.Read(repository, path.Join(sdk, folder.Name(), regen.PluginFileName))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		return parsePluginFile(file)
	}
	return nil, nil
}

// PluginFile is what an SDK records about where it came from. A version that it lacks is nil.
type PluginFile struct {
	// Package differs from Plugin in a parameterized one.
	Package, Plugin, Server string
	// Version is the package's. PluginVersion differs from it in a parameterized one.
	Version, PluginVersion *semver.Version
}

func parsePluginFile(file *textfile.File) (*PluginFile, error) {
	var recorded struct {
		Name, Version, Server string
		Parameterization      *struct{ Name, Version string }
	}
	if err := json.Unmarshal([]byte(file.Text), &recorded); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += strings.Count(file.Text[:syntax.Offset], "\n")
		}
		return nil, fault.Input("%s:%d: %w", file.Name, line, err).Hint("restore the file, or remove the SDK so that it is generated anew")
	}
	parsed := &PluginFile{Package: recorded.Name, Plugin: recorded.Name, Server: recorded.Server}
	parsed.PluginVersion, _ = config.ParseVersion(recorded.Version)
	parsed.Version = parsed.PluginVersion
	if recorded.Parameterization != nil {
		parsed.Package = recorded.Parameterization.Name
		parsed.Version, _ = config.ParseVersion(recorded.Parameterization.Version)
	}
	return parsed, nil
}
