package git

import (
	"context"
	"errors"
	"io"
	"regexp"
	"time"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// retryWaits are the waits before each further try of a command that met a temporary fault.
var retryWaits = []time.Duration{100 * time.Millisecond, time.Second, 4 * time.Second}

var (
	temporaryFault = regexp.MustCompile(`(?i)error: (5\d\d|429)|HTTP (5\d\d|429)|reset by peer|empty reply|early EOF|` +
		`unexpected disconnect|hung up unexpectedly|transfer closed|timed out|too slow|recv failure|send failure|` +
		`broken pipe|bytes of (body|length header)|expected flush|error reading section header|` +
		`TLS connection was non-properly terminated|was not closed cleanly|internal server error|` +
		`can be created or updated due to timeout|fatal error in commit_refs`)
	accessDenied = regexp.MustCompile(`(?i)error: 40[13]|HTTP 40[13]|authentication failed|could not read username|` +
		`permission.* denied|write access .*not granted|repository .*not found`)
	workflowDenied = regexp.MustCompile(`refusing to allow .* workflow`)
	inMergeQueue   = regexp.MustCompile(`added to a merge\s+(remote:\s+)?queue`)
	secretFound    = regexp.MustCompile(`(?i)push protection|push cannot contain secrets`)
	ruleDenied     = regexp.MustCompile(`GH006|GH013|repository rule violations|protected branch hook declined`)
	unreachable    = regexp.MustCompile(`unable to access|Could not read from remote repository`)
)

// runRetrying runs a command that is safe to repeat and may need the remote. In a partial clone
// that includes local commands, which fetch the objects that they lack.
func (r *Repo) runRetrying(ctx context.Context, c call) ([]byte, error) {
	for attempt := 0; ; attempt++ {
		out, err := r.run(ctx, c)
		if !isTemporary(err) || attempt == len(retryWaits) {
			return out, r.explain(err, "read", "contents: read")
		}
		if err := waitBeforeRetry(ctx, attempt); err != nil {
			return nil, err
		}
		if input, ok := c.stdin.(io.Seeker); ok {
			_, _ = input.Seek(0, io.SeekStart)
		}
	}
}

func isTemporary(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && temporaryFault.MatchString(failure.Stderr) && !accessDenied.MatchString(failure.Stderr)
}

func waitBeforeRetry(ctx context.Context, attempt int) error {
	select {
	case <-time.After(retryWaits[attempt]):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// explain names the setting that mends a refusal.
func (r *Repo) explain(err error, verb, permission string) error {
	failure, ok := errors.AsType[*Error](err)
	switch {
	case !ok:
		return err
	case workflowDenied.MatchString(failure.Stderr):
		return fault.Failed("the token may not change .github/workflows: %w", err).
			Hint("GITHUB_TOKEN never can; use an App with the permission `workflows: write`, or a PAT with the `workflow` scope")
	case secretFound.MatchString(failure.Stderr):
		return fault.Failed("GitHub's push protection found what looks like a secret in the upgrade: %w", err).
			Hint("if it is an example from the upstream's docs, allow it through the link that GitHub gives, and run again; a real secret must be revoked")
	case ruleDenied.MatchString(failure.Stderr):
		return fault.Failed("a rule of the repository refuses the push: %w", err).
			Hint("under Settings > Rules, leave the branches sdkregen/* out of it; if it asks for signatures, set pull-request.sign-commits")
	case accessDenied.MatchString(failure.Stderr):
		return fault.Failed("no access to %s %s: %w", verb, redact(r.remote.URL), err).
			Hint("check that the token is valid and has `%s` (in a workflow, under `permissions:`)", permission)
	case unreachable.MatchString(failure.Stderr):
		return fault.Failed("cannot %s %s: %w", verb, redact(r.remote.URL), err).
			Hint("check origin's address with `git remote -v`, and the network")
	}
	return err
}
