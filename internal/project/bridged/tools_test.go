package bridged_test

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestMiseInstallsOnlyWhatTheRecipesRun(t *testing.T) {
	w := quickWorld(t)
	write(t, w.miseTool("github-acme-golangci-lint"), files{"2.0.0/bin/golangci-lint": "#!/bin/sh\necho linted\n"})
	w.plainProvider(notes, w.release("v1.0.0", notesAt(notes, "note")))
	// mise is offline, so it would fail on each tool that is not installed.
	w.provider.Commit("Use mise", files{
		"mise.toml":   "[tools]\njava = '11.0.2'\n'github:pulumi/schema-tools' = '0.8.1'\n'github:acme/golangci-lint' = '2.0.0'\n",
		".mk/mise.mk": "tfgen: tools\ntools:\n\t@mise install -q\n\techo java $$MISE_DISABLE_TOOLS >tools.txt; golangci-lint run >>tools.txt\n",
	})
	w.release("v1.1.0", notesAt(notes, "folder"))

	dir, _ := w.upgrade("1.0.0", "1.1.0", "folder")
	if got := read(t, dir, "tools.txt"); got != "java github:pulumi/schema-tools,java\nlinted\n" {
		t.Errorf("got %q", got)
	}
}

func TestAMakefileThatNeedsMiseFailsBeforeThePinMoves(t *testing.T) {
	w := quickWorld(t)
	w.plainProvider(notes, w.release("v1.0.0", notesAt(notes, "note")))
	w.provider.Commit("Use mise", files{".mk/mise.mk": "tfgen: tools\ntools:\n\t@mise install -q\n"})
	w.release("v1.1.0", notesAt(notes, "folder"))
	onlyMake := t.TempDir()
	w.sh(onlyMake, `ln -s "$(command -v make)" .`)
	w.env[0] = "PATH=" + onlyMake

	dir, _, err := w.tryUpgrade("1.0.0", "1.1.0")
	wantIn(t, fmt.Sprint(err), "`make tfgen generate_sdks` needs mise", "jdx/mise-action")
	wantIn(t, read(t, dir, "provider/go.mod"), notes+" v1.0.0")
}

func TestPluginsAreThereBeforeTheMakefileInstallsThem(t *testing.T) {
	w := quickWorld(t)
	server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		if !strings.HasPrefix(request.URL.Path, "/pulumi-converter-terraform-v1.0.16-") {
			http.NotFound(reply, request)
			return
		}
		zipped := gzip.NewWriter(reply)
		defer zipped.Close()
		archive := tar.NewWriter(zipped)
		defer archive.Close()
		_ = archive.WriteHeader(&tar.Header{Name: "pulumi-converter-terraform", Mode: 0o755, Size: 2})
		_, _ = archive.Write([]byte("ok"))
	}))
	defer server.Close()
	w.plainProvider(notes, w.release("v1.0.0", notesAt(notes, "note")))
	w.provider.Commit("Convert examples", files{".mk/plugins.mk": "V := 1.0.16\ntfgen: plugins\nplugins: export PULUMI_HOME := $(CURDIR)/.pulumi\nplugins:\n" +
		"\t: pulumi plugin install resource unreleased 1.0.0 --server " + server.URL + "\n" +
		"\t: pulumi plugin install converter terraform $(V) --server " + server.URL + "\n" +
		"\ttest -x \"$$PULUMI_HOME\"/plugins/converter-terraform-v$(V)/pulumi-converter-terraform\n"})
	w.release("v1.1.0", notesAt(notes, "folder"))
	w.upgrade("1.0.0", "1.1.0", "folder")
}
