package cli_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sdkregen/sdkregen/internal/cli"
	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/summarize"
)

func init() { scriptCommands["pack"] = pack }

// pack FOLDER ARCHIVE puts a folder's content into a tar.gz, or for any other name into a zip.
func pack(ts *testscript.TestScript, _ bool, args []string) {
	var packed bytes.Buffer
	files := os.DirFS(ts.MkAbs(args[0]))
	if strings.HasSuffix(args[1], ".tar.gz") {
		zipper := gzip.NewWriter(&packed)
		writer := tar.NewWriter(zipper)
		ts.Check(errors.Join(writer.AddFS(files), writer.Close(), zipper.Close()))
	} else {
		writer := zip.NewWriter(&packed)
		ts.Check(errors.Join(writer.AddFS(files), writer.Close()))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), packed.Bytes(), 0o644))
}

func TestDiffOfRealSchemasAgreesWithGit(t *testing.T) {
	for _, pair := range [][3]string{
		{"tls", "4.4.0", "4.5.0"}, {"tls", "4.11.4", "5.0.0"},
		{"random", "4.9.0", "4.10.0"}, {"random", "4.19.1", "4.19.2"},
		{"command", "0.5.2", "0.7.2"}, {"pulumiservice", "0.39.0", "0.40.0"},
		{"digitalocean", "4.34.1", "4.34.0"}, {"digitalocean", "4.56.0", "4.57.0"}, {"scaleway", "1.11.1", "1.12.0"},
	} {
		t.Run(strings.Join(pair[:], " "), func(t *testing.T) {
			repo := gittest.Init(t)
			sdkregen := func(args ...string) []byte {
				var stdout, stderr bytes.Buffer
				process := cli.Process{Args: args, Environ: gittest.Environ(), Dir: repo.Dir, Stdout: &stdout, Stderr: &stderr}
				if code := cli.Run(t.Context(), process); code != 0 {
					t.Fatalf("sdkregen %s: exit code %d\n%s", args, code, &stderr)
				}
				return stdout.Bytes()
			}
			for _, version := range pair[1:] {
				sdkregen("generate", testenv.Shared(t, "schemas/"+pair[0]+"-v"+version+".json"), "--out", "sdk")
				repo.Commit(version, nil)
			}

			var report summarize.Report
			if err := json.Unmarshal(sdkregen("diff", "HEAD^:sdk", "sdk", "--format", "json"), &report); err != nil {
				t.Fatal(err)
			}
			numstat := ""
			for _, file := range report.Files {
				name := file.Path
				if file.OldPath != "" {
					name = "\x00" + file.OldPath + "\x00" + name
				}
				numstat += fmt.Sprintf("%d\t%d\t%s\x00", file.Added, file.Removed, name)
			}
			if diff := cmp.Diff(repo.Git("diff", "--numstat", "-z", "HEAD^:sdk", "HEAD:sdk"), numstat); diff != "" || numstat == "" {
				t.Errorf("the counts are missing or differ (-git +ours):\n%s", diff)
			}

			patch := filepath.Join(t.TempDir(), "sdk.patch")
			sdkregen("diff", "HEAD:sdk", "HEAD^:sdk", "--format", "patch", "-o", patch)
			repo.Git("apply", "--index", "--directory=sdk", patch)
			if left := repo.Git("diff", "--stat", "HEAD^"); left != "" {
				t.Errorf("the patch misses:\n%s", left)
			}
		})
	}
}
