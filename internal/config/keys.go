package config

import (
	"errors"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// key is one thing that can be set. A dot in its name is one level of nesting in the file.
type key struct {
	name string
	read reader
}

// reader checks a value that is not null and stores it.
type reader func(*textfile.Node) error

func configKeys(config *Config, dir string) []key {
	pr := &config.PullRequest
	return []key{
		{"packages", readPackages(config, dir)},
		{"pull-request.base", single(&pr.Base, parseBranch)},
		{"pull-request.labels", list(&pr.Labels, verbatim)},
		{"pull-request.level-labels", stringMap(&pr.LevelLabels, parseLevel, verbatim)},
		{"pull-request.reviewers", readReviewers(pr)},
		{"pull-request.team-reviewers", readTeams(pr)},
		{"pull-request.assignees", list(&pr.Assignees, parseUser)},
		{"pull-request.draft", boolean(&pr.Draft)},
		{"pull-request.title", single(&pr.Title, parseTitle)},
		{"pull-request.commit-message", single(&pr.CommitMessage, parseMessage)},
		{"pull-request.sign-off", boolean(&pr.SignOff)},
		{"pull-request.sign-commits", boolean(&pr.SignCommits)},
		{"pull-request.auto-merge", single(&pr.AutoMerge, parseAutoMerge)},
		{"pull-request.merge-method", single(&pr.MergeMethod, oneOf("merge", "squash", "rebase"))},
		{"pull-request.changelog", single(&pr.Changelog, changelogIn(dir))},
		{"pull-request.commit-fixes", negated(&pr.SkipFixes)},
		{"rules", stringMap(&config.Rules, parseRuleID, parseRuleLevel)},
		{"accept", readAccept(config)},
	}
}

func packageKeys(entry *Package, dir string) []key {
	up, schema, commands := &entry.Upstream, &entry.Schema, &entry.Commands
	return []key{
		{"name", single(&entry.Name, parseName)},
		{"version", single(&entry.Version, parsePin)},
		{"upstream", readUpstream(up)},
		{"upstream.github", readGitHub(up)},
		{"upstream.registry", single(&up.Registry, parseRegistry)},
		{"upstream.registry-url", single(&up.RegistryURL, parseURL)},
		{"upstream.constraint", single(&up.Constraint, parseRange)},
		{"upstream.tag-prefix", single(&up.TagPrefix, verbatim)},
		{"upstream.prerelease", boolean(&up.Prerelease)},
		{"upstream.ignore", readIgnore(up)},
		{"upstream.minimum-age", single(&up.MinimumAge, parseDuration)},
		{"upstream.allow-major", optionalBoolean(&up.AllowMajor)},
		{"bridge.constraint", inBridge(entry, func(bridge *Upstream) reader { return single(&bridge.Constraint, parseRange) })},
		{"bridge.prerelease", inBridge(entry, func(bridge *Upstream) reader { return boolean(&bridge.Prerelease) })},
		{"bridge.ignore", inBridge(entry, readIgnore)},
		{"bridge.minimum-age", inBridge(entry, func(bridge *Upstream) reader { return single(&bridge.MinimumAge, parseDuration) })},
		{"bridge", readBridge(entry)},
		{"schema.path", single(&schema.Path, parseUpstreamPath)},
		{"schema.asset", single(&schema.Asset, releaseTemplate)},
		{"schema.url", single(&schema.URL, parseSchemaURL)},
		{"schema.command", single(&schema.Command, verbatim)},
		{"schema.file", single(&schema.File, pathIn(dir))},
		{"schema.refs", list(&schema.Refs, pathIn(dir))},
		{"sdk", single(&entry.SDK, sdkIn(dir))},
		{"commands.before", scripts(&commands.Before)},
		{"commands.generate", scripts(&commands.Generate)},
		{"commands.after", scripts(&commands.After)},
		{"commands.env", list(&commands.Env, parseEnvName)},
		{"commands.timeout", single(&commands.Timeout, parseDuration)},
	}
}

// readMap reads every key of a map, and reports all of its problems at once. scope is how messages
// name the place of keys in the file. section is the start of the names in this map: "", or one that ends in a dot.
func readMap(node *textfile.Node, scope, section string, keys []key) error {
	if node.IsNull() {
		return nil
	}
	known := namesIn(section, keys)
	if node.Kind != textfile.Map {
		return node.Errorf("expected keys with values, found %s", node.Describe()).Hint("the keys here are %s", strings.Join(known, ", "))
	}
	var problems []error
	for _, entry := range node.Entries {
		name := section + entry.Key.Value
		index := slices.IndexFunc(keys, func(k key) bool { return k.name == name })
		isSection := len(namesIn(name+".", keys)) > 0
		switch {
		case strings.HasPrefix(scope+name, "x-"): // keys that start with x- only hold YAML anchors
		case !slices.Contains(known, entry.Key.Value):
			problems = append(problems, unknownKey(entry.Key, scope+section, known))
		case isSection && (index < 0 || entry.Value.Kind != textfile.Scalar):
			problems = append(problems, readMap(entry.Value, scope, name+".", keys))
		case !isUnset(entry.Value):
			problems = append(problems, keys[index].read(entry.Value))
		}
	}
	return errors.Join(problems...)
}

func isUnset(value *textfile.Node) bool {
	text, err := value.Text()
	return text == "" && err == nil
}

// namesIn returns the keys directly below section, which is "" or ends in a dot.
func namesIn(section string, keys []key) []string {
	var names []string
	for _, k := range keys {
		if rest, ok := strings.CutPrefix(k.name, section); ok {
			name, _, _ := strings.Cut(rest, ".")
			names = append(names, name)
		}
	}
	return slices.Compact(names)
}

// allKeys returns the full name of every key, such as packages[].upstream.github.
func allKeys() []string {
	var names []string
	for _, k := range configKeys(&Config{}, ".") {
		names = append(names, k.name)
	}
	for _, k := range packageKeys(&Package{}, ".") {
		names = append(names, "packages[]."+k.name)
	}
	return names
}

func unknownKey(name *textfile.Node, section string, known []string) error {
	err := name.Errorf("unknown key %s", name.Describe())
	if _, _, cut := strings.Cut(name.Value, "."); cut {
		return err.Hint("put each part of a dotted name on its own line, indented below the one before")
	}
	for _, full := range allKeys() {
		parent, found := strings.CutSuffix("."+full, "."+name.Value)
		if found && parent == "" {
			return err.Hint("it belongs at the top level, with no indentation")
		} else if found && parent[1:]+"." != section {
			return err.Hint("it belongs under %s", strings.ReplaceAll(parent[1:], "[]", ""))
		}
	}
	return err.Hint("%s", Suggest(name.Value, known))
}
