package bot

import (
	"context"
	"slices"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/summarize"
)

// describe returns the body's content: the report, the upstream's notes and the other files that change.
func (p *pass) describe(ctx context.Context, c change, commits commitSet) (prbody.Content, error) {
	content := c.content()
	content.ProgramURL, content.Mended = p.repo.WebURL+"/blob/"+p.baseCommit, commits.mends != nil
	if c.start.Commit != p.baseCommit {
		content.ProgramURL = p.repo.WebURL + "/blob/" + c.start.Sources.Tree
	}
	if c.failure != nil {
		content.Notices = slices.Insert(content.Notices, 1, p.whereTheOutputIs())
	}
	if commits.generator != nil {
		content.ReviewCommitURL = p.repo.WebURL + "/commit/" + commits.upgrade[0].Tree
	}
	if source, err := p.bot.Catalog.Source(c.result.Move.Pin.Upstream); err == nil {
		content.History = source.History(ctx, c.result.Move.From, c.result.Move.To)
	}
	all := commits.list()
	err := p.withTrees(ctx, p.baseCommit, all[len(all)-1].Tree, func(before, after *git.Tree) error {
		if c.listsSDK {
			before, after = before.Without(c.result.Package.SDK), after.Without(c.result.Package.SDK)
		} else if c.report != nil {
			unlisted := *c.report
			unlisted.Files, content.Report = nil, &unlisted
		}
		rest, err := summarize.Compare(before, after, summarize.Options{FilesOnly: true})
		if err == nil {
			content.OtherFiles, content.OtherSDKs = foldSDKs(rest.Files, c.result.Outcome.OtherSDKs)
		}
		return err
	})
	return content, err
}

// foldSDKs replaces the files of each SDK in another language with their totals.
func foldSDKs(files []summarize.File, sdks []string) (rest []summarize.File, folded []prbody.SDKTotals) {
	for _, sdk := range sdks {
		totals := prbody.SDKTotals{Path: sdk}
		files = slices.DeleteFunc(files, func(file summarize.File) bool {
			inside := project.Within(file.Path, sdk)
			if inside {
				totals.Files, totals.Added, totals.Removed = totals.Files+1, totals.Added+file.Added, totals.Removed+file.Removed
			}
			return inside
		})
		if totals.Files > 0 {
			folded = append(folded, totals)
		}
	}
	return files, folded
}

// sinceLastPush returns the comment for an update that changes the API, else "".
func (p *pass) sinceLastPush(ctx context.Context, c change, previous pullreq.Previous, final string) string {
	sdk := c.result.Package.SDK
	var since *summarize.Report
	err := p.clone.Fetch(ctx, previous.Commit)
	if err == nil {
		err = p.clone.FetchContent(ctx, previous.Commit+":"+sdk)
	}
	if err == nil {
		err = p.withTrees(ctx, previous.Commit, final, func(before, after *git.Tree) (err error) {
			since, err = summarize.Compare(before.Folder(sdk), after.Folder(sdk), summarize.Options{Rules: c.config.Rules, Accept: c.config.Accept})
			return err
		})
	}
	if err != nil {
		p.bot.Log.Warnf("%s: cannot say what is new since the last push: %v", c.result.Package.ID(), err)
		return ""
	}
	if len(since.Changes) == 0 {
		return ""
	}
	return prbody.UpdateComment(previous.Version, c.result.Move.To.Version.String(), since)
}

func (p *pass) withTrees(ctx context.Context, before, after string, use func(before, after *git.Tree) error) error {
	beforeTree, err := p.clone.Tree(ctx, before)
	if err != nil {
		return err
	}
	defer beforeTree.Close()
	afterTree, err := p.clone.Tree(ctx, after)
	if err != nil {
		return err
	}
	defer afterTree.Close()
	return use(beforeTree, afterTree)
}
