package bridged_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// ownVersion is each place that has the provider's major version, and some that only look so.
func ownVersion(major int) files {
	const repository = "github.com/acme/pulumi-notes"
	suffix := ""
	if major > 1 {
		suffix = fmt.Sprintf("/v%d", major)
	}
	provider, sdk := repository+"/provider"+suffix, repository+"/sdk"+suffix
	return files{
		"provider/p.go":             importer(provider+"/version") + fmt.Sprintf("\nvar golang = map[string]string{\"ImportBasePath\": %q}\n", sdk+"/go/notes"),
		"provider/version/p.go":     "package p\n",
		"sdk/go.mod":                strings.TrimRight(goMod(sdk), "\n") + "\n",
		"sdk/go/notes/p.go":         "package p\n",
		"examples/go.mod":           goMod("examples", fmt.Sprintf("require %s v%d.0.0\n", sdk, major), "replace "+sdk+" => ../sdk"),
		"examples/p.go":             importer(sdk + "/go/notes"),
		"examples/released/go.mod":  goMod("released", "require "+repository+"/sdk/v4 v4.0.0"),
		"examples/released/main.go": importer(repository + "/sdk/v4/go/notes"),
		".ci-mgmt.yaml":             fmt.Sprintf("major-version: %d\nother-version: 4\n", major),
		".goreleaser.yml":           "dir: provider\nldflags: [-X " + provider + "/version.Version=x, -X github.com/pulumi/pulumi/sdk/v4/x.Y=z]\n",
		"Makefile": fmt.Sprintf("PROVIDER_PATH := provider%s\nPROVIDER_VERSION ?= %d.0.0-alpha.0+dev\n", suffix, major) +
			"tfgen:\n\tcd provider && go run ./cmd/pulumi-tfgen-notes >../" + resourceList + "\ngenerate_sdks:\n\tmkdir -p sdk/python && touch sdk/python/x.py\n",
	}
}

func TestTheProvidersOwnMajorVersion(t *testing.T) {
	for _, test := range []struct {
		name, tag, notice string
		before, after     int
	}{
		{"from 4", "v4.3.0", "from version 4 to 5", 4, 5},
		{"from 1, which no path names", "", "from version 1 to 2", 1, 2},
		{"raised since the last release", "v1.9.0", "from version 1 to 2", 2, 2},
		{"not from 0", "v0.9.0", "unchanged, because it is 0", 1, 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := quickWorld(t)
			w.remoteTags = []string{test.tag}
			before := ownVersion(test.before)
			modulePath := strings.Replace(strings.Fields(before["sdk/go.mod"])[1], "/sdk", "/provider", 1)
			w.plainProvider(notes, w.release("v1.0.0", notesAt(notes, "note")), before, files{
				"provider/go.mod":             goMod(modulePath, "require "+notes+" v1.0.0", "require "+bridge+" v3.0.0"),
				".github/workflows/build.yml": fmt.Sprintf("env:\n  VERSION_PREFIX: %d.0.0\n", test.before),
			})
			w.release("v2.0.0", notesAt(notes+"/v2", "folder"))

			dir, outcome := w.upgrade("1.0.0", "2.0.0", "folder")
			for name, want := range ownVersion(test.after) {
				if diff := cmp.Diff(want, read(t, dir, name)); diff != "" {
					t.Errorf("%s:\n%s", name, diff)
				}
			}
			w.sh(dir, "go -C provider vet . && go -C examples vet .")
			notices := strings.Join(outcome.Notices, "\n")
			wantIn(t, notices, test.notice)
			wantIn(t, read(t, dir, ".github/workflows/build.yml"), fmt.Sprint(test.before))
			listed := strings.Contains(notices, fmt.Sprintf("`.github/workflows/build.yml:2`: `VERSION_PREFIX: %d.0.0`", test.after))
			if moved := test.before != test.after; listed != moved || outcome.Unfinished != moved {
				t.Errorf("unfinished: %v, notices:\n%s", outcome.Unfinished, notices)
			}
		})
	}
}
