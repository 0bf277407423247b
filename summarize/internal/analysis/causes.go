package analysis

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pyapi"
)

// Cause is the most important reason for a file's difference.
type Cause string

// The causes, the most important first.
const (
	API       Cause = "api"
	Other     Cause = "other"
	Docs      Cause = "docs"
	Metadata  Cause = "metadata"
	Generator Cause = "generator"
)

var causesByImportance = []Cause{API, Other, Docs, Metadata, Generator}

// cause takes the Python sources of a pair, each nil if that side has none.
func cause(pair Pair, old, current *source) Cause {
	var causes []Cause
	if old != nil || current != nil {
		causes = append(causes, pythonCause(old, current))
	}
	if pair.Old != "" && old == nil {
		causes = append(causes, causeByName(pair.Old))
	}
	if pair.New != "" && current == nil {
		causes = append(causes, causeByName(pair.New))
	}
	return slices.MinFunc(causes, func(a, b Cause) int { return slices.Index(causesByImportance, a) - slices.Index(causesByImportance, b) })
}

// bothVersions adds the version that a pair lacks, if there is one. The files of a package that moved
// are listed as removed and added if too much of them changed.
func bothVersions(old, current *source) (_, _ *source) {
	if old == nil {
		return current.counterpart, current
	}
	return old, cmp.Or(current, old.counterpart)
}

func pythonCause(old, current *source) Cause {
	old, current = bothVersions(old, current)
	if old == nil || current == nil {
		return loneCause(cmp.Or(old, current))
	}
	switch {
	case old.changesAPI || current.changesAPI:
		return API
	case old.parsed == nil || current.parsed == nil, old.unexplained, current.unexplained,
		old.parsed.Generated != current.parsed.Generated, old.name != current.name && old.parsed.UnknownCodeHash != 0,
		old.parsed.UnknownCodeHash != current.parsed.UnknownCodeHash, !old.parsed.ForwardsAlike(current.parsed),
		!old.isAPI() && len(old.parsed.Defs)+len(current.parsed.Defs) > 0 && old.parsed.Generated:
		return Other
	case old.parsed.DocsHash != current.parsed.DocsHash:
		return Docs
	case old.parsed.MetadataHash != current.parsed.MetadataHash:
		return Metadata
	}
	return Generator
}

// areUtilities reports whether both versions of a file are the generator's run-time support, which
// a generator that is newer than this program fills with statements that we do not know.
func areUtilities(old, current *source) bool {
	isUtilities := func(file *source) bool { return file != nil && file.name == pyapi.UtilitiesFile && file.isGenerated() }
	return isUtilities(old) && isUtilities(current)
}

// loneCause is the cause of a file that only one side has.
func loneCause(file *source) Cause {
	switch {
	case file.changesAPI:
		return API
	case file.parsed == nil, !file.parsed.Generated, file.unexplained, file.parsed.UnknownCodeHash != 0, !file.isAPI():
		return Other
	}
	return Generator
}

var (
	metadataFiles = []string{
		"pyproject.toml", "setup.py", "setup.cfg", "MANIFEST.in", "PKG-INFO", "py.typed", "requirements.txt", "uv.lock", "poetry.lock",
		"pulumi-plugin.json", "pulumiplugin.json", "Pulumi.yaml", "version.txt", "VERSION", ".sdkregen-version", "go.mod", ".gitignore", ".gitattributes",
	}
	docsExtensions = []string{".md", ".rst"}
	docsStems      = []string{"README", "LICENSE", "NOTICE", "CHANGELOG"}
)

func causeByName(file string) Cause {
	base := path.Base(file)
	switch {
	case slices.Contains(metadataFiles, base), strings.Contains(file, ".dist-info/"), strings.Contains(file, ".egg-info/"):
		return Metadata
	case slices.Contains(docsExtensions, strings.ToLower(path.Ext(base))), slices.Contains(docsStems, strings.TrimSuffix(base, ".txt")):
		return Docs
	}
	return Other
}
