package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/tools/internal/examples"
)

// sharedSchemas serves the real schemas of two providers at their paths on GitHub.
func sharedSchemas(t *testing.T) *httptest.Server {
	t.Helper()
	schemas, routes := testenv.Shared(t, "schemas"), http.NewServeMux()
	for _, provider := range []string{"tls", "scaleway"} {
		routes.HandleFunc("/{owner}/pulumi-"+provider+"/{tag}/provider/cmd/pulumi-resource-"+provider+"/schema.json", func(w http.ResponseWriter, r *http.Request) {
			http.ServeFile(w, r, filepath.Join(schemas, provider+"-"+r.PathValue("tag")+".json"))
		})
	}
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server
}

func TestImpactAgreesWithPulumisRuntime(t *testing.T) {
	if testing.Short() {
		t.Skip("runs hundreds of programs")
	}
	testenv.PulumiPython(t)
	s := settings{
		work: t.TempDir(), schemas: t.TempDir(), source: sharedSchemas(t).URL, sdkregen: testenv.BuildSdkregen(t), tools: []string{"sdkregen"},
		upgrades: []upgrade{{"pulumi", "tls", "4.4.0", "4.5.0"}, {"pulumiverse", "scaleway", "1.11.1", "1.12.0"}},
	}
	var printed strings.Builder
	if err := s.run(&printed); err != nil || strings.Contains(printed.String(), "| Statements that raise, found | 0 of") {
		t.Errorf("got the error %v, and:\n%s", err, &printed)
	}

	t.Run("the oracle tells the kinds of failure apart", func(t *testing.T) {
		program := examples.Example{Name: "kinds", Source: `import pulumi_tls as tls
key = tls.PrivateKey("a", algorithm="RSA")
gone = tls.PrivateKey("b", algorithm=[
    tls.get_nothing()])
tls.CertRequest("c", private_key_pem=gone.private_key_pem)
tls.CertRequest("d", private_key_pem=key.private_key_pem, subject={"no_such_key": "x"})
tls.CertRequest("e", private_key_pem=key.private_key_pem, subject=[{"common_name": "x"}])
request = tls.CertRequest("f", private_key_pem=key.private_key_pem, subject={"common_name": "x"})
name = request.subject.no_such_field
`}
		r, err := s.prepareRelease(s.upgrades[0], "4.5.0")
		if err != nil {
			t.Fatal(err)
		}
		outcomes, err := s.runPrograms(r, []examples.Example{program})
		if err != nil {
			t.Fatal(err)
		}
		got := map[lines]failureKind{}
		for _, f := range outcomes["kinds"].Failures {
			got[f.Culprit] = f.Kind
		}
		want := map[lines]failureKind{{4, 4}: raises, {5, 5}: blocked, {6, 6}: rejected, {7, 7}: raises, {9, 9}: raises}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s\n%+v", diff, outcomes)
		}
	})
	if _, err := os.Stat(filepath.Join(s.schemas, "tls-v4.5.0.json")); err != nil {
		t.Errorf("a downloaded schema was not kept: %v", err)
	}
}

func TestTallyCountsMissesAndFalseAlarms(t *testing.T) {
	c := &corpus{
		upgrade:  upgrade{"o", "p", "1", "2"},
		programs: []examples.Example{{Name: "broken"}, {Name: "flagged"}, {Name: "doubted"}},
		onNew: map[string]outcome{"broken": {Failures: []failure{
			{Kind: raises, Statement: lines{1, 4}, Culprit: lines{2, 3}},
			{Kind: raises, Statement: lines{5, 7}, Culprit: lines{6, 6}, Message: "gone"},
			{Kind: rejected, Statement: lines{8, 8}, Culprit: lines{8, 8}},
			{Kind: blocked, Statement: lines{9, 9}, Culprit: lines{9, 9}},
		}}},
	}
	var got tally
	got.add(c, []alarm{
		{"broken", 3, true, "a"}, {"broken", 7, true, "a"}, {"broken", 8, false, "a"}, {"broken", 9, true, "a"},
		{"flagged", 1, true, "b"}, {"flagged", 1, true, "c"}, {"doubted", 1, false, "a"},
	})
	want := tally{
		raising: ratio{1, 2}, rejected: ratio{1, 1}, onlyUncertain: 1, brokenPrograms: ratio{1, 1},
		runningPrograms: ratio{1, 2}, falseLines: 1, uncertainLines: 1,
		mistakes: []string{"p-1-2/programs/broken/__main__.py:6: missed (raises): gone", "p-1-2/programs/flagged/__main__.py:1: false alarm: b"},
	}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(tally{}, ratio{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
