package fleet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/command/fleet"
)

func TestSummaryKeepsFailuresWithinItsLimit(t *testing.T) {
	var table fleet.Table
	for i := range 500 {
		table = append(table, fleet.Row{Repository: fmt.Sprint("acme/r", i), State: fleet.Unchanged})
	}
	table = append(table,
		fleet.Row{Repository: "acme/z", Package: "tls", State: fleet.Created},
		fleet.Row{Repository: "acme/z", State: fleet.Failed, Message: "a | <b> key\n  hint: none"})
	summary := table.Markdown(2000)
	for _, want := range []string{"501 repositories: 1 failed, 500 unchanged.", "---|\n| acme/z |  |  | failed | a \\| &lt;b\\> key |\n", "rows are in the log"} {
		if !strings.Contains(summary, want) || len(summary) > 2000 {
			t.Errorf("the summary of %d bytes lacks %q:\n%s", len(summary), want, summary)
		}
	}
}
