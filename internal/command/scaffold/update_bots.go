package scaffold

import (
	"encoding/json"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const bridgeModule = "github.com/pulumi/pulumi-terraform-bridge/v3"

// renovateConfigs are the places where Renovate looks in a repository on GitHub, but for package.json.
var renovateConfigs = []string{
	"renovate.json", "renovate.json5", ".github/renovate.json", ".github/renovate.json5", ".renovaterc", ".renovaterc.json", ".renovaterc.json5",
}

// renovateConfig returns the path of Renovate's config, or "".
func renovateConfig(tree fs.FS) string {
	for _, name := range renovateConfigs {
		if exists(tree, name) {
			return name
		}
	}
	return ""
}

// renovateMovesBridge is true unless the config plainly says otherwise. Its presets and JSON5 are not read.
func renovateMovesBridge(text string) bool {
	type rule struct {
		Enabled                          *bool
		MatchPackageNames, MatchDepNames []string
		MatchUpdateTypes                 []string
	}
	var settings struct {
		Enabled                     *bool
		Gomod                       rule
		EnabledManagers, IgnoreDeps []string
		PackageRules                []rule
	}
	_ = json.Unmarshal([]byte(text), &settings)
	isOff := func(enabled *bool) bool { return enabled != nil && !*enabled }
	leavesBridge := func(r rule) bool {
		return isOff(r.Enabled) && len(r.MatchUpdateTypes) == 0 && slices.ContainsFunc(slices.Concat(r.MatchPackageNames, r.MatchDepNames), namesBridge)
	}
	return !isOff(settings.Enabled) && !isOff(settings.Gomod.Enabled) &&
		(len(settings.EnabledManagers) == 0 || slices.Contains(settings.EnabledManagers, "gomod")) &&
		!slices.Contains(settings.IgnoreDeps, bridgeModule) && !slices.ContainsFunc(settings.PackageRules, leavesBridge)
}

// dependabotUpdate is an entry under updates in dependabot.yml.
type dependabotUpdate struct {
	Ecosystem     string `yaml:"package-ecosystem"`
	Directory     string
	Directories   []string
	Limit         *int `yaml:"open-pull-requests-limit"`
	Allow, Ignore []dependabotRule
}

type dependabotRule struct {
	Name        string `yaml:"dependency-name"`
	Versions    any
	UpdateTypes any `yaml:"update-types"`
}

// dependabotUpdates returns the entries that open pull requests for new versions.
func dependabotUpdates(tree fs.FS) []dependabotUpdate {
	var settings struct{ Updates []dependabotUpdate }
	for _, name := range []string{".github/dependabot.yaml", ".github/dependabot.yml"} {
		_ = yaml.Unmarshal([]byte(textOf(tree, name)), &settings) // what Dependabot cannot read moves nothing
	}
	return slices.DeleteFunc(settings.Updates, func(u dependabotUpdate) bool { return u.Limit != nil && *u.Limit == 0 })
}

// movesBridge reports whether the entry covers the bridge in the go.mod of a folder.
func (u dependabotUpdate) movesBridge(folder string) bool {
	coversFolder := func(pattern string) bool {
		return matchesWildcards(strings.ReplaceAll(path.Join("/", pattern), "**/", ""), "/"+folder)
	}
	allows := func(r dependabotRule) bool { return r.Name == "" || namesBridge(r.Name) }
	ignores := func(r dependabotRule) bool { return namesBridge(r.Name) && r.Versions == nil && r.UpdateTypes == nil }
	return u.Ecosystem == "gomod" && slices.ContainsFunc(append([]string{u.Directory}, u.Directories...), coversFolder) &&
		(len(u.Allow) == 0 || slices.ContainsFunc(u.Allow, allows)) && !slices.ContainsFunc(u.Ignore, ignores)
}

func namesBridge(pattern string) bool { return matchesWildcards(pattern, bridgeModule) }

// matchesWildcards lets * stand for any text, slashes too.
func matchesWildcards(pattern, text string) bool {
	matched, _ := regexp.MatchString("^"+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")+"$", text)
	return matched
}

func hasBotForPython(tree fs.FS) bool {
	// The ecosystem pip is also Poetry's.
	return renovateConfig(tree) != "" ||
		slices.ContainsFunc(dependabotUpdates(tree), func(u dependabotUpdate) bool { return u.Ecosystem == "pip" || u.Ecosystem == "uv" })
}

// otherBridgeBot names what already moves the bridge of the provider in dir, or returns "".
func otherBridgeBot(tree fs.FS, dir string, old []oldWorkflow) string {
	renovate := renovateConfig(tree)
	if renovate != "" && renovateMovesBridge(textOf(tree, renovate)) {
		return "Renovate (" + renovate + ")"
	}
	if slices.ContainsFunc(dependabotUpdates(tree), func(u dependabotUpdate) bool { return u.movesBridge(path.Join(dir, "provider")) }) {
		return "Dependabot"
	}
	at := slices.IndexFunc(old, oldWorkflow.stays)
	if at < 0 {
		return ""
	}
	return "the workflow " + old[at].path
}
