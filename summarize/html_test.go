package summarize_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/sdkregen/sdkregen/summarize"
)

// pageCase is a report with the trees that it is about.
type pageCase struct {
	report   summarize.Report
	old, new fstest.MapFS
}

func newPageCase() *pageCase {
	return &pageCase{old: fstest.MapFS{}, new: fstest.MapFS{}}
}

func (c *pageCase) modify(path string, cause summarize.Cause, before, after string) {
	c.old[path], c.new[path] = &fstest.MapFile{Data: []byte(before)}, &fstest.MapFile{Data: []byte(after)}
	c.report.Files = append(c.report.Files, summarize.File{Path: path, Status: summarize.StatusModified, Added: 2, Removed: 2, Cause: cause})
}

func (c *pageCase) html(t *testing.T) []byte {
	t.Helper()
	var page bytes.Buffer
	if err := c.report.WriteHTML(&page, c.old, c.new); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

func line(file string, number int) summarize.Location {
	return summarize.Location{File: file, FirstLine: number, LastLine: number}
}

func smallPage() *pageCase {
	c := newPageCase()
	c.report.Package, c.report.OldVersion, c.report.NewVersion = "pulumi_cloud", "1.0.0", "2.0.0"
	c.modify("cloud/net/vpc.py", summarize.CauseAPI, "id: builtins.str\nregion: builtins.str\n", "id: _builtins.str\nregion: Optional[_builtins.str]\n")
	c.modify("cloud/net/route.py", summarize.CauseGenerator, "id: builtins.str\n", "id: _builtins.str\n")
	c.modify("cloud/disk.py", summarize.CauseAPI, "disk_size: int\n", "\n")
	c.report.Changes = []summarize.Change{
		{Rule: "input-removed", Level: summarize.LevelBreaking, File: "cloud/disk.py", Owner: "Disk", Member: "disk_size", OldLocation: line("cloud/disk.py", 1)},
		{
			Rule: "output-now-optional", Level: summarize.LevelWarning, File: "cloud/net/vpc.py", Module: "net", Owner: "get_vpc", Member: "region",
			OldLocation: line("cloud/net/vpc.py", 2), NewLocation: line("cloud/net/vpc.py", 2),
		},
	}
	return c
}

// longPage has 300 findings in 300 files, and a last one at line 2,500 of a file whose every line changed.
func longPage() *pageCase {
	c := newPageCase()
	for i := range 300 {
		path := fmt.Sprintf("cloud/f%d.py", i)
		c.modify(path, summarize.CauseAPI, "a\n", "b\n")
		c.report.Changes = append(c.report.Changes, summarize.Change{Rule: "input-removed", Level: summarize.LevelBreaking, File: path, Owner: fmt.Sprint("R", i), Member: fmt.Sprint("m", i)})
	}
	var before, after strings.Builder
	for i := 1; i <= 3000; i++ {
		fmt.Fprintf(&before, "old_%d = 1\n", i)
		fmt.Fprintf(&after, "new_%d = 1\n", i)
	}
	c.modify("cloud/_inputs.py", summarize.CauseAPI, before.String(), after.String())
	c.report.Changes = append(c.report.Changes, summarize.Change{
		Rule: "input-removed", Level: summarize.LevelBreaking, File: "cloud/_inputs.py", Owner: "PoolArgs", Member: "old_2500",
		OldLocation: line("cloud/_inputs.py", 2500), ReachedFrom: []summarize.PropertyPath{{Owner: "Cluster", Path: "pools"}},
	})
	return c
}

const (
	fileNames = ".file > summary code"
	openFiles = ".file[open] > summary code"
	headlines = ".group strong"
	ticked    = "$$('nav :checked').map(e => e.name)"
	farAway   = "input-removed:PoolArgs.old_2500"
)

func TestHTMLInChromium(t *testing.T) {
	b := startBrowser(t)
	for _, test := range []struct {
		name string
		run  func(*testing.T, *browser)
	}{
		{"the top", testPageTop},
		{"filters", testPageFilters},
		{"search", testPageSearch},
		{"chart", testPageChart},
		{"diffs", testPageDiffs},
		{"address", testPageAddress},
		{"a finding leads to its lines", testPageFindingLines},
		{"a finding with no changed line", testPageUnchangedLines},
		{"keyboard", testPageKeyboard},
		{"phone", testPagePhone},
		{"program", testPageProgram},
		{"a program and one SDK", testPageCurrentSDK},
		{"light and dark", testPageThemes},
		{"text stays text", testPageHostileText},
		{"no changes", testPageEmpty},
		{"10,000 files", testPageHuge},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, b) })
	}
}

func testPageTop(t *testing.T, b *browser) {
	c := smallPage()
	c.modify("cloud/util.py", summarize.CauseOther, "a\n", "b\n")
	b.open(t, c.html(t), "#hide=other")
	b.expect(t, "document.title", "pulumi_cloud 1.0.0 → 2.0.0: Python SDK changes")
	b.expectTexts(t, "h1", "1 breaking change, 1 warning, 1 file to check by hand.")
	b.expectTexts(t, "header #to-check", "Check by hand: cloud/util.py")
	b.click(t, "#to-check a")
	b.expectTexts(t, openFiles, "cloud/util.py")
}

func testPageFilters(t *testing.T, b *browser) {
	b.open(t, smallPage().html(t), "")
	b.expectTexts(t, headlines, "1 input was removed|1 output is now optional")
	b.expectTexts(t, fileNames, "cloud/net/vpc.py|cloud/disk.py")
	b.click(t, ".finding a")
	b.click(t, ".file:last-child summary")

	b.click(t, "input[name=generator]")
	b.expectTexts(t, fileNames, "cloud/net/vpc.py|cloud/net/route.py|cloud/disk.py")
	b.click(t, "input[name=warning]")
	b.expectTexts(t, headlines, "1 input was removed")
	b.expectTexts(t, fileNames, "cloud/net/route.py|cloud/disk.py")
	b.expectTexts(t, ".remove .code", "disk_size: int|disk_size: int")

	b.click(t, "#grouping")
	b.expectTexts(t, headlines+", .finding .about", "Disk|Input removed: disk_size ")
}

func testPageSearch(t *testing.T, b *browser) {
	b.open(t, smallPage().html(t), "")
	for text, want := range map[string]string{
		"pulumi_cloud.Disk.disk_size": "cloud/disk.py", "DiskArgs.diskSize": "cloud/disk.py",
		"c.net.get_vpc_output(": "cloud/net/vpc.py", "GetVpcResult.region": "cloud/net/vpc.py",
	} {
		b.search(t, "nothing")
		b.expectTexts(t, ".remark", "No finding matches the filters.|No file matches the filters.")
		b.search(t, text)
		b.expectTexts(t, fileNames+", #findings-count", "1 of 2|"+want)
	}
	b.click(t, "input[name=warning]")
	b.search(t, "net")
	b.expectTexts(t, ".remark", "The filters hide 1 matching finding. Show all matches|The filters hide 2 matching files. Show all matches")
	b.click(t, "#files-note button")
	b.expectTexts(t, fileNames, "cloud/net/vpc.py|cloud/net/route.py")
}

func testPageChart(t *testing.T, b *browser) {
	b.open(t, smallPage().html(t), "")
	b.expectTexts(t, ".bar", "(top level)4|net2")
	b.click(t, "input[name=generator]")
	b.expectTexts(t, ".bar", "net8|(top level)4")
	b.expect(t, "$$('.track span').map(e => e.className + ' ' + e.style.width)", "api 25%,generator 75%,api 50%")
	b.click(t, ".bar")
	b.expectTexts(t, fileNames, "cloud/net/vpc.py|cloud/net/route.py")
	b.expectTexts(t, headlines, "1 output is now optional")
	b.click(t, "#module")
	b.expectTexts(t, "#files-count", "3")
}

// numbered gives each matching line as "OLD NEW SIGN TEXT".
func numbered(selector string) string {
	return "$$('" + selector + "').map(line => [...line.children].map(e => e.textContent).join(' ')).join('|')"
}

func testPageDiffs(t *testing.T, b *browser) {
	c := newPageCase()
	c.modify("cloud/vpc.py", summarize.CauseAPI, "import builtins\nimport copy\nid: builtins.str\nregion: str\n", "import builtins as _builtins\nid: _builtins.str\nregion: int\n")
	b.open(t, c.html(t), "")
	b.expectTexts(t, ".line", "")
	b.click(t, ".file summary")
	b.expect(t, numbered(".add, .remove"), "4  - region: str| 3 + region: int")
	b.click(t, ".diff .link")
	b.expect(t, numbered(".remove"), "1  - import builtins|2  - import copy|3  - id: builtins.str|4  - region: str")
	b.expect(t, "document.activeElement.textContent", "Hide them")
}

func testPageAddress(t *testing.T, b *browser) {
	b.open(t, smallPage().html(t), "")
	b.click(t, "input[name=breaking]")
	b.search(t, "vpc")
	b.click(t, ".finding a")
	b.click(t, ".file summary")
	b.expect(t, "location.hash", "#file=cloud/net/vpc.py&q=vpc&hide=breaking,generator&open=output-now-optional:net.get_vpc.region")
	expectChoices := func() {
		t.Helper()
		b.expect(t, ticked+" + ' ' + $('#search').value", "warning,api vpc")
		b.expectTexts(t, headlines+", .file-name code, "+openFiles, "1 output is now optional|cloud/net/vpc.py|cloud/net/vpc.py")
	}
	expectChoices()
	b.do(t, chromedp.Reload())
	expectChoices()
	b.do(t, chromedp.Navigate("about:blank"))
	b.run(t, "history.back()")
	expectChoices()

	b.run(t, "history.back()")
	b.expectTexts(t, ".file-name code, "+openFiles, "cloud/net/vpc.py")
	b.run(t, "history.go(-2)")
	b.expect(t, ticked+" + ' ' + $('#search').value", "warning,api ")
	b.run(t, "history.back()")
	b.expect(t, ticked, "breaking,warning,api")
	b.expectTexts(t, headlines, "1 input was removed|1 output is now optional")

	// A link gets past the filter that hides its file.
	b.run(t, "location.hash = 'file=cloud/net/route.py'")
	b.expectTexts(t, openFiles, "cloud/net/route.py")
}

func testPageFindingLines(t *testing.T, b *browser) {
	b.open(t, longPage().html(t), "#finding="+farAway)
	b.expect(t, numbered(".excerpt .marked"), "2500  - old_2500 = 1")
	b.expectInSight(t, "$('.excerpt .marked')")
	b.expectInSight(t, "$('.file-name')")
	b.expect(t, "document.activeElement.textContent", "Cluster.pools.old_2500")

	b.click(t, ".file-name a")
	for range 2 {
		b.expect(t, numbered(".file .marked"), "2500  - old_2500 = 1")
		b.expectInSight(t, "$('.file .marked')")
		b.expectInSight(t, "$('.file[open] summary')")
		b.do(t, chromedp.Reload())
	}
	b.click(t, ".file .more")
	b.expect(t, "document.activeElement.lastChild.textContent", "old_2496 = 1")
}

func testPageUnchangedLines(t *testing.T, b *browser) {
	c := smallPage()
	c.old["cloud/vm.py"] = &fstest.MapFile{Data: []byte("class Vm:\n    image: str\n")}
	c.new["cloud/vm.py"] = c.old["cloud/vm.py"]
	c.report.Changes = append(c.report.Changes, summarize.Change{
		Rule: "input-now-replaces", Level: summarize.LevelWarning, MayReplace: true, File: "cloud/vm.py", Owner: "Vm", Member: "image",
		OldLocation: line("cloud/vm.py", 2), NewLocation: line("cloud/vm.py", 2),
	})
	b.open(t, c.html(t), "")
	b.expectTexts(t, ".group:first-child strong", "1 input now forces replacement")
	b.click(t, ".finding a")
	b.expect(t, numbered(".excerpt .line"), " 1   class Vm:|2 2       image: str")
	b.expectTexts(t, ".file-name, .marked .code", "cloud/vm.py|    image: str")
}

func testPageKeyboard(t *testing.T, b *browser) {
	b.open(t, longPage().html(t), "")
	b.run(t, "$('#files > .more').focus()")
	b.do(t, chromedp.KeyEvent(kb.Enter))
	b.expect(t, "document.activeElement.querySelector('code').textContent", "cloud/f200.py")
	for range 35 {
		b.do(t, chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(kb.ModifierShift)))
		b.expectInSight(t, "document.activeElement")
	}
	b.do(t, chromedp.KeyEvent(kb.Enter))
	b.expectTexts(t, openFiles, "cloud/f165.py")
	b.expect(t, "document.activeElement.querySelector('code').textContent", "cloud/f165.py")
}

func testPagePhone(t *testing.T, b *browser) {
	c := smallPage()
	addProgram(c)
	b.open(t, c.html(t), "#finding=input-removed:Disk.disk_size&open=cloud/net/vpc.py")
	b.do(t, chromedp.EmulateViewport(375, 667, chromedp.EmulateMobile))
	b.expect(t, "$$('.diff').map(e => e.offsetWidth)", "375,375")
	b.expect(t, "$$('.diff .code').every(e => e.offsetWidth >= 315)", "true")
	b.expect(t, "document.documentElement.scrollWidth", "375")
	b.expect(t, "$$('a, button, summary, label, #search').filter(e => e.offsetHeight < 44).map(e => e.textContent)", "")
}

func addProgram(c *pageCase) {
	c.report.Impact = &summarize.Impact{Files: 2, Projects: []string{"app"}, Gaps: []summarize.Gap{{File: "lib.py", Line: 3, Column: 1, Reason: "It escapes."}}}
	c.report.Changes[0].Uses = []summarize.Use{{
		File: "app/main.py", Line: 4, Column: 15, Certain: true, Source: `    Disk("d", disk_size=3)`, Suggestion: `    Disk("d")`, Caution: "The disk may shrink.",
	}}
}

func testPageProgram(t *testing.T, b *browser) {
	c := smallPage()
	addProgram(c)
	b.open(t, c.html(t), "")
	b.expectTexts(t, "h1", "1 line in 1 file breaks. 1 place could not be followed.")
	b.expectTexts(t, "#program .badge, #program strong", "breaks|app/main.py:4:15|not followed|lib.py:3:1")
	b.expectTexts(t, "#program .muted, #program .code, #program mark", `Stop passing it. The disk may shrink. The edit is only a suggestion.|Disk("d", disk_size=3)|disk_size|Disk("d")`)
	b.expectTexts(t, "#program .remark", "Run pulumi preview in 1 project: app.")
	b.click(t, "#program a")
	b.expectTexts(t, ".finding .badge, .excerpt .marked .code", "1 use in your program|disk_size: int")
}

func testPageCurrentSDK(t *testing.T, b *browser) {
	c := smallPage()
	addProgram(c)
	c.report.Impact.Current, c.report.OldVersion, c.report.Files = true, "", nil
	var page bytes.Buffer
	if err := c.report.WriteHTML(&page, nil, c.new); err != nil {
		t.Fatal(err)
	}
	b.open(t, page.Bytes(), "")
	b.expectTexts(t, "header p, h1", "pulumi_cloud 2.0.0: Python SDK and your program|1 line in 1 file is broken. 1 place could not be followed.")
	b.expectTexts(t, ".about-files", "")
}

func testPageThemes(t *testing.T, b *browser) {
	b.open(t, smallPage().html(t), "")
	for scheme, want := range map[string]string{"light": "rgb(246, 248, 250)", "dark": "rgb(13, 17, 23)"} {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
		if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media); err != nil {
			t.Fatal(err)
		}
		b.expect(t, "getComputedStyle(document.body).backgroundColor", want)
	}
}

func testPageHostileText(t *testing.T, b *browser) {
	const hostile = `"><img src=x onerror=alert(1)><!--<script>&%`
	c := newPageCase()
	c.modify("cloud/"+hostile+"/a.py", summarize.CauseAPI, "a\n", "</script>"+hostile+"\u202e\n")
	c.report.OldVersion, c.report.NewVersion = "1", "</title>"+hostile
	c.report.Impact = &summarize.Impact{Files: 1, Projects: []string{hostile}, Gaps: []summarize.Gap{{File: hostile, Reason: hostile}}}
	c.report.Changes = []summarize.Change{{
		Rule: "now-deprecated", Level: summarize.LevelWarning, Owner: hostile, Detail: "</script>",
		Uses: []summarize.Use{{File: hostile, Line: 1, Column: 1, Source: hostile, Suggestion: hostile, Caution: hostile}},
	}}
	b.open(t, c.html(t), "")
	b.click(t, ".file summary")
	b.click(t, "#program a")
	b.do(t, chromedp.Reload())
	b.expectTexts(t, ".file .add .code", "</script>"+hostile+"‹U+202E›")
	b.expectTexts(t, ".finding .about a, .finding .facts", hostile+"|</script>")
	b.expectTexts(t, ".bar code, #program .code", hostile+"|"+hostile+"|"+hostile)
	b.expect(t, "document.querySelectorAll('img, script').length", "2")
}

func testPageEmpty(t *testing.T, b *browser) {
	b.open(t, newPageCase().html(t), "#finding=gone&file=gone&hide=%&module=x")
	b.expectTexts(t, ".remark", "No findings.|No changed lines.|No file differs.")
}

func testPageHuge(t *testing.T, b *browser) {
	c := newPageCase()
	for i := range 10_000 {
		path := fmt.Sprintf("cloud/m%d/f%d.py", i%300, i)
		c.modify(path, summarize.CauseAPI, "a\n", fmt.Sprintln(i))
		c.report.Changes = append(c.report.Changes, summarize.Change{Rule: "input-removed", Level: summarize.LevelBreaking, File: path, Owner: fmt.Sprint("R", i)})
	}
	b.open(t, c.html(t), "")
	b.expectTexts(t, "#files-count", "10,000")
	b.expect(t, "document.querySelectorAll('*').length < 3000", "true")
	b.click(t, "#files > .more")
	b.expectTexts(t, "#files > .more", "Show more (9,400 left)")
	b.search(t, "f9999")
	b.click(t, ".file summary")
	b.expectTexts(t, ".add .code", "9999")
}
