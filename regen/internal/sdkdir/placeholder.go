package sdkdir

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// In each line the first group is the value as written, and the second the version in it.
var (
	// Some generators wrote `VERSION = os.getenv("PULUMI_PYTHON_VERSION", "0.0.0")`.
	versionLine       = regexp.MustCompile(`(?m)^\s*(?:VERSION|version)\s*=\s*((?:os\.getenv\("\w+", )?["']([^"'\r\n]*)["']\)?)`)
	pluginVersionLine = regexp.MustCompile(`(?m)^  "version": ("([^"]*)")`)
)

// placeholder matches versions that a release build overwrites: 0.0.0, 4.0.0a0+dev, 1.0.0-dev, ${VERSION}.
var placeholder = regexp.MustCompile(`^v?0\.0\.0($|[^0-9])|[-+.]dev0?$|^[^0-9v]`)

// HasPlaceholder reports whether the SDK holds a stand-in where its version would be.
func (old Old) HasPlaceholder() bool {
	return placeholder.MatchString(cmp.Or(old.version, old.PluginVersion))
}

// KeepPlaceholder writes the old SDK's stand-ins over the versions in files.
func (old Old) KeepPlaceholder(files map[string][]byte) {
	if text, ok := files[old.Packaging]; ok && old.versionCode != "" {
		if strings.HasPrefix(old.versionCode, "os.") {
			text = bytes.Replace(text, []byte("import errno\n"), []byte("import errno\nimport os\n"), 1)
		}
		files[old.Packaging] = replaceValue(text, versionLine, old.versionCode)
	}
	for name, text := range files {
		if path.Base(name) == PluginFileName {
			files[name] = replaceValue(text, pluginVersionLine, strconv.Quote(old.PluginVersion))
		}
	}
}

func replaceValue(text []byte, line *regexp.Regexp, value string) []byte {
	at := line.FindSubmatchIndex(text)
	if at == nil {
		return text
	}
	return slices.Concat(text[:at[2]], []byte(value), text[at[3]:])
}
