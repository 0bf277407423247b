package bot

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/summarize"
)

// isSource reports whether a person's change to a file must be there before the SDK is made. written is
// whether an earlier upgrade on the branch changed that file. The config is always the base's.
func (p *pass) isSource(pkg project.Package, name string, written bool) bool {
	if name == p.planned.Config.Path || isGenerated(pkg, name) {
		return false
	}
	// The repository's own commands can read any file.
	return isInput(pkg, name) || pkg.RunsCommands && !written
}

func (p *pass) hasSources(pkg project.Package) bool {
	return pkg.RunsCommands || slices.ContainsFunc(pkg.Inputs, func(name string) bool { return p.isSource(pkg, name, false) })
}

func isInput(pkg project.Package, name string) bool {
	return slices.ContainsFunc(pkg.Inputs, func(input string) bool { return project.Within(name, input) })
}

func isGenerated(pkg project.Package, name string) bool {
	if project.Within(name, pkg.SDK) || name == pkg.SchemaFile {
		return true
	}
	if len(pkg.Programs) == 0 {
		return false
	}
	// A provider's build also writes the other SDKs, Go's checksums, the registry's page, and the bridge's data beside the schema.
	isBridgeData := path.Dir(name) == path.Dir(pkg.SchemaFile) && path.Ext(name) == ".json"
	return project.Within(name, path.Join(pkg.Dir, "sdk")) || path.Base(name) == "go.sum" || name == path.Join(pkg.Dir, "docs/_index.md") || isBridgeData
}

// findStart returns the base, with the source commits that people have pushed to the decision's branch.
func (p *pass) findStart(ctx context.Context, pkg project.Package, decision pullreq.Decision) (pullreq.Start, error) {
	if !p.hasSources(pkg) {
		return pullreq.Start{Commit: p.baseCommit}, nil
	}
	return decision.FindStart(ctx, p.clone, p.branches, pullreq.Layout{
		IsSource:    func(name string, written bool) bool { return p.isSource(pkg, name, written) },
		IsGenerated: func(name string) bool { return isGenerated(pkg, name) },
		SchemaFile:  pkg.SchemaFile,
	})
}

// overwrittenSources returns the files that people changed, that are no known input, and that the upgrade wrote again.
func (p *pass) overwrittenSources(ctx context.Context, c change, tree string) ([]string, error) {
	sources := c.start.Sources
	if sources == nil {
		return nil, nil
	}
	written, err := p.clone.ChangedPaths(ctx, sources.Tree, tree)
	return slices.DeleteFunc(written, func(name string) bool {
		return !slices.Contains(sources.Files, name) || isInput(c.result.Package, name)
	}), err
}

// addsAPI reports whether the change holds a public name that sdkregen chose.
func (c change) addsAPI() bool {
	return c.start.AddsAPI || slices.ContainsFunc(c.result.Outcome.Mends, func(mend project.Mend) bool { return mend.AddsAPI })
}

// sourceNotices say what, beside the pin, has changed in the repository's own source.
func (c change) sourceNotices() (notices []string) {
	var mends []string
	for _, subject := range c.start.Mends {
		mends = append(mends, summarize.MarkdownText(subject)+", in an earlier update.")
	}
	for _, mend := range c.result.Outcome.Mends {
		mends = append(mends, mend.Summary)
	}
	if len(mends) > 0 {
		// Each name needs a person's approval, so the list is longer than others.
		notices = append(notices, "The provider's source was mended:"+prbody.Bullets(mends, 60))
	}
	if c.addsAPI() {
		notices = append(notices, "**Check the names that sdkregen chose**, as they become public API. To rename one, edit its mapping on this branch.")
	}
	if c.start.Conflict != "" {
		notices = append(notices, fmt.Sprintf("**The SDK was made without the source commits on this branch**, because %s conflicts with the base. "+
			"Merge the base into this branch, and the next run uses them.", c.start.Conflict))
	}
	if len(c.overwritten) > 0 {
		notices = append(notices, "**The upgrade rewrites files that your commits change.** Check that your lines are still there:"+prbody.Bullets(prbody.AsCode(c.overwritten), maxBullets))
	}
	return notices
}

// upgradeCommits splits tree, the snapshot of work, into the upgrade and a commit for each of the driver's mends.
// It leaves work as it was.
func upgradeCommits(ctx context.Context, work *git.WorkTree, c change, tree string) ([]pullreq.Commit, error) {
	mends := c.result.Outcome.Mends
	commits := []pullreq.Commit{{Message: c.commitMessage()}}
	for _, mend := range mends {
		commits = append(commits, pullreq.Commit{Message: pullreq.MendMessage(mend.Message, mend.AddsAPI)})
	}
	commits[len(mends)].Tree = tree

	// The mends are undone from the last, so that each snapshot is the tree before one of them.
	final := map[string][]byte{}
	for i, mend := range slices.Backward(mends) {
		var err error
		for _, edit := range slices.Backward(mend.Edits) {
			if final[edit.File] == nil {
				if final[edit.File], err = fs.ReadFile(textfile.Folder(work.Dir), edit.File); err != nil {
					return nil, err
				}
			}
			if err := textfile.Write(work.Dir, edit.File, edit.Before); err != nil {
				return nil, err
			}
		}
		if commits[i].Tree, err = work.Snapshot(ctx, nil); err != nil {
			return nil, err
		}
	}
	return commits, writeFiles(work.Dir, final)
}

func writeFiles(root string, files map[string][]byte) error {
	for name, content := range files {
		if err := textfile.Write(root, name, content); err != nil {
			return err
		}
	}
	return nil
}
