package bridged

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// optionalTools are tools that providers list for mise but seldom need for generating, each with
// the programs that need it. A tool that is not here is always installed.
var optionalTools = map[string]string{
	"node":                 programsOf["node"],
	"yarn":                 "yarn",
	"python":               "python3?|pip3?",
	"dotnet":               "dotnet",
	"vfox-dotnet":          "dotnet",
	"java":                 programsOf["java"],
	"gradle":               "gradle",
	"gradle-distributions": "gradle",
	"golangci-lint":        "golangci-lint",
	"schema-tools":         "schema-tools",
	"upgrade-provider":     "upgrade-provider",
}

var looksForMise = regexp.MustCompile(`(command -v|which|type) mise\b`)

// prepareMise sets up mise where the repository uses it.
func (b *build) prepareMise(ctx context.Context) error {
	configs := b.miseConfigs()
	if mise, _ := b.ws.Runner.LookPath("mise"); mise == "" {
		if runs(b.recipes, "mise") && !looksForMise.MatchString(b.recipes) {
			return fault.Input("%s needs mise, which is not installed", b.generateStep()).
				Hint("install it; in a workflow, add the step jdx/mise-action before sdkregen's")
		}
		if len(configs) > 0 {
			b.ws.Log.Warnf("%s has a config for mise, which is not installed: going on with the tools on PATH", b.pkg.Name)
		}
		return nil
	}
	if len(configs) == 0 {
		return nil
	}
	b.usesMise = true
	// mise trusts a config by its path, and has never seen the scratch clone's.
	trusted := append(filepath.SplitList(b.ws.Getenv("MISE_TRUSTED_CONFIG_PATHS")), b.ws.Root)
	b.env = append(b.env, "MISE_YES=1", "MISE_TRUSTED_CONFIG_PATHS="+joinPaths(trusted))
	// The tools are switched off by a variable, because the Makefile runs mise install too.
	if unneeded := b.unneededTools(configs); len(unneeded) > 0 {
		b.env = append(b.env, "MISE_DISABLE_TOOLS="+strings.Trim(strings.Join(append(unneeded, b.ws.Getenv("MISE_DISABLE_TOOLS")), ","), ","))
	}
	return b.refreshTools(ctx)
}

func (b *build) miseConfigs() (names []string) {
	for _, dir := range slices.Compact([]string{".", b.pkg.Dir}) {
		for _, name := range project.MiseConfigs {
			if isFile(b.files, path.Join(dir, name)) {
				names = append(names, path.Join(dir, name))
			}
		}
	}
	return names
}

// unneededTools returns the optional tools that no recipe runs, as the configs spell them.
// It returns none where the recipes are unknown.
func (b *build) unneededTools(configs []string) (tools []string) {
	if b.recipes == "" {
		return nil
	}
	for _, name := range configs {
		var file struct{ Tools map[string]any }
		_ = toml.Unmarshal([]byte(b.text(name)), &file) // mise reports a broken config
		for _, tool := range slices.Sorted(maps.Keys(file.Tools)) {
			programs, isOptional := optionalTools[tool[strings.LastIndexAny(tool, ":/")+1:]]
			if isOptional && !runs(b.recipes, programs) {
				tools = append(tools, tool)
			}
		}
	}
	return tools
}

// refreshTools installs the tools that mise asks for now, and uses them from here on. Providers
// take the versions of Go and Pulumi from go.mod, so moving the pin can change them.
func (b *build) refreshTools(ctx context.Context) error {
	if !b.usesMise {
		return nil
	}
	b.toolEnv = nil
	if err := b.exec(ctx, b.pkg.Dir, "mise", "install"); err != nil {
		return err
	}
	folders, err := b.output(ctx, b.pkg.Dir, "mise", "bin-paths")
	if err != nil {
		return err
	}
	listing, err := b.output(ctx, b.pkg.Dir, "mise", "env", "--json")
	if err != nil {
		return err
	}
	var vars map[string]string
	if err := json.Unmarshal([]byte(listing), &vars); err != nil || vars == nil {
		return fault.Failed("mise env --json did not print the environment as JSON").Hint("run it in a checkout to see what it prints")
	}
	// mise's folders go first, because a workflow's earlier step has put the old tools at the front of PATH.
	vars["PATH"] = joinPaths(append(strings.FieldsFunc(folders, func(r rune) bool { return r == '\n' || r == '\r' }), vars["PATH"]))
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		b.toolEnv = append(b.toolEnv, name+"="+vars[name])
	}
	return nil
}

func joinPaths(paths []string) string { return strings.Join(paths, string(os.PathListSeparator)) }
