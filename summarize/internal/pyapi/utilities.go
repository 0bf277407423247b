package pyapi

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"hash/maphash"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// knownUtilities has a line for each top-level statement that a generator has written into
// _utilities.py: its checksum, then its first words.
//
//go:embed utilities.sum
var knownUtilities string

// readUtilities tells the generators' own run-time support from edits to it.
func (r *Reader) readUtilities() {
	r.scanner.OnComment = nil
	var settings hashSet
	for statement := nextStatement(&r.scanner); statement != nil; statement = nextStatement(&r.scanner) {
		if statement.Is(0, "def") && statement.Is(1, "deprecated") {
			r.file.Shows |= api.OutputDeprecations
		}
		for _, value := range takeSettings(statement) {
			settings = append(settings, maphash.String(seed, value))
		}
		sum := checksum(statement)
		r.file.GeneratorHash += Hash(maphash.String(seed, sum))
		if !strings.Contains(knownUtilities, sum+" ") {
			r.recordUnknown(statement)
		}
	}
	r.file.MetadataHash = settings.take()
}

// takeSettings blanks and returns the strings of the functions that hold the package's version and origin.
func takeSettings(statement pytoken.Tokens) []string {
	f, ok := parseFunction(statement)
	if !ok || f.name != "get_version" && f.name != "get_plugin_download_url" && f.name != "get_package" {
		return nil
	}
	var values []string
	for i, token := range f.body {
		if token.IsPlainString() && !isDocstringAt(f.body, i) {
			values = append(values, token.Inner())
			f.body[i].Text = `""`
		}
	}
	return values
}

func checksum(statement pytoken.Tokens) string {
	sum := sha256.Sum256(appendCode(nil, statement))
	return hex.EncodeToString(sum[:16])
}

// UtilitiesSums returns the lines of utilities.sum that a generated _utilities.py needs.
func UtilitiesSums(source string) []string {
	var scanner pytoken.Scanner
	scanner.Reset(source)
	var lines []string
	for statement := nextStatement(&scanner); statement != nil; statement = nextStatement(&scanner) {
		takeSettings(statement)
		head, _ := statement.Parts()
		words, _, _ := head.Cut("(")
		lines = append(lines, checksum(statement)+" "+words.String())
	}
	return lines
}
