package prbody

import (
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/summarize"
)

func TestAnUpgradeGuideIsLinkedBesideTheVersions(t *testing.T) {
	for notes, want := range map[string]string{
		"[Cloud Provider 2.0.0 Upgrade Guide](https://example.com/v2)":            "https://example.com/v2",
		"See [the docs](https://example.com/docs/guides/version_2_upgrade).":      "https://example.com/docs/guides/version_2_upgrade",
		"Please read https://example.com/docs/guides/2.0-upgrade-guide first":     "https://example.com/docs/guides/2.0-upgrade-guide",
		"The migration guide is [here](https://example.com/m).":                   "https://example.com/m",
		"Read [this](UPGRADING.md)":                                               "https://github.com/acme/cloud/blob/v2.0.0/UPGRADING.md",
		"Fix a typo in the upgrade guide ([#7](https://github.com/a/b/pull/7))":   "",
		"Fix the upgrade guide in https://github.com/acme/cloud/pull/7":           "",
		"Add `upgrade_settings` to [clusters](https://example.com/upgrade_pools)": "",
		"[Upgrade guide](javascript:alert(1))":                                    "",
	} {
		content := sampleContent()
		content.Report.Changes[0].Level = summarize.LevelBreaking
		content.History.Releases = []upstream.Release{{Tag: "v2.0.0", Notes: notes}}
		versions := strings.Split(Render(content, 0), "\n\n")[1]
		_, got, _ := strings.Cut(strings.TrimSuffix(versions, ")."), " Read [the upgrade guide in the notes of v2.0.0](")
		if got != want {
			t.Errorf("%s: got %q, want a link to %q", notes, versions, want)
		}
	}
}

func TestAGuideIsLinkedOnceUnderItsFirstRelease(t *testing.T) {
	got := guidesSentence([]guide{{"v3.1", "https://example.com/3#disks"}, {"v3.0", "https://example.com/3"}, {"v2.0", "https://example.com/2"}})
	want := "Read [the upgrade guide in the notes of v2.0](https://example.com/2), and [the upgrade guide in the notes of v3.0](https://example.com/3)."
	if got != want {
		t.Errorf("got %q", got)
	}
}
