package bridged

import (
	"fmt"
	"regexp"
	"slices"
)

// terraformName is narrow, so that nothing but a name gets from a build's output into a public issue.
const terraformName = `([a-z][a-z0-9]{0,30}(?:_[a-z0-9]{1,30}){1,12})`

// tfgenProblems pair tfgen's messages with our own words for them.
var tfgenProblems = []struct {
	message *regexp.Regexp
	fact    string
}{
	{regexp.MustCompile(`TF resource "` + terraformName + `" not mapped`), "the resource %s has no mapping in provider/resources.go"},
	{regexp.MustCompile(`TF data source "` + terraformName + `" not mapped`), "the data source %s has no mapping in provider/resources.go"},
	{regexp.MustCompile(`is mapped to TF provider (?:resource|data source) "` + terraformName + `", but no such`), "provider/resources.go maps %s, which the upstream no longer has"},
	{regexp.MustCompile(`Resource ` + terraformName + ` has a problem`), "the resource %s needs an id in provider/resources.go"},
	{regexp.MustCompile(`could not find docs for (?:resource|data source) '?` + terraformName + `\b`), "the upstream has no docs for %s"},
}

// maxFacts keeps an issue short.
const maxFacts = 20

// factsIn returns a sentence for each known problem in a failed build's output.
func factsIn(output string) (facts []string) {
	for _, problem := range tfgenProblems {
		for _, match := range problem.message.FindAllStringSubmatch(output, -1) {
			if fact := fmt.Sprintf(problem.fact, match[1]); !slices.Contains(facts, fact) {
				facts = append(facts, fact)
			}
		}
	}
	return facts[:min(len(facts), maxFacts)]
}
