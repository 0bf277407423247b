package pullreq

import (
	"context"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

const queuedReason = "#%d is in the merge queue, so it is left alone."

// isQueued reports whether a pull request is in the merge queue. An old Enterprise Server refuses the
// question, as does GitHub without a token. A queue would then still reject the push.
func isQueued(ctx context.Context, client *ghclient.Client, open *pull) (bool, error) {
	queued, err := client.InMergeQueue(ctx, open.pr.NodeID)
	if isRefusal(err) {
		return false, nil
	}
	return queued, err
}

// stopIfQueued returns git.ErrMergeQueue for a pull request that entered the queue after the plan was made.
func (j *job) stopIfQueued(ctx context.Context, open *pull) error {
	if open == nil || open.pr.State != ghclient.Open {
		return nil
	}
	queued, err := isQueued(ctx, j.client, open)
	if queued {
		j.reportUnchanged(open)
		return git.ErrMergeQueue
	}
	return err
}
