package bridged_test

import "testing"

func TestMakefileThatAsksGitForTheVersion(t *testing.T) {
	w := quickWorld(t)
	w.plainProvider(notes, w.release("v1.0.0", notesAt(notes, "note")), files{
		"sdk/go.mod": goMod("github.com/acme/pulumi-notes/sdk/v4"),
		"Makefile":   fixture(t, "provider", "")["Makefile"] + "GIT := git\ntfgen: version\nversion:\n\t-$(GIT) describe --tags >version.txt\n",
	})
	w.release("v1.1.0", notesAt(notes, "folder"))

	dir, _ := w.upgrade("1.0.0", "1.1.0", "folder")
	wantIn(t, read(t, dir, "version.txt"), "v4.0.0-alpha.0\n")

	// The latest release's tag is on an older commit, which a shallow clone lacks.
	w.remoteTags = []string{"v4.9.0", "v4.10.0", "v4.11.0-beta.1", "sdk/v4.12.0", "v3.20.0"}
	dir, _ = w.upgrade("1.0.0", "1.1.0", "folder")
	wantIn(t, read(t, dir, "version.txt"), "v4.10.0\n")

	w.provider.Git("tag", "v4.2.0")
	dir, _ = w.upgrade("1.0.0", "1.1.0", "folder")
	wantIn(t, read(t, dir, "version.txt"), "v4.2.0\n")
}

func TestCommittedWorkspaceFollowsItsModules(t *testing.T) {
	w := quickWorld(t)
	w.plainProvider(notes, w.release("v1.0.0", notesAt(notes, "note")), files{"go.work": "go 1.24.0\n\nuse ./provider\n"})
	w.release("v1.1.0", merge(notesAt(notes, "folder"), files{"go.mod": "module " + notes + "\n\ngo 1.25.0\n"}))

	dir, _ := w.upgrade("1.0.0", "1.1.0", "folder")
	wantIn(t, w.sh(dir, "make tfgen; cat go.work"), "go 1.25.0")
}
