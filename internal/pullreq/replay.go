package pullreq

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/summarize"
)

// reapplyEdits puts people's work on top of ours: commit by commit, or else as one commit. Where
// neither applies, an open pull request is blocked, and a new one starts without it.
func (j *job) reapplyEdits(ctx context.Context, built *builtBranch, found branchCommits, below appliedSources, isOpen bool) error {
	err := j.replay(ctx, built, below.rest)
	if first, conflicts := errors.AsType[*replayConflict](err); conflicts {
		err = j.replaySquashed(ctx, built, found)
		switch _, conflicts := errors.AsType[*replayConflict](err); {
		case conflicts && isOpen:
			return first
		case conflicts:
			built.whyKept, err = "The commits that people left on this branch do not apply to this version. ", nil
		default:
			built.whyKept = "People's commits on this branch did not apply one by one, so what they add up to was carried over. "
		}
	}
	if len(below.fromTip) > 0 {
		built.whyKept += fmt.Sprintf("The commits to %s did not apply one by one, so what they add up to was carried over. ", summarize.MarkdownCode(below.fromTip[0]))
	}
	if len(built.replaced) > 0 {
		built.whyKept += fmt.Sprintf("The generated files of %s conflict with the fresh SDK, which takes their place. If you edited any by hand, do so again.",
			strings.Join(built.replaced, ", "))
	}
	if err != nil || built.whyKept == "" {
		return err
	}
	built.whyKept = strings.TrimSpace(built.whyKept)
	built.keptRef, err = j.saveUnderRef(ctx, built.oldTip)
	return err
}

func (j *job) replaySquashed(ctx context.Context, built *builtBranch, found branchCommits) error {
	squashed, err := j.squashEdits(ctx, built.oldTip, found)
	if sources := j.step.Propose.Sources; sources != nil && err == nil {
		_, squashed, err = j.splitEdit(ctx, squashed, sources.Files)
	}
	if err != nil {
		return err
	}
	return j.replay(ctx, built, []manualEdit{squashed})
}

// squashEdits returns everything that people changed on the branch as one edit. That can apply where its
// parts do not: after a revert, or a conflict with the base that they have settled in a merge.
func (j *job) squashEdits(ctx context.Context, tip string, found branchCommits) (squashed manualEdit, err error) {
	squashed.commit = git.Commit{ID: tip, Author: found.edits[0].commit.Author, Message: squashMessage(found.edits)}
	fork, err := j.clone.MergeBase(ctx, tip, j.branches.Tips[j.step.Base])
	if err != nil || fork == "" || found.start == "" || found.ourChange == nil {
		return squashed, err
	}
	if inside, err := j.clone.MergeBase(ctx, fork, found.start); err != nil || inside != found.start {
		// The base was force-pushed. Squashing now would bring back the commits that it removed.
		return squashed, err
	}
	forkTree, err := j.clone.TreeID(ctx, fork)
	if err != nil {
		return squashed, err
	}
	if squashed.commit.Tree, err = j.clone.TreeID(ctx, tip); err != nil {
		return squashed, err
	}
	oursAlone, err := j.clone.Apply(ctx, found.ourChange.Before, found.ourChange.After, forkTree)
	if err != nil {
		return squashed, err
	}
	squashed.before, err = j.clone.SettleLike(ctx, oursAlone, squashed.commit.Tree)
	return squashed, err
}

// squashMessage lists the commits, and credits every author after the first.
func squashMessage(edits []manualEdit) string {
	var list, credits strings.Builder
	credited := map[string]bool{edits[0].commit.Author.Email: true}
	for _, e := range edits {
		fmt.Fprintf(&list, "- %s\n", e.commit.Subject())
		if author := e.commit.Author; !credited[author.Email] {
			credited[author.Email] = true
			fmt.Fprintf(&credits, "Co-authored-by: %s <%s>\n", author.Name, author.Email)
		}
	}
	return strings.TrimSpace("Keep the changes made by hand\n\n"+list.String()+"\n"+credits.String()) + "\n"
}

// replay puts edits on top of our commits, with their authors and messages. It changes built only
// if all of them apply.
func (j *job) replay(ctx context.Context, built *builtBranch, edits []manualEdit) error {
	tip, count := built.generated, 0
	var replaced []string
	for _, e := range edits {
		if e.before == "" {
			return &replayConflict{commit: e.commit}
		}
		onto, err := j.clone.TreeID(ctx, tip)
		if err != nil {
			return err
		}
		applied, err := j.clone.Apply(ctx, e.before, e.commit.Tree, onto)
		if err != nil {
			return err
		}
		// A failed build has nothing to put in the place of a person's own run of the generator.
		if len(applied.Conflicts) > 0 && e.isRegenerated && !j.step.Propose.Failing {
			if applied, err = j.applyWithoutGenerated(ctx, e, onto); err != nil {
				return err
			}
			replaced = append(replaced, e.commit.ID)
		}
		if len(applied.Conflicts) > 0 {
			return &replayConflict{commit: e.commit, paths: applied.Conflicts}
		}
		startedEmpty := len(e.commit.Parents) == 1 && e.before == e.commit.Tree
		if applied.Tree == onto && !startedEmpty {
			// The base or the fresh SDK has this change by now.
			continue
		}
		tip, err = j.clone.WriteCommit(ctx, git.Commit{
			Tree: applied.Tree, Parents: []string{tip}, Author: e.commit.Author, Committer: j.committer(), Message: e.commit.Message,
		})
		if err != nil {
			return err
		}
		count++
	}
	built.tip, built.replayed, built.replaced = tip, count, replaced
	return nil
}

// applyWithoutGenerated leaves out all of an edit's generated files, as those that do not conflict
// are as outdated as those that do.
func (j *job) applyWithoutGenerated(ctx context.Context, edit manualEdit, onto string) (git.Merged, error) {
	_, other, err := j.splitEdit(ctx, edit, j.step.Propose.Sources.Generated)
	if err != nil {
		return git.Merged{}, err
	}
	return j.clone.Apply(ctx, other.before, other.commit.Tree, onto)
}

// replayConflict is a person's commit that does not apply to the fresh SDK.
type replayConflict struct {
	commit git.Commit
	paths  []string
}

func (c *replayConflict) Error() string {
	return fmt.Sprintf("%s conflicts in %s", shortID(c.commit), strings.Join(c.paths, ", "))
}

func (c *replayConflict) explain(version string) string {
	text := fmt.Sprintf("This branch is left as it is, because %s (%s) does not apply on top of a fresh SDK for %s.\n",
		c.commit.ID, summarize.MarkdownCode(fmt.Sprintf("%.100s", c.commit.Subject())), version)
	if len(c.paths) > 0 {
		text += "It conflicts in:" + prbody.Bullets(prbody.AsCode(c.paths), 20) + "\n"
	}
	return text + "\nMerge this pull request as it is, or revert or drop that commit. " +
		"Or comment `/sdkregen recreate` to start afresh: the commits are then kept under a ref."
}
