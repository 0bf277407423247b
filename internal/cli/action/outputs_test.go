package action_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/cli/action"
	"github.com/sdkregen/sdkregen/internal/pullreq"
)

func TestSingleValuesDescribeTheMostSevereResult(t *testing.T) {
	ascending := []pullreq.Result{
		{Operation: pullreq.None},
		{Operation: pullreq.None, Number: 4},
		{Operation: pullreq.None, Bump: "minor"},
		{Operation: pullreq.Closed, Number: 3},
		{Operation: pullreq.Created, Number: 5, Bump: "patch"},
		{Operation: pullreq.Updated, Number: 2, Bump: "minor"},
		{Operation: pullreq.Updated, Number: 1, Bump: "minor", Breaking: 2},
	}
	for i := 1; i < len(ascending); i++ {
		light, heavy := ascending[i-1], ascending[i]
		heavy.Branch = "heavy"
		for _, results := range [][]pullreq.Result{{light, heavy}, {heavy, light}} {
			if values := (action.Outputs{Results: results}).Values(); values["branch"] != "heavy" {
				t.Errorf("%+v outweighs %+v", light, heavy)
			}
		}
	}
}

func TestNoResults(t *testing.T) {
	values := action.Outputs{}.Values()
	for name, want := range map[string]string{"operation": "none", "breaking": "false", "bump": "none", "results": "[]", "pull-request-number": ""} {
		if values[name] != want {
			t.Errorf("%s is %q, want %q", name, values[name], want)
		}
	}
}

func TestAValueWithLinesIsLeftOut(t *testing.T) {
	path := filepath.Join(t.TempDir(), "output")
	err := action.Outputs{Results: []pullreq.Result{{NewVersion: "1\nother=value"}}}.Set(env{"GITHUB_OUTPUT": path}.get)
	written, _ := os.ReadFile(path)
	if err == nil || strings.Contains(string(written), "\nother=") || !strings.Contains(string(written), "\noperation<<") {
		t.Errorf("got %v and\n%s", err, written)
	}
}

func TestFilesThatCannotBeWritten(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "absent", "file")
	getenv := func(string) string { return absent }
	for want, err := range map[string]error{
		"cannot set the outputs":        action.Outputs{}.Set(getenv),
		"cannot add to the job's PATH":  action.AddProgramToPath(getenv),
		"cannot write the step summary": action.AddSummary(getenv, func(int) string { return "report" }),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSummaryStaysUnderTheRunnersLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "summary")
	check(t, os.WriteFile(path, make([]byte, 300_000), 0o644))
	fill := func() error {
		return action.AddSummary(env{"GITHUB_STEP_SUMMARY": path}.get, func(limit int) string { return strings.Repeat("x", limit) })
	}
	check(t, fill())
	if fill() == nil {
		t.Error("a full summary took more")
	}
	if written, _ := os.ReadFile(path); len(written) > 1<<20 || len(written) < 1_000_000 {
		t.Errorf("the summary has %d bytes", len(written))
	}
}
