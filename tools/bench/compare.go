package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

var (
	oldScaleway = input{file: "scaleway-v1.11.1.json", scale: 1}
	newScaleway = input{file: "scaleway-v1.12.0.json", scale: 1}
)

// scalewayPair generates the SDKs of two releases, of which the second breaks some examples of the first.
func (b *bench) scalewayPair() (old, current string, err error) {
	old, _, oldErr := b.sdk(oldScaleway)
	current, _, newErr := b.sdk(newScaleway)
	return old, current, errors.Join(oldErr, newErr)
}

// listedPair returns the SDKs that -old and -new name, or else two that stand in for them.
func (b *bench) listedPair() (old, current string, err error) {
	if b.oldSDK == "" {
		return b.scalewayPair()
	}
	return b.oldSDK, b.newSDK, nil
}

func (b *bench) listing() error {
	old, current, err := b.listedPair()
	if err != nil {
		return err
	}
	costs, err := medians(nil,
		[]string{"git", "diff", "--no-index", "--numstat", old, current},
		[]string{b.binary, "diff", old, current, "--format", "listing"},
		[]string{b.binary, "diff", old, current, "--format", "markdown"},
	)
	if err != nil {
		return err
	}
	git, listing, report := costs[0], costs[1], costs[2]
	files := strings.Count(git.Output, "\n")
	if listed := strings.Count("\n"+listing.Output, "\n- "); files == 0 || listed != files {
		return fmt.Errorf("git lists %d files, and sdkregen %d", files, listed)
	}
	b.print(timeRow(fmt.Sprintf("The listing of %d changed files, against git's", files), listing, git, 1))
	b.print(timeRow("The full report of the same, against git's listing", report, git, 2))
	return nil
}

func (b *bench) largeComparison() error {
	const memoryLimit = 500e6
	for _, work := range []struct {
		name string
		run  func(input) (cost, error)
	}{{"a small change", b.compareNextRelease}, {"every file changed", b.compareEveryFile}} {
		c, err := work.run(b.azure())
		if err != nil {
			return err
		}
		b.print(row{
			work:   fmt.Sprintf("`diff` %s, %s", b.azure(), work.name),
			ours:   megabytes(c.Memory) + ", " + seconds(c.Time),
			target: "< " + megabytes(memoryLimit), met: c.Memory < memoryLimit,
		})
	}
	return nil
}

func (b *bench) compareNextRelease(in input) (cost, error) {
	old, _, err := b.sdk(in)
	if err != nil {
		return cost{}, err
	}
	next, _, err := b.sdk(in.nextRelease())
	if err != nil {
		return cost{}, err
	}
	return b.fastest("", b.binary, "diff", old, next, "--format", "json")
}

// compareEveryFile is the worst case: a new generator changes every file, so all are diffed and parsed.
func (b *bench) compareEveryFile(in input) (cost, error) {
	current, _, err := b.sdk(in)
	if err != nil {
		return cost{}, err
	}
	old := b.pathFor(in, "-older-generator")
	_, err = os.Stat(old)
	if err != nil {
		older := strings.NewReplacer("import builtins as _builtins", "import builtins", "_builtins.", "builtins.")
		err = eachFile(current, func(name string, content []byte) error {
			return writeFile(filepath.Join(old, name), []byte(older.Replace(string(content))))
		})
	}
	if err != nil {
		return cost{}, err
	}
	return b.fastest("", b.binary, "diff", old, current, "--format", "json")
}

func (b *bench) longFiles() error {
	const lines = 200_000
	numbered := func(format string) []byte {
		var text []byte
		for i := range lines {
			text = fmt.Appendf(text, format, i)
		}
		return text
	}
	alike := func(count int) []byte { return bytes.Repeat([]byte("x = 1\n"), count) }
	for i, test := range []struct {
		name         string
		old, current []byte
	}{
		{"all changed", numbered("old_%d = 1\n"), numbered("new_%d = 2\n")},
		// The first and last lines differ, or trimming the common start and end would leave nothing to diff.
		{"all alike", fmt.Appendf(nil, "a = 1\n%sb = 1\n", alike(lines)), fmt.Appendf(nil, "c = 1\n%sd = 1\n", alike(lines/2))},
	} {
		old, current := b.path(fmt.Sprint("long-old-", i)), b.path(fmt.Sprint("long-new-", i))
		const name = "pulumi_long/long.py"
		if err := errors.Join(writeFile(filepath.Join(old, name), test.old), writeFile(filepath.Join(current, name), test.current)); err != nil {
			return err
		}
		c, err := measure(nil, b.binary, "diff", old, current, "--format", "markdown")
		if err != nil {
			return err
		}
		b.print(deadlineRow("`diff` of a file with 200,000 lines, "+test.name, c, 5*time.Second))
	}
	return nil
}
