package cli_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
)

func init() {
	scriptCommands["listing-matches-git"] = listingMatchesGit
	scriptCommands["fingerprint"] = fingerprint
	scriptCommands["setenv-from-stdout"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
	}
}

var listingLine = regexp.MustCompile(`(?m)^- (.+ \+\d+ -\d+)\r?$`)

// listing-matches-git NUMBER, or FILE DIR BASE HEAD, checks a body's listing against git diff --numstat.
func listingMatchesGit(ts *testscript.TestScript, _ bool, args []string) {
	var body, dir, base, head string
	if len(args) == 1 {
		s := sceneOf(ts)
		pr := s.repo.PullRequest(s.number(args[0]))
		body, dir, base, head = pr.Body, s.repo.Dir(), pr.Base, pr.Head
	} else {
		body, dir, base, head = ts.ReadFile(args[0]), ts.MkAbs(args[1]), args[2], args[3]
	}
	var listed, counted []string
	for _, match := range listingLine.FindAllStringSubmatch(body, -1) {
		listed = append(listed, strings.ReplaceAll(match[1], " → ", " => "))
	}
	for line := range strings.Lines(gittest.At(testOf(ts), dir).Git("diff", "--numstat", base+"..."+head)) {
		fields := strings.SplitN(strings.TrimSpace(line), "\t", 3)
		counted = append(counted, fmt.Sprintf("%s +%s -%s", fields[2], fields[0], fields[1]))
	}
	slices.Sort(listed)
	slices.Sort(counted)
	if diff := cmp.Diff(counted, listed); diff != "" || len(listed) == 0 {
		ts.Fatalf("the listing of %d files is not git's (-git +listing):\n%s", len(listed), diff)
	}
}

// fingerprint DIR prints every path below a folder, with each file's time and content.
func fingerprint(ts *testscript.TestScript, _ bool, args []string) {
	root := ts.MkAbs(args[0])
	ts.Check(fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			fmt.Fprintln(ts.Stdout(), name)
			return err
		}
		info, err := entry.Info()
		if err == nil {
			fmt.Fprintf(ts.Stdout(), "%s %s %x\n", name, info.ModTime(), sha256.Sum256([]byte(ts.ReadFile(filepath.Join(root, name)))))
		}
		return err
	}))
}
