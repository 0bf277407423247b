package pygen

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/sdkregen/sdkregen/regen/internal/invalid"
)

const maxProblemsShown = 5

// bindError marks a refusal by the binder.
type bindError struct{ cause error }

func (e bindError) Error() string { return e.cause.Error() }
func (e bindError) Unwrap() error { return e.cause }

func recoverAsError(err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	if _, path, ok := strings.Cut(fmt.Sprint(cause), "duplicate file: "); ok {
		*err = invalid.Errorf("two modules would both be written to %q", path).
			Hint("rename one of the resources, functions or hand-written modules that share this name in Python")
		return
	}
	*err = invalid.Errorf("Pulumi's generator crashed on this schema: %.300q", fmt.Sprint(cause)).
		Hint("check it with `pulumi schema check`; if it passes, report the crash to pulumi/pulumi")
}

// explain turns what Pulumi found wrong with a schema into one short message.
func explain(err error) error {
	const hint = "mend the schema; `pulumi schema check` applies the same rules"
	problems, ok := errors.AsType[hcl.Diagnostics](err)
	if !ok {
		return invalid.Errorf("the schema is not valid: %.500s", err).Hint(hint)
	}
	return invalid.Errorf("the schema is not valid:\n  %s", strings.Join(problemLines(problems), "\n  ")).Hint(hint)
}

func problemLines(problems hcl.Diagnostics) []string {
	var lines []string
	for _, problem := range problems {
		// The metaschema also reports each enclosing rule that failed, which adds nothing.
		enclosing := strings.Contains(problem.Summary, "doesn't validate with") || strings.HasSuffix(problem.Summary, "Of failed")
		if problem.Severity == hcl.DiagError && !enclosing {
			lines = append(lines, fmt.Sprintf("%.300s", strings.Join(strings.Fields(problem.Summary), " ")))
		}
	}
	slices.Sort(lines)
	lines = slices.Compact(lines)
	if more := len(lines) - maxProblemsShown; more > 0 {
		return append(lines[:maxProblemsShown], fmt.Sprintf("and %d more", more))
	}
	return lines
}
