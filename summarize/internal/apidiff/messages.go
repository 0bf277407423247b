package apidiff

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// deprecationOf returns a name's deprecation message, or else the notice in its description.
func deprecationOf(message string, docs api.Docs) string {
	return cmp.Or(DeprecationReason(message), docs.Notice)
}

// DeprecationReason drops the bare word that the bridge writes where a provider gives no reason.
func DeprecationReason(message string) string {
	if strings.EqualFold(strings.TrimSuffix(message, "."), "deprecated") {
		return ""
	}
	return message
}

// noticeMarkup starts a call-out in Terraform's docs, such as "!> **Note:**".
var noticeMarkup = regexp.MustCompile(`^[!~>\s-]*(\*\*\w+:?\*\*:?\s*)?`)

// repeatDeprecation adds to a removal what the old SDK said about it, which often names the way out.
func (d *Difference) repeatDeprecation(message string) {
	if message != "" {
		d.addDetail("It was deprecated: " + noticeMarkup.ReplaceAllString(message, ""))
	}
}

const (
	// Words that may stand between a cue and the name, as in "use the new field `size`".
	fillerPattern = `(?:(?:the|new|boolean|separate|property|field|attribute|argument|parameter|block|resource|data ?source|function):?\s+)*`
	namePattern   = "([`'\"*]*)(\\w+(?:[./:-]\\w+)*)[`'\"*]*"
	kindPattern   = `(?:\s+(?:code )?(?:propert(?:y|ies)|fields?|attributes?|arguments?|parameters?|blocks?|resources?|data ?sources?|functions?))?`
)

var (
	// successorMention has four groups: the cue, the name's quotes, the name, and the word for its kind.
	successorMention = regexp.MustCompile(`(?i)(in favou?r of|(?:super[sc]eded|replaced) (?:by|with)|renamed (?:to|as)|(?:moved|migrate|switch) to|` +
		`(?:^|[.,:;!*-]\s+|please )(?:use|set|prefer))\s+` + fillerPattern + namePattern + `(` + kindPattern + `)`)
	// moreNames follows the first of several successors, or a successor that is inside something else.
	moreNames = regexp.MustCompile("(?i)^(?:,? (?:and|or|and/or|&|with)|,| (?:within|inside|under|in|on|of|from))\\s+" + fillerPattern +
		"(?:[`'\"*]|\\w+[._]\\w*[a-z]|\\w+ (?:block|resource))")
)

// mention is a name that a deprecation message gives as a successor.
type mention struct {
	name string
	// isCode is set if the name is quoted or could not be an English word.
	isCode bool
	// isDefinition is set if the message calls it a resource, data source or function.
	isDefinition bool
	// isRename is set if the message says that only the name changed.
	isRename bool
}

// soleSuccessor returns the successor that a message names. It reports false for none, and for several.
func soleSuccessor(message string) (mention, bool) {
	var found mention
	for _, at := range successorMention.FindAllStringSubmatchIndex(message, -1) {
		group := func(i int) string { return message[at[2*i]:at[2*i+1]] }
		name := group(3)
		if moreNames.MatchString(message[at[1]:]) || found.name != "" && found.name != name {
			return mention{}, false
		}
		words := strings.ToLower(message[at[3]:at[4]] + group(4))
		found = mention{
			name:         name,
			isCode:       group(2) != "" || strings.ContainsAny(name, "._:") || strings.ToLower(name) != name,
			isDefinition: strings.Contains(words, "source") || strings.Contains(words, "function"),
			isRename:     strings.HasPrefix(strings.ToLower(group(1)), "renamed"),
		}
	}
	return found, found.name != ""
}

// noticeAboutMember matches a notice in a resource's description that is about one of its properties.
var noticeAboutMember = regexp.MustCompile(`(?i)\b(?:propert(?:y|ies)|fields?|attributes?|arguments?|parameters?|blocks?|values?)\b.*(?:deprecated|superseded)`)

// definitionDeprecation is deprecationOf for a resource or function.
func definitionDeprecation(def *api.Def) string {
	if noticeAboutMember.MatchString(def.Docs.Notice) {
		return DeprecationReason(def.Deprecation)
	}
	return deprecationOf(def.Deprecation, def.Docs)
}
