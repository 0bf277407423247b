package bridged

import (
	"context"
	"os"
	"path"
	"slices"

	"github.com/Masterminds/semver/v3"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

const (
	bridgeRepository = "pulumi/pulumi-terraform-bridge"
	bridgeModule     = "github.com/" + bridgeRepository
	bridgeV3         = bridgeModule + "/v3"
	// pluginSDK is built from Pulumi's fork. Go ignores the bridge's own replace, so each provider repeats it.
	pluginSDK = "github.com/hashicorp/terraform-plugin-sdk/v2"
)

var (
	// bridgeCompanions must keep up with the protocol library that the bridge asks for, or they stop compiling.
	bridgeCompanions = []string{"github.com/hashicorp/terraform-plugin-framework", "github.com/hashicorp/terraform-plugin-mux"}
	pulumiModules    = []string{"github.com/pulumi/pulumi/pkg/v3", "github.com/pulumi/pulumi/sdk/v3"}
)

// bridgePin follows the bridge's releases under the config's policy. Another major version would be another module.
func bridgePin(policy config.Upstream) project.Pin {
	policy.GitHub, policy.AllowMajor = bridgeRepository, new(false)
	return project.Pin{Name: project.BridgePin, Upstream: policy}
}

// pinnedBridge returns the bridge's version in the provider's go.mod.
func pinnedBridge(goMod *modfile.File) (*semver.Version, error) {
	required := requirement(goMod, bridgeV3)
	if required.Version == "" {
		return nil, fault.Input("%s does not require %s", goMod.Syntax.Name, bridgeV3).Hint("move to it by hand, or take bridge out of %s", config.FileName)
	}
	if replacementOf(goMod, required).Path != "" {
		return nil, fault.Input("%s replaces the bridge, so a new version would have no effect", goMod.Syntax.Name).
			Hint("remove the replace, or take bridge out of %s", config.FileName)
	}
	return parseModuleVersion(required.Version)
}

// moveBridge moves the bridge, and all that has to match it.
func (b *build) moveBridge(ctx context.Context) error {
	if b.pin.submodule != "" {
		if err := b.checkOutPinned(ctx); err != nil {
			return err
		}
	}
	target := bridgeV3 + "@v" + b.move.To.Version.String()
	bridge, err := b.goModOf(ctx, target)
	if err != nil {
		return err
	}
	fork := replacementOf(bridge, requirement(bridge, pluginSDK))
	modules, err := b.affectedModules()
	if err != nil {
		return err
	}
	for _, file := range modules {
		dir := moduleDir(file)
		if err := b.replacePluginSDK(ctx, file, fork); err != nil {
			return err
		}
		if requires(file, bridgeV3) {
			companions := slices.DeleteFunc(slices.Clone(bridgeCompanions), func(name string) bool { return !requires(file, name) })
			if err := b.exec(ctx, dir, slices.Concat([]string{"go", "get", target}, companions)...); err != nil {
				return err
			}
			for _, merged := range mergedModules(file, bridge) {
				if err := b.exec(ctx, dir, "go", "mod", "edit", "-droprequire="+merged); err != nil {
					return err
				}
			}
		}
		if err := b.tidy(ctx, dir); err != nil {
			return err
		}
	}
	return b.alignWithProvider(ctx, fork)
}

// goModOf returns the go.mod of a module's version, given as PATH@VERSION.
func (b *build) goModOf(ctx context.Context, version string) (*modfile.File, error) {
	name, err := b.output(ctx, path.Join(b.pkg.Dir, "provider"), "go", "list", "-mod=mod", "-m", "-f", "{{.GoMod}}", version)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return modfile.Parse(version+"/go.mod", data, nil)
}

// mergedModules returns the indirect requirements that the new bridge gets from the module above
// them, as pulumi-java/pkg became a part of pulumi-java. Go would go on building their old code.
func mergedModules(file, bridge *modfile.File) (paths []string) {
	for _, old := range file.Require {
		isNewParent := func(parent *modfile.Require) bool {
			return project.Within(old.Mod.Path, parent.Mod.Path) && !requires(file, parent.Mod.Path)
		}
		if old.Indirect && !requires(bridge, old.Mod.Path) && slices.ContainsFunc(bridge.Require, isNewParent) {
			paths = append(paths, old.Mod.Path)
		}
	}
	return paths
}

// replacePluginSDK keeps a module's replace in step with the bridge's. Only a module that is built with the bridge gets a new one.
func (b *build) replacePluginSDK(ctx context.Context, file *modfile.File, fork module.Version) error {
	current := replacementOf(file, requirement(file, pluginSDK))
	switch {
	case fork.Version == "", current == fork, current.Path == "" && !requires(file, bridgeV3):
		return nil
	case current.Path != "" && current.Path != fork.Path:
		b.notice("%s replaces the Terraform plugin SDK with %s, which is left as it is. The bridge now expects %s.", file.Syntax.Name, current.Path, fork.String())
		b.outcome.Unfinished = true
		return nil
	}
	return b.exec(ctx, moduleDir(file), "go", "mod", "edit", "-replace="+pluginSDK+"="+fork.String())
}

// alignWithProvider gives the Go SDK and the examples the version of Pulumi that the provider now has.
func (b *build) alignWithProvider(ctx context.Context, fork module.Version) error {
	provider, err := readGoMod(b.files, path.Join(b.pkg.Dir, "provider", "go.mod"))
	if err != nil {
		return err
	}
	for _, folder := range []string{"sdk", "examples"} {
		name := path.Join(b.pkg.Dir, folder, "go.mod")
		if !isFile(b.files, name) {
			continue
		}
		file, err := readGoMod(b.files, name)
		if err != nil {
			return err
		}
		if err := b.replacePluginSDK(ctx, file, fork); err != nil {
			return err
		}
		var targets []string
		for _, pulumi := range pulumiModules {
			if requires(provider, pulumi) && requires(file, pulumi) {
				targets = append(targets, requirement(provider, pulumi).String())
			}
		}
		if len(targets) > 0 {
			if err := b.exec(ctx, moduleDir(file), append([]string{"go", "get"}, targets...)...); err != nil {
				return err
			}
		}
		if err := b.tidy(ctx, moduleDir(file)); err != nil {
			return err
		}
	}
	return nil
}
