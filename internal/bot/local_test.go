package bot_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/ghfaketest"
	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// These variables make the test program upgrade its folder, and kill itself before one write.
const apiVariable, killVariable = "UPGRADE_FROM_API", "KILL_AT_WRITE"

func TestMain(m *testing.M) {
	fatal, err := strconv.Atoi(os.Getenv(killVariable))
	if err != nil {
		m.Run()
		return
	}
	if err := runLocal(context.Background(), ".", os.Getenv(apiVariable), "", killingLog{Log: progress.Discard, fatal: fatal}); err != nil {
		panic(err)
	}
}

// killingLog kills the process when the writing of the working tree has got as far as fatal.
type killingLog struct {
	progress.Log
	fatal int
}

func (l killingLog) Start(title string) progress.Task {
	if strings.HasPrefix(title, "Writing") {
		return l
	}
	return l.Log.Start(title)
}

func (l killingLog) Update(done, _ int) {
	if done == l.fatal {
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		select {}
	}
}

func (killingLog) Finish() {}

type folder struct{ fs.FS }

func (folder) Submodule(string) (string, error) { return "", nil }

func runLocal(ctx context.Context, dir, apiURL, to string, log progress.Log) error {
	client, err := ghclient.New(ghclient.Options{APIURL: apiURL})
	if err != nil {
		return err
	}
	worker := bot.Bot{Catalog: upstream.NewCatalog(upstream.CatalogOptions{GitHub: client}), Log: log, Environ: gittest.Environ()}
	_, err = worker.Local(ctx, dir, folder{os.DirFS(dir)}, bot.Scope{Dir: ".", To: to})
	return err
}

func TestTheRunAfterAKillAtAnyWriteEndsAsOneWholeRunDoes(t *testing.T) {
	github := ghfaketest.Start(t)
	releases := github.CreateRepo("acme/pulumi-box")
	for tag, resource := range map[string]string{"v1.0.0": "Crate", "v1.1.0": "Parcel"} {
		releases.Publish(ghfake.Release{Tag: tag, Files: ghfake.Files{"schema.json": fmt.Sprintf(`{"name": "box", "resources": {"box:index:%s": {}}}`, resource)}})
	}
	repo := gittest.Init(t)
	upgrade := func(to string) {
		t.Helper()
		if err := runLocal(t.Context(), repo.Dir, github.APIURL, to, progress.Discard); err != nil {
			t.Fatal(err)
		}
	}
	// takeAll returns the tree and the paths that git add -A would commit.
	takeAll := func() (tree, paths string) {
		repo.Git("add", "--all")
		defer repo.Git("reset", "--quiet")
		return repo.Git("write-tree"), repo.Git("diff", "--cached", "--name-only", "--no-renames")
	}
	repo.Commit("Start", map[string]string{".sdkregen.yml": "packages:\n- {name: box, version: 1.0.0, upstream: acme/pulumi-box, schema: {path: schema.json}}\n" +
		"pull-request: {changelog: CHANGELOG.md}\n"})
	upgrade("1.0.0")
	repo.Commit("Generate", nil)
	upgrade("")
	wantTree, wantPaths := takeAll()

	program, _ := os.Executable()
	halfWritten := 0
	for fatal, died := 0, true; died; fatal++ {
		repo.Git("reset", "--quiet", "--hard")
		repo.Git("clean", "--quiet", "--force", "-d")
		cmd := exec.Command(program)
		cmd.Dir, cmd.Env = repo.Dir, append(os.Environ(), "TMPDIR="+t.TempDir(), apiVariable+"="+github.APIURL, killVariable+"="+strconv.Itoa(fatal))
		out, err := cmd.CombinedOutput()
		if len(out) > 0 {
			t.Fatalf("%v\n%s", err, out)
		}
		died = err != nil
		tree, paths := takeAll()
		for name := range strings.FieldsSeq(paths) {
			if !strings.Contains(wantPaths+"\n", name+"\n") {
				t.Errorf("a kill at write %d left %s for git to add", fatal, name)
			}
		}
		if paths != "" && tree != wantTree {
			halfWritten++
			if strings.Contains(paths, ".sdkregen.yml") {
				t.Errorf("a kill at write %d left the pin ahead of the SDK", fatal)
			}
		}
		upgrade("")
		if tree, paths := takeAll(); tree != wantTree {
			t.Errorf("after a kill at write %d, the next run changed:\n%s", fatal, paths)
		}
	}
	if want := len(strings.Fields(wantPaths)) - 1; halfWritten != want {
		t.Errorf("%d kills left the tree half-written, want %d", halfWritten, want)
	}
}
