package bot

import (
	"fmt"
	"path"
	"slices"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/summarize"
)

// maxBullets keeps a list of files in a notice short.
const maxBullets = 8

// notices returns what a reader must know beside the findings, as blocks of Markdown.
func (c change) notices() []string {
	if c.failure != nil {
		return slices.Concat(c.failureNotices(), c.sourceNotices(), c.result.Outcome.Notices)
	}
	var notices []string
	sdk, move := c.result.Package.SDK, c.result.Move
	if c.report == nil {
		notices = append(notices, fmt.Sprintf("The old SDK is not in %s and could not be generated for %s, so **breaking changes cannot be seen**.",
			summarize.MarkdownCode(sdk), summarize.MarkdownText(project.VersionText(move.From))))
	} else if failures := c.report.ImportErrors(); len(failures) > 0 {
		notices = append(notices, "**Python cannot import this SDK.** Wait for a release that mends it, or patch it with `commands.after`.")
	}
	var dropped []string
	for _, lines := range c.result.Dropped {
		item := summarize.MarkdownCode(path.Join(sdk, lines.File))
		if lines.Sample != "" {
			item += ", such as " + summarize.MarkdownCode(fmt.Sprintf("%.120s", lines.Sample))
		}
		dropped = append(dropped, item)
	}
	if len(dropped) > 0 {
		notices = append(notices, "**This drops lines that the generator does not write**, and that someone may have added by hand. "+
			"To keep them, have `commands.after` put them back."+prbody.Bullets(dropped, maxBullets))
	}
	for _, name := range c.result.OldPackaging {
		notices = append(notices, fmt.Sprintf("%s is written by hand and **still has the version %s**. Move its version and its requirements yourself.",
			summarize.MarkdownCode(path.Join(sdk, name)), summarize.MarkdownText(project.VersionText(move.From))))
	}
	return slices.Concat(notices, c.sourceNotices(), c.result.Outcome.Notices, c.unlistedFilesNotice())
}

// unlistedFilesNotice names the files to check by hand where the SDK's files are not in the listing.
func (c change) unlistedFilesNotice() []string {
	if c.report == nil || c.listsSDK {
		return nil
	}
	var names []string
	for _, file := range c.report.Files {
		if file.Cause == summarize.CauseOther || file.AlsoOther {
			names = append(names, summarize.MarkdownCode(file.Path))
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []string{"These files of the SDK change in a way that no finding explains:" + prbody.Bullets(names, maxBullets)}
}
