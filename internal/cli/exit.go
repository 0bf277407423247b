package cli

import (
	"context"
	"errors"
	"net"

	"github.com/sdkregen/sdkregen/internal/cli/action"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// exit prints the error that ended the run, and returns the exit code.
func exit(ctx context.Context, log progress.Log, err error) int {
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		showError(log, "interrupted; the next run picks up from here")
		return int(fault.RunFailed)
	}
	if _, isNetwork := errors.AsType[*net.OpError](err); isNetwork && !fault.HasHint(err) {
		showError(log, fault.Failed("%w", err).Hint("check the address and the network; behind a proxy, set HTTPS_PROXY").Error())
	} else {
		showError(log, err.Error())
	}
	kind, known := fault.KindOf(err)
	// The public packages have errors of their own for input that is at fault.
	if !known && (errors.Is(err, regen.ErrInvalidSchema) || errors.Is(err, summarize.ErrInvalidInput)) {
		kind = fault.BadInput
	}
	return int(kind)
}

func showError(log progress.Log, message string) {
	if runner, ok := log.(*action.Log); ok {
		runner.Error(message)
	} else {
		log.Infof("error: %s", message)
	}
}
