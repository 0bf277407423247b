package rules_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

func TestTable(t *testing.T) {
	rank := func(rule rules.Rule) int { return slices.Index(rules.Levels, rule.Level) }
	for i, rule := range rules.Table {
		if rules.Get(rule.ID) != &rules.Table[i] {
			t.Errorf("%s is in the table twice", rule.ID)
		}
		if i > 0 && rank(rule) < rank(rules.Table[i-1]) {
			t.Errorf("%s stands below a less severe rule", rule.ID)
		}
		if rule.Advice == "" && (rule.Level == rules.Breaking || rule.Level == rules.Warning) {
			t.Errorf("%s does not say what to do", rule.ID)
		}
		if rule.Mirror == "" && slices.Contains([]rules.ID{rules.ParametersShifted, rules.ImportFails, rules.ImportUndeclared, rules.NameUnknown}, rule.ID) {
			continue
		}
		if mirror := rules.Get(rule.Mirror); mirror == nil || mirror.Direction != rule.Direction || mirror.Aspect != rule.Aspect {
			t.Errorf("%s has no mirror with its direction and aspect", rule.ID)
		}
	}
}

func TestTheDocsListEveryRuleWithAnExample(t *testing.T) {
	page, err := os.ReadFile("../../../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	row := regexp.MustCompile("^\\| `([a-z-]+)` \\| (input|output|both) \\| (.+) \\| .*`.+ \\|$")
	var got, want []string
	level := ""
	for line := range strings.SplitSeq(string(page), "\n") {
		if heading, ok := strings.CutPrefix(line, "## "); ok {
			level = strings.ToLower(heading)
		} else if cells := row.FindStringSubmatch(line); cells != nil {
			got = append(got, level+" "+strings.Join(cells[1:], " "))
		}
	}
	for _, rule := range rules.Table {
		want = append(want, strings.Join([]string{string(rule.Level), string(rule.ID), string(rule.Direction), rule.Summary}, " "))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("docs/rules.md (-table +page):\n%s", diff)
	}
}
