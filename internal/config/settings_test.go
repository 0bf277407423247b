package config

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSettingsWithoutAFile(t *testing.T) {
	got, err := Config{}.With(".", map[string]string{
		"upstream": "https://github.com/Pulumi/pulumi-tls", "schema-asset": "schema.json", "sdk": "", "constraint": " <6 ",
		"labels": "a\r\nb, c\n", "level-labels": "breaking=careful", "draft": "true",
	})
	want := Config{
		Packages: []Package{{
			Name: "tls", Place: settingsPlace, SDK: DefaultSDK,
			Upstream: Upstream{GitHub: "pulumi/pulumi-tls", Constraint: "<6"}, Schema: Schema{Asset: "schema.json"},
		}},
		PullRequest: PullRequest{Labels: []string{"a", "b", "c"}, LevelLabels: map[string]string{"breaking": "careful"}, Draft: true},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestEmptySettingsChangeNothing(t *testing.T) {
	settings := map[string]string{}
	for _, name := range Settings() {
		settings[name] = " "
	}
	got, err := mustLoad(t, everyKey).With(".", settings)
	if diff := cmp.Diff(mustLoad(t, everyKey), got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestSettingsOverAFile(t *testing.T) {
	loaded := mustLoad(t, everyKey)
	got, err := loaded.With(".", map[string]string{
		"name": "tls", "schema-asset": "s.json", "prerelease": "no", "labels": "other", "rules": "output-now-optional=info",
		"reviewers": "lin, acme/new", "accept": "resource-removed=Box", "commit-fixes": "true",
	})
	want := mustLoad(t, everyKey)
	want.Packages[0].Schema.Path, want.Packages[0].Schema.Asset, want.Packages[0].Upstream.Prerelease = "", "s.json", false
	want.PullRequest.Labels, want.Rules["output-now-optional"] = []string{"other"}, "info"
	want.Accept["resource-removed"], want.PullRequest.SkipFixes = []string{"Crate", "Box"}, false
	want.PullRequest.Reviewers, want.PullRequest.TeamReviewers = []string{"lin"}, []string{"platform", "infra", "new"}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	if diff := cmp.Diff(mustLoad(t, everyKey), loaded); diff != "" {
		t.Errorf("the loaded config changed: %s", diff)
	}
}

func TestSettingsAreCheckedLikeAFile(t *testing.T) {
	for want, settings := range map[string]map[string]string{
		`the setting sdk: "../x" is outside`: {"name": "tls", "sdk": "../x"},
		`did you mean "schema-path"?`:        {"schema_path": "a"},
		"set name too":                       {"constraint": "<6"},
		"set upstream.github":                {"name": "new", "schema-path": "a"},
		"overlaps that of tls":               {"name": "new", "upstream": "a/b", "schema-path": "a"},
	} {
		_, err := mustLoad(t, everyKey).With(".", settings)
		wantBadInput(t, err, want)
	}
}
