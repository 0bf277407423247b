package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/regen"
)

// GenerateOptions reads the files of --ref.
func GenerateOptions(env Env, version string, references []string) (regen.Options, error) {
	opts := regen.Options{Version: version, Download: func(ctx context.Context, name, version string) ([]byte, error) {
		return downloadReference(ctx, env, name, version)
	}}
	for _, name := range references {
		reference, err := ReadSchema(env, name)
		if err != nil {
			return opts, err
		}
		if _, err := regen.Inspect(reference); err != nil {
			return opts, fmt.Errorf("%s: %w", name, err)
		}
		opts.References = append(opts.References, reference)
	}
	return opts, nil
}

// ReadSchema reads a file or a pipe. It stops just past regen's limit, and regen refuses that.
func ReadSchema(env Env, name string) ([]byte, error) {
	const hint = "name a provider's schema.json or schema.yaml"
	file, err := os.Open(env.Path(name))
	if err != nil {
		return nil, fault.Input("cannot read %s: %w", name, errors.Unwrap(err)).Hint(hint)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > regen.MaxSchemaSize {
		return nil, fault.Input("%s is larger than the limit of %d MiB", name, regen.MaxSchemaSize>>20).Hint(hint)
	}
	data, err := io.ReadAll(io.LimitReader(file, regen.MaxSchemaSize+1))
	if err != nil {
		return nil, fault.Input("cannot read %s: %w", name, errors.Unwrap(err)).Hint(hint)
	}
	return data, nil
}

// downloadReference fetches a schema that no --ref gave. Passing --ref gets around any failure here.
func downloadReference(ctx context.Context, env Env, name, version string) ([]byte, error) {
	local, err := NewLocalBot(ctx, env)
	if err != nil {
		return nil, err
	}
	data, err := local.Catalog.ReferencedSchema(ctx, name, version)
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n") // its hint is for a config file
		return nil, fault.Input("%s", cause).
			Hint("pass that schema with --ref FILE; `pulumi package get-schema %s@%s` prints it", name, version)
	}
	return data, nil
}

// RecordedVersion returns the version that the SDK in a folder says it has, or nil.
func RecordedVersion(files fs.FS, sdk string) *semver.Version {
	if plugin, _ := project.ReadPluginFile(files, sdk); plugin != nil {
		return plugin.Version
	}
	return nil
}
