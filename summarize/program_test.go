package summarize

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

func used(change Change, uses ...Use) Change {
	change.Uses = uses
	return change
}

func certainUse(file string, line int) Use {
	return Use{File: file, Line: line, Column: 1, Certain: true}
}

func programReport() *Report {
	renamed := findingOf(rules.InputRenamed, "Oven", "label")
	renamed.NewMember = "title"
	return &Report{
		Bump: BumpMajor, SchemasCompared: true,
		Impact: &Impact{Files: 4, Projects: []string{"shop"}, Gaps: []Gap{{File: "lib/util.py", Line: 7, Column: 3, Reason: "An Oven is passed to code that is not here."}}},
		Changes: []Change{
			used(findingOf(rules.InputRemoved, "Oven", "fuel")),
			used(renamed, Use{
				File: "shop/my app.py", Line: 12, Column: 15, Certain: true,
				Source: `    Oven("é", label="x")`, Suggestion: `    Oven("é", title="x")`, Fix: []Edit{{Text: "title"}},
			}),
			used(findingOf(rules.InputTypeChanged, "Oven", "heat"), Use{File: "lib/util.py", Line: 3, Column: 2, Source: "\theat=heat,"}),
			used(findingOf(rules.NowDeprecated, "Tray", ""), certainUse("shop/my app.py", 20), certainUse("shop/my app.py", 21)),
		},
	}
}

func TestProgramVerdict(t *testing.T) {
	removed, deprecated := findingOf(rules.InputRemoved, "A", "b"), findingOf(rules.NowDeprecated, "A", "c")
	read, gap := &Impact{Files: 1}, &Impact{Files: 1, Gaps: []Gap{{File: "a.py"}}}
	threeLines := used(removed, certainUse("a.py", 1), certainUse("a.py", 1), certainUse("a.py", 2), certainUse("b.py", 1))
	for want, r := range map[string]Report{
		"3 lines in 2 files break; 2 other breaking changes do not touch them.": {Impact: read, Changes: []Change{threeLines, removed, removed}},
		"1 line in 1 file breaks, and 1 more may break.": {
			Impact: read, Changes: []Change{used(removed, Use{File: "a.py", Line: 1}, certainUse("a.py", 1), Use{File: "a.py", Line: 2})},
		},
		"1 line in 1 file may break.":                                         {Impact: read, Changes: []Change{used(removed, Use{File: "a.py", Line: 1})}},
		"No line of the program breaks; 1 breaking change does not touch it.": {Impact: read, Changes: []Change{removed}},
		"No line of the program breaks. 1 line has a warning.":                {Impact: read, Changes: []Change{used(deprecated, certainUse("a.py", 1))}},

		"No broken line was found, but 1 place could not be followed; 1 breaking change has no known use.": {Impact: gap, Changes: []Change{removed}},
		"No broken line was found, but 1 file of the SDK is to check by hand.":                             {Impact: read, Files: []File{{Cause: CauseOther}}},
		"3 lines in 2 files break. 1 place could not be followed.":                                         {Impact: gap, Changes: []Change{threeLines}},
		"Python cannot import the new SDK. No broken line was found.":                                      {Impact: read, Changes: []Change{findingOf(rules.ImportFails, "a.py", "")}},

		"3 lines in 2 files are broken.": {Impact: &Impact{Files: 1, Current: true}, Changes: []Change{threeLines}},
		"No program was found to check.": {Impact: &Impact{}, Changes: []Change{removed}},
	} {
		if got := r.Verdict(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestProgramAsText(t *testing.T) {
	want := `1 line in 1 file breaks, and 1 more may break; 1 other breaking change has no known use. 1 place could not be followed. 2 lines have a warning.

shop/my app.py:12:15: breaks: Input renamed: Oven.label → title.
     12 | Oven("é", label="x")
        |           ^
    fix | Oven("é", title="x")
        = Use the new name.

lib/util.py:3:2: may break: Input type changed: Oven.heat.
      3 | heat=heat,
        | ^
        = Pass a value of the new type.

shop/my app.py:20:1: warning: Deprecated: Tray.
        = Move off it before it is removed.

shop/my app.py:21:1: warning: Deprecated: Tray.
        = Move off it before it is removed.

Could not be followed
A use may lie behind these places, so check them by hand.
lib/util.py:7:3: An Oven is passed to code that is not here.

sdkregen impact --fix mends 1 line, and leaves 1 to you.
Run pulumi preview in 1 project: shop.
The SDK: 3 breaking changes, 1 warning. Suggested bump: major.
`
	if diff := cmp.Diff(want, textOf(t, programReport(), false)); diff != "" {
		t.Error(diff)
	}
}

func TestProgramAsMarkdown(t *testing.T) {
	want := strings.NewReplacer("~", "`", "URL", "https://example.com/blob/abc").Replace(`### Your program
**1 line in 1 file breaks, and 1 more may break; 1 other breaking change has no known use. 1 place could not be followed. 2 lines have a warning.** This pull request mends 1 line, and leaves 1 to you.

- [~shop/my app.py:12:15~](URL/shop/my%20app.py#L12) **mended:** Input renamed: ~Oven.label~ → ~title~.
  ~~~diff
  - Oven("é", label="x")
  + Oven("é", title="x")
  ~~~
- [~lib/util.py:3:2~](URL/lib/util.py#L3) **may break:** Input type changed: ~Oven.heat~. Pass a value of the new type.
  ~~~python
  heat=heat,
  ~~~

#### Warnings that apply

- **warning:** Deprecated: ~Tray~. Move off it before it is removed.
  - At [~shop/my app.py:20:1~](URL/shop/my%20app.py#L20) and [~shop/my app.py:21:1~](URL/shop/my%20app.py#L21)

#### Could not be followed
A use may lie behind these places, so check them by hand.

- [~lib/util.py:7:3~](URL/lib/util.py#L7) An Oven is passed to code that is not here.

Run ~pulumi preview~ in 1 project: ~shop~.

### The SDK
**3 breaking changes, 1 warning. Suggested bump: major.**

`)
	got, _, _ := strings.Cut(markdownOf(t, programReport(), MarkdownOptions{ProgramURL: "https://example.com/blob/abc/", Mended: true}), "### Breaking changes")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheCaretFollowsAUseFarAlongALongLine(t *testing.T) {
	source, _, before := Use{Column: 5001, Source: strings.Repeat("x", 5000) + "label" + strings.Repeat("y", 5000)}.excerpt()
	if len(source) > 200 || !strings.HasPrefix(source, before+"label") {
		t.Errorf("got %q, with %q before the use", source, before)
	}
}

func TestManyUsesLeaveRoomForSecrecy(t *testing.T) {
	r := largeReport(30)
	r.Impact = &Impact{Files: 1}
	for i := range 2000 {
		r.Changes[0].Uses = append(r.Changes[0].Uses, certainUse(fmt.Sprintf("f%04d.py", i), 1))
	}
	body := markdownOf(t, r, MarkdownOptions{Limit: 10_000})
	for _, want := range []string{"### Your program\n**2,000 lines in 2,000 files break", "`f0014.py:1:1`", "`Vault.token`", "places where your program meets"} {
		if len(body) > 10_000 || !strings.Contains(body, want) {
			t.Errorf("%q is not in these %d bytes:\n%s", want, len(body), body)
		}
	}
}

func TestAProgramCannotActOnATerminalOrRunner(t *testing.T) {
	const hostile = "::error::x \x1b[2J\u202e\r\n::error::x ##[error]x"
	r := &Report{
		Impact:  &Impact{Files: 1, Projects: []string{hostile}, Gaps: []Gap{{File: " " + hostile, Reason: hostile}}},
		Changes: []Change{used(findingOf(rules.InputRemoved, "A", "b"), Use{File: hostile, Line: 1, Column: 99, Source: hostile, Suggestion: hostile, Caution: hostile})},
	}
	for line := range strings.Lines(textOf(t, r, false)) {
		if strings.ContainsAny(line, "\x1b\u202e\r") || strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
			t.Errorf("got %q", line)
		}
	}
}
