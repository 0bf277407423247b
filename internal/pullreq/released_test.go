package pullreq

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The files in testdata/0ca7254 were written by that release, so they are never edited. The script
// life_earlier_release takes them over.
func readReleased(t *testing.T, name string) []byte {
	data, err := os.ReadFile("testdata/0ca7254/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestReleasedBodyOpensWhole(t *testing.T) {
	text := string(readReleased(t, "body.md"))
	parsed, err := parseBody(text)
	if err != nil || parsed == nil {
		t.Fatalf("parsed %v, %v", parsed, err)
	}
	if diff := cmp.Diff(text, parsed.String()); diff != "" {
		t.Errorf("(-stored +written back):\n%s", diff)
	}
}

func TestReleasedPlanOpensWhole(t *testing.T) {
	data := readReleased(t, "plan.json")
	plan, err := ReadPlan(bytes.NewReader(data), "plan.json")
	if err != nil {
		t.Fatal(err)
	}
	written, _ := json.Marshal(plan)
	var want, got any
	if json.Unmarshal(data, &want) != nil || json.Unmarshal(written, &got) != nil {
		t.Fatal("the plan is not JSON")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-stored +written back):\n%s", diff)
	}
	if plan.Steps[0].Propose.Safe {
		t.Error("a plan that does not say so counts as safe")
	}
}
