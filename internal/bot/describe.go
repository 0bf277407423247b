package bot

import (
	"context"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// reportOn compares the SDK in the base with the one in tree, which is a snapshot of root.
func (p *pass) reportOn(ctx context.Context, u *upgrade, root, tree string) (report *summarize.Report, err error) {
	err = p.withTrees(ctx, p.baseCommit, tree, func(before, after *git.Tree) error {
		if after.ID(u.sdk) == "" {
			report, err = u.compareUncommitted(ctx, root)
		} else {
			report, err = u.compare(before.Folder(u.sdk), after.Folder(u.sdk))
		}
		return err
	})
	return report, err
}

// compareUncommitted reports on a project that keeps its SDK out of git: the API changes all the
// same, but there are no files to list.
func (u *upgrade) compareUncommitted(ctx context.Context, root string) (*summarize.Report, error) {
	after, err := readSDK(root, u.sdk)
	if err != nil {
		return nil, err
	}
	before := regen.Files{}
	if len(u.old.Data) > 0 {
		if before, err = regen.Generate(ctx, u.old.Data, u.old.Options); err != nil {
			return nil, err
		}
	} else if u.pinned != nil {
		u.outcome.Unfinished = true
		u.outcome.Notices = append(u.outcome.Notices, "The old SDK is not committed and its schema could not be had, so **breaking changes cannot be seen**.")
	}
	report, err := u.compare(before.FS(), after.FS())
	if err == nil {
		report.Files = nil
	}
	return report, err
}

// describe adds the upstream's notes, and what was committed outside the Python SDK.
func (p *pass) describe(ctx context.Context, u *upgrade, final string, content *prbody.Content) error {
	if source, err := p.Catalog.Source(u.pkg.Upstream); err == nil {
		content.History = source.History(ctx, u.pinned, u.to)
	}
	return p.withTrees(ctx, p.baseCommit, final, func(before, after *git.Tree) error {
		rest, err := summarize.Compare(before.Without(u.sdk), after.Without(u.sdk), summarize.Options{FilesOnly: true})
		if err != nil {
			return err
		}
		content.OtherFiles = rest.Files
		for _, sdk := range u.outcome.OtherSDKs {
			totals := prbody.SDKTotals{Path: sdk}
			content.OtherFiles = slices.DeleteFunc(content.OtherFiles, func(file summarize.File) bool {
				inside := strings.HasPrefix(file.Path, sdk+"/")
				if inside {
					totals.Files, totals.Added, totals.Removed = totals.Files+1, totals.Added+file.Added, totals.Removed+file.Removed
				}
				return inside
			})
			if totals.Files > 0 {
				content.OtherSDKs = append(content.OtherSDKs, totals)
			}
		}
		return nil
	})
}

// sinceLastPush returns the comment for an update that changes the API, else "".
func (p *pass) sinceLastPush(ctx context.Context, u *upgrade, previous pullreq.Previous, final string) string {
	var since *summarize.Report
	err := p.clone.Fetch(ctx, previous.Commit)
	if err == nil {
		err = p.clone.FetchContent(ctx, previous.Commit+":"+u.sdk)
	}
	if err == nil {
		err = p.withTrees(ctx, previous.Commit, final, func(before, after *git.Tree) (err error) {
			since, err = summarize.Compare(before.Folder(u.sdk), after.Folder(u.sdk), summarize.Options{Rules: u.settings.Rules})
			return err
		})
	}
	if err != nil {
		p.Log.Warnf("%s: cannot say what is new since the last push: %v", u.pkg.ID(), err)
		return ""
	}
	if len(since.Changes) == 0 {
		return ""
	}
	return prbody.UpdateComment(previous.Version, u.to.Version.String(), since)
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
