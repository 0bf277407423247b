package bot

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/upgrade"
)

// findMends returns the new content of the program's files that the report can mend. The body
// suggests each edit anyway, so a failure here costs only the commit.
func (p *pass) findMends(c change, program upgrade.Program) map[string][]byte {
	if c.report == nil || program.Files == nil || c.config.PullRequest.SkipFixes {
		return nil
	}
	id := c.result.Package.ID()
	mends, err := c.report.Mend(program.Files)
	if err != nil {
		p.bot.Log.Warnf("%s: the program is not mended: %v", id, err)
		return nil
	}
	// A rename in one file needs its edits in the others, so it is all files or none.
	for _, name := range slices.Sorted(maps.Keys(mends)) {
		if !program.MayMend(name) {
			p.bot.Log.Warnf("%s: the program is not mended, because %s may also run with another copy of the SDK", id, name)
			return nil
		}
	}
	return mends
}

// mendsCommit writes the mends into the work tree. It returns nil where there are none.
func mendsCommit(ctx context.Context, work *git.WorkTree, c change) (*pullreq.Commit, error) {
	if len(c.mends) == 0 {
		return nil, nil
	}
	if err := writeFiles(work.Dir, c.mends); err != nil {
		return nil, err
	}
	tree, err := work.Snapshot(ctx, nil)
	return &pullreq.Commit{Tree: tree, Message: fmt.Sprintf(
		"Adapt the program to %s %s\n\nThese edits keep the program's meaning, and replace no resource.",
		c.result.Package.ID(), c.result.Move.To.Version)}, err
}
