package bridged

import (
	"regexp"
	"slices"

	"github.com/sdkregen/sdkregen/internal/project/bridged/mapping"
)

// cause is a reason for tfgen to fail that we know.
type cause int

const (
	unmapped cause = iota
	gone
	needsID
	needsDocs
	needsModule
)

// problem is one of tfgen's objections to one Terraform resource or data source.
type problem struct {
	cause cause
	kind  mapping.Kind
	name  string
}

const (
	// terraformName is narrow, so that nothing but a name gets from a build's output into a public text.
	terraformName = `([a-z][a-z0-9]{0,30}(?:_[a-z0-9]{1,30}){1,12})`
	terraformKind = `(resource|data source)`
)

// tfgenMessages capture the kind, which is empty where a message has none, and the name.
// tfgen also prints warnings in nearly the same words, and those must not match.
var tfgenMessages = []*regexp.Regexp{
	unmapped:    regexp.MustCompile(`TF ` + terraformKind + ` "` + terraformName + `" not mapped`),
	gone:        regexp.MustCompile(`is mapped to TF provider ` + terraformKind + ` "` + terraformName + `", but no such [a-z ]+\. Remove the mapping`),
	needsID:     regexp.MustCompile(`()Resource ` + terraformName + ` has a problem`),
	needsDocs:   regexp.MustCompile(`error.*could not find docs for ` + terraformKind + ` '?` + terraformName + `\b`),
	needsModule: regexp.MustCompile(`()"` + terraformName + `": could not find a module that prefixes`),
}

// problemsIn returns the known problems in a failed build's output, each once.
func problemsIn(output string) (problems []problem) {
	for known, message := range tfgenMessages {
		for _, match := range message.FindAllStringSubmatch(output, -1) {
			found := problem{cause: cause(known), kind: mapping.Kind(match[1]), name: match[2]}
			if !slices.Contains(problems, found) {
				problems = append(problems, found)
			}
		}
	}
	return problems
}

// edit says what a person has to write.
func (p problem) edit() string {
	table := "Resources"
	if p.kind == mapping.DataSource {
		table = "DataSources"
	}
	subject := "the " + string(p.kind) + " " + p.name
	switch p.cause {
	case unmapped:
		return "give " + subject + " an entry with a Tok in " + table
	case gone:
		return "delete the mapping of " + subject + ", which the upstream no longer has"
	case needsID:
		return "the resource " + p.name + " has no id that Pulumi can use: set ComputeID in its entry, " +
			"for example to tfbridge.DelegateIDField, or give its id field the Type string"
	case needsDocs:
		return "the upstream has no docs for " + subject + ": set Docs in its entry, to a Source or to AllowMissing"
	default:
		return p.name + " fits no module: add its prefix to the modules given to MustComputeTokens, or give it an entry with a Tok"
	}
}
