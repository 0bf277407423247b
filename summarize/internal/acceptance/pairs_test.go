package acceptance

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/summarize"
)

func generateShared(t *testing.T, name string) sdk {
	t.Helper()
	return generate(t, testenv.ReadShared(t, "schemas/"+name+".json"))
}

func TestRealReleases(t *testing.T) {
	type counts = map[string]int
	for _, test := range []struct {
		provider, before, after string
		// counts has every rule that applies, so an alarm too many fails the test.
		counts counts
		among  []string
	}{
		{"tls", "4.4.0", "4.5.0",
			counts{"list-became-single": 2, "output-now-optional": 1, "input-added": 2, "output-added": 1, "parameters-shifted": 1},
			[]string{"list-became-single CertRequest.subjects", "list-became-single SelfSignedCert.subjects"}},
		{"tls", "4.11.4", "5.0.0",
			counts{"input-removed": 3, "output-added": 1, "output-now-required": 9, "input-no-longer-replaces": 43},
			[]string{"input-removed CertRequest.key_algorithm", "input-removed LocallySignedCert.ca_key_algorithm"}},
		{"tls", "5.5.0", "5.5.1", counts{}, nil},
		{"random", "4.19.1", "4.19.2", counts{}, nil},
		// Each of the seven changes of type is to an input and to its output.
		{"random", "4.9.0", "4.10.0",
			counts{"input-removed": 2, "output-removed": 1, "output-type-changed": 7, "output-now-optional": 18, "input-now-replaces": 38, "no-longer-deprecated": 2},
			[]string{"output-type-changed RandomId.keepers", "output-removed RandomPassword.bcrypt_hash"}},
		// Seven more names go, whose values stay under other names.
		{"digitalocean", "4.34.1", "4.34.0", counts{"enum-value-removed": 72, "enum-value-renamed": 7}, nil},
		// Eight new resources are the successors of deprecated ones, and part of their findings.
		{"digitalocean", "4.56.0", "4.57.0",
			counts{"type-removed": 1, "input-type-changed": 1, "list-became-single": 6, "now-deprecated": 22, "function-added": 14},
			[]string{"list-became-single GenaiAgentKnowledgeBaseArgs.last_indexing_jobs", "type-removed GenaiKnowledgeBaseDataSourceInitArgs"}},
		{"command", "0.5.2", "0.7.2",
			counts{"output-now-optional": 1, "now-secret": 2, "input-now-replaces": 2, "input-added": 2, "input-added-with-default": 1, "output-added": 2, "output-now-required": 2},
			[]string{"now-secret remote.Command.connection", "now-secret remote.CopyFile.connection"}},
		// Many inputs go from willReplaceOnChanges to replaceOnChanges, which is no change.
		{"pulumiservice", "0.39.0", "0.40.0",
			counts{
				"enum-type-changed": 1, "input-now-replaces": 11, "input-no-longer-replaces": 1,
				"dependency-raised": 1, "function-added": 1, "input-added": 1, "input-type-widened": 1, "output-now-required": 4,
			},
			[]string{"enum-type-changed TeamStackPermissionScope"}},
		{"scaleway", "1.11.1", "1.12.0",
			counts{
				"resource-removed": 3, "input-removed": 2, "output-removed": 4, "input-now-required": 1, "output-now-optional": 24, "input-now-replaces": 20,
				"resource-added": 10, "function-added": 4, "input-added": 48, "output-added": 40, "output-now-required": 4, "parameters-shifted": 24,
			},
			[]string{"resource-removed MnqQueue", "resource-added BlockVolume"}},
	} {
		t.Run(test.provider+" "+test.before+" to "+test.after, func(t *testing.T) {
			t.Parallel()
			before, after := generateShared(t, test.provider+"-v"+test.before), generateShared(t, test.provider+"-v"+test.after)
			report := compare(t, before, after)
			got := counts{}
			for _, change := range report.Changes {
				got[change.Rule]++
			}
			if diff := cmp.Diff(test.counts, got); diff != "" {
				t.Errorf("findings by rule (-want +got):\n%s", diff)
			}
			for _, want := range test.among {
				if !slices.Contains(findings(report), want) {
					t.Errorf("no finding %q", want)
				}
			}
			for _, file := range report.Files {
				if file.Cause == summarize.CauseOther || file.AlsoOther || len(test.counts) == 0 && file.Cause != summarize.CauseDocs {
					t.Errorf("%s has the cause %s", file.Path, file.Cause)
				}
			}
			t.Run("reformatted", func(t *testing.T) { wantSameVerdictReformatted(t, report, before, after) })
		})
	}
}
