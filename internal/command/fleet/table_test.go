package fleet

import (
	"fmt"
	"strings"
	"testing"
)

func TestSummaryKeepsFailuresWithinItsLimit(t *testing.T) {
	var table resultTable
	for i := range 500 {
		table = append(table, tableRow{Repository: fmt.Sprint("acme/r", i), State: stateUnchanged})
	}
	table = append(table,
		tableRow{Repository: "acme/z", Package: "tls", State: stateCreated},
		tableRow{Repository: "acme/z", State: stateFailed, Message: "a | <b> key\n  hint: none"})
	summary := table.Markdown(2000)
	for _, want := range []string{"501 repositories: 1 failed, 500 unchanged.", "---|\n| acme/z |  |  | failed | a \\| &lt;b\\> key |\n", "rows are in the log"} {
		if !strings.Contains(summary, want) || len(summary) > 2000 {
			t.Errorf("the summary of %d bytes lacks %q:\n%s", len(summary), want, summary)
		}
	}
}
