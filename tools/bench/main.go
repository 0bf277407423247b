// Command bench measures sdkregen against its peers, and prints the table of docs/performance.md.
//
//	go run ./tools/bench [-only NAME,...] [-old DIR -new DIR]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

type group struct {
	name string
	run  func(*bench) error
}

var groups = []group{
	{"generate", (*bench).generation},
	{"listing", (*bench).listing},
	{"compare", (*bench).largeComparison},
	{"scaling", (*bench).scaling},
	{"long-files", (*bench).longFiles},
	{"pass", (*bench).wholePass},
	{"check", (*bench).idleCheck},
	{"impact", (*bench).impact},
	{"review", (*bench).review},
	{"start-up", (*bench).startUp},
	{"aws", (*bench).largestProvider},
}

// bench holds the settings of one run, and what it has made and measured so far.
type bench struct {
	shared, work, binary string
	oldSDK, newSDK       string
	azureScale           int
	measured             map[string]cost
	missed               int
}

func main() {
	run := runGroups
	if len(os.Args) > 1 && subcommands[os.Args[1]] != nil {
		run = func() error { return subcommands[os.Args[1]](os.Args[2:]) }
	}
	if err := run(); err != nil {
		// Pulumi's packages take over the standard logger, so the error is printed directly.
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func runGroups() (err error) {
	var names []string
	for _, g := range groups {
		names = append(names, g.name)
	}
	b := &bench{measured: map[string]cost{}}
	only := flag.String("only", strings.Join(names, ","), "the `groups` to run")
	flag.StringVar(&b.shared, "shared", "../shared", "the `folder` with schemas/")
	flag.StringVar(&b.oldSDK, "old", "", "the old SDK `folder` for the listing (default: generated from scaleway 1.11.1)")
	flag.StringVar(&b.newSDK, "new", "", "the new SDK `folder` for the listing (default: generated from scaleway 1.12.0)")
	flag.StringVar(&b.work, "keep", "", "work in this new `folder` and keep it, for profiling")
	flag.IntVar(&b.azureScale, "scale", 30, "how many `times` the azure-native subset is taken; a multiple of 10")
	flag.Parse()
	wanted := strings.Split(*only, ",")
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no group %q; use %s", name, strings.Join(names, ", "))
		}
	}
	if (b.oldSDK == "") != (b.newSDK == "") || b.azureScale < 10 || b.azureScale%10 != 0 {
		return errors.New("give both -old and -new or neither, and a -scale that is a multiple of 10")
	}

	if b.work != "" {
		err = os.Mkdir(b.work, 0o755)
	} else {
		b.work, err = os.MkdirTemp("", "sdkregen-bench")
		defer os.RemoveAll(b.work)
	}
	if err == nil {
		b.work, err = filepath.Abs(b.work)
	}
	if err != nil {
		return err
	}
	b.binary = b.path("sdkregen")
	if err := prepare("go", "build", "-o", b.binary, "github.com/sdkregen/sdkregen/cmd/sdkregen"); err != nil {
		return err
	}

	fmt.Printf("%s/%s, %d cores, %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	printHeading()
	for _, g := range groups {
		if !slices.Contains(wanted, g.name) {
			continue
		}
		if failure := g.run(b); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", g.name, failure))
		}
	}
	if b.missed > 0 {
		err = errors.Join(err, fmt.Errorf("targets missed: %d", b.missed))
	}
	return err
}

func (b *bench) path(name string) string { return filepath.Join(b.work, name) }
