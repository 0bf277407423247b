package pulumiproj

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream/plugin"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
	"github.com/sdkregen/sdkregen/regen"
)

// committedSchema is a schema from the Terraform plugin, which names its own upstream and so serves as a pin.
type committedSchema struct {
	file, name string
	// version is nil while the file does not exist.
	version *semver.Version
	origin  origin
}

func readCommitted(tree fs.FS, name string) (*committedSchema, error) {
	data, err := project.ReadSchema(tree, name)
	if err != nil {
		return nil, err
	}
	info, err := regen.Inspect(data)
	if err != nil {
		return nil, fault.Input("%s: %w", name, err)
	}
	if info.Parameterization == nil || info.Parameterization.BaseName != terraformPlugin {
		return nil, fault.Input("%s does not come from the %s plugin, so it names no upstream", name, terraformPlugin).
			Hint("say where new schemas come from with upstream.github and schema.path, schema.asset, schema.url or schema.command")
	}
	committed := &committedSchema{file: name, name: info.Name}
	if err := committed.readParameter(info.Parameterization); err != nil {
		return nil, fault.Input("%s: parameterization: %w", name, err)
	}
	return committed, nil
}

func (c *committedSchema) readParameter(from *regen.Parameterization) (err error) {
	var value struct {
		Remote             *struct{ URL, Version string }
		Includes, Excludes []string
		ProviderName       string
	}
	if err := json.Unmarshal(from.Parameter, &value); err != nil || value.Remote == nil {
		return errors.New("the parameter names no provider in a registry; a local provider has no releases")
	}
	c.origin.plugin = plugin.Spec{Name: terraformPlugin}
	for _, flag := range [][2]string{
		{"--include=", strings.Join(value.Includes, ",")},
		{"--exclude=", strings.Join(value.Excludes, ",")},
		{"--provider-name=", value.ProviderName},
	} {
		if flag[1] != "" {
			c.origin.flags = append(c.origin.flags, flag[0]+flag[1])
		}
	}
	if c.origin.plugin.Version, err = config.ParseVersion(from.BaseVersion); err != nil {
		return err
	}
	if c.version, err = config.ParseVersion(value.Remote.Version); err != nil {
		return err
	}
	c.origin.provider, err = tfregistry.ParseAddress(value.Remote.URL)
	return err
}

func (c *committedSchema) moved(repository fs.FS, to *semver.Version, schema []byte) (edit, error) {
	old, err := project.ReadSchema(repository, c.file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return edit{}, err
	}
	// schema is old itself when the version stays.
	if bytes.Equal(old, schema) {
		return edit{}, nil
	}
	content, err := savedLike(c.file, old, schema)
	if err != nil {
		return edit{}, fault.Failed("cannot save the schema of %s as %s: %w", to, c.file, err)
	}
	return edit{c.file, content}, nil
}

// isMisnamedAt reports whether the file is named after the version that it held, and moves to another.
func (c *committedSchema) isMisnamedAt(version *semver.Version) bool {
	return !c.version.Equal(version) && strings.Contains(path.Base(c.file), c.version.String())
}
