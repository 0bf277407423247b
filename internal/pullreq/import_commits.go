package pullreq

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/summarize"
)

// errWorkflowsMoved keeps a plan from bringing back workflows that the base has since changed:
// those on a branch run when it is pushed.
var errWorkflowsMoved = errors.New("the base has other workflows by now")

// importCommits takes a proposal's commits into the clone and returns their stamps. It refuses commits
// that do not start from the base branch, or that could change what workflows run.
func (j *job) importCommits(ctx context.Context) ([]stamp, error) {
	if err := j.step.checkBranchName(j.branches); err != nil {
		return nil, err
	}
	if err := j.fetchBase(ctx); err != nil {
		return nil, err
	}
	if err := j.clone.Unpack(ctx, j.step.Propose.Pack); err != nil {
		return nil, fault.Input("the plan's files are damaged: %w", err).Hint(planAgain)
	}
	before, err := j.clone.TreeID(ctx, j.step.Propose.BaseCommit)
	if err != nil {
		return nil, err
	}
	if sources := j.step.Propose.Sources; sources != nil {
		// verifiedSources checks this tree before anything is pushed.
		before = sources.Tree
	}
	var stamps []stamp
	for _, commit := range j.step.Propose.Commits {
		paths, err := j.clone.ChangedPaths(ctx, before, commit.Tree)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if isGuarded(path) {
				return nil, fault.Input("the upgrade changes %s, and sdkregen publishes nothing under .github or .git", summarize.MarkdownCode(path)).
					Hint("have a step in commands.after undo that change, for example `git checkout -- .github`; a config that holds the pin belongs outside that folder")
			}
		}
		stamps = append(stamps, stamp{Before: before, After: commit.Tree})
		before = commit.Tree
	}
	return stamps, nil
}

func (j *job) fetchBase(ctx context.Context) error {
	planned, tip := j.step.Propose.BaseCommit, j.branches.Tips[j.step.Base]
	if tip == "" {
		return fault.Input("the base branch %q does not exist", j.step.Base).Hint(planAgain)
	}
	if tip == planned {
		return j.clone.Fetch(ctx, planned)
	}
	if err := j.clone.FetchHistory(ctx, tip, planned); err != nil {
		return err
	}
	common, err := j.clone.MergeBase(ctx, tip, planned)
	if err != nil {
		return err
	}
	if common != planned {
		return fault.Input("the plan starts from %s, which is not on %s", planned, j.step.Base).Hint(planAgain)
	}
	if err := j.clone.Fetch(ctx, planned); err != nil {
		return err
	}
	since, err := j.clone.ChangedPaths(ctx, planned, tip)
	if slices.ContainsFunc(since, isGuarded) {
		return errWorkflowsMoved
	}
	return err
}

func isGuarded(path string) bool { return !fs.ValidPath(path) || textfile.GuardedFolder(path) != "" }
