package bridged_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/internal/project"
)

func TestAFailedBuildLeavesOnlyTheMovedPin(t *testing.T) {
	const main = "provider/cmd/pulumi-tfgen-notes/main.go"
	for name, test := range map[string]struct {
		release files
		step    string
		needs   []project.Need
	}{
		"a name is gone": {merge(notesAt(notes, ""), files{"notes/notes.go": "package notes\n"}), "make tfgen",
			[]project.Need{{File: main, Text: "line 10 no longer compiles"}}},
		"a package is gone": {files{"go.mod": goMod(notes), "moved/notes.go": "package notes\n"}, "go mod tidy",
			[]project.Need{{File: main, Text: "change the import of " + notes + "/notes, a package that is no longer there"}}},
		"an SDK is half written": {notesAt(notes, "folder no/such"), "make generate_sdks", nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := quickWorld(t)
			w.plainProvider(notes, w.release("v1.0.0", notesAt(notes, "note")), files{
				".mk/clean.mk": "generate_sdks: clean\nclean:\n\trm -rf sdk\n\ttouch $$(head -c 4 " + resourceList + ").log\n",
			})
			w.release("v1.1.0", test.release)
			write(t, w.proxy, files{notes + "/@v/list": "v1.0.0\nv1.1.0\n"})

			dir, _, err := w.tryUpgrade("1.0.0", "1.1.0")
			failed, ok := errors.AsType[*project.BuildError](err)
			if !ok || failed.Step != test.step {
				t.Fatalf("got %v, want the failure of %s", err, test.step)
			}
			if diff := cmp.Diff(test.needs, failed.Needs); diff != "" {
				t.Error(diff)
			}
			if status := strings.Fields(w.sh(dir, "git status --porcelain")); strings.Join(status, " ") != "M provider/go.mod M provider/go.sum" {
				t.Errorf("changed: %q", status)
			}
		})
	}
}
