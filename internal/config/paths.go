package config

import (
	"io/fs"
	"path"
	"strings"
	"unicode"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// slashPath also takes a path as it is typed on Windows.
func slashPath(text string) string { return path.Clean(strings.ReplaceAll(text, `\`, "/")) }

// pathIn accepts a path relative to the project's folder dir that stays in the repository.
func pathIn(dir string) parser[string] {
	return func(text string) (string, error) {
		name := slashPath(text)
		const hint = "give a path inside the repository, relative to the project's folder"
		if path.IsAbs(name) || strings.HasPrefix(name, "~") || strings.ContainsFunc(name, notInPath) {
			return "", fault.Input("%q is not a relative path", text).Hint(hint)
		}
		if err := textfile.CheckPath(path.Join(dir, name)); err != nil {
			return "", fault.Input("%q %w", text, err).Hint(hint)
		}
		return name, nil
	}
}

func notInPath(char rune) bool { return char == ':' || unicode.IsControl(char) }

func sdkIn(dir string) parser[string] {
	return func(text string) (string, error) {
		name, err := pathIn(dir)(text)
		if err == nil && path.Join(dir, name) == "." {
			return "", fault.Input("the SDK cannot be the repository's top folder").Hint("give it a folder of its own, such as %s", DefaultSDK)
		}
		return name, err
	}
}

func changelogIn(dir string) parser[string] {
	return func(text string) (string, error) {
		if on, isSwitch := asSwitch(text); on {
			return "CHANGELOG.md", nil
		} else if isSwitch {
			return "", nil
		}
		return pathIn(dir)(text)
	}
}

func parseUpstreamPath(text string) (string, error) {
	name := strings.TrimPrefix(slashPath(text), "/")
	if strings.Contains(text, "://") {
		return "", fault.Input("schema.path is a path in the upstream repository, not a URL").Hint("use schema.url for a URL")
	}
	if !fs.ValidPath(name) || name == "." {
		return "", fault.Input("%q is not a file of the upstream repository", text).Hint("give its path from that repository's top")
	}
	return releaseTemplate(name)
}

// UsualSchemaPath returns where Pulumi's provider templates keep the schema, from the project's folder.
func UsualSchemaPath(name string) string {
	return "provider/cmd/pulumi-resource-" + name + "/schema.json"
}
