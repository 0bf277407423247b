// Command score measures `sdkregen impact` on programs that providers' authors wrote, beside pyright
// and ty, and prints the tables of docs/impact.md. It exits with 1 if sdkregen misses a line that
// raises, calls a line certain that runs, or harms a program with --fix.
//
//	.ci/install pulumi-runtime type-checkers
//	go run ./tools/score [-only REGEXP] [-tools sdkregen] [-v]
//
// The programs are the Python examples in the old schema of each upgrade that run on the old SDK.
// CPython runs them on the new SDK with Pulumi's real runtime, and so says which statements break.
// A type checker's alarms are the errors that it reports with the new SDK and not with the old.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/testenv"
)

type settings struct {
	work, schemas, source, sdkregen string
	upgrades                        []upgrade
	tools                           []string
	verbose                         bool
}

// scores are the results of all upgrades together.
type scores struct {
	corpora []*corpus
	tallies map[string]*tally // by tool
	mends   mends
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("score: ")
	s, err := parseFlags()
	if err == nil {
		err = s.run(os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func parseFlags() (settings, error) {
	var s settings
	flag.StringVar(&s.work, "work", filepath.Join(testenv.ToolsDir(), "score"), "the `folder` that keeps the SDKs, the programs and the slow results")
	flag.StringVar(&s.schemas, "schemas", "", "the `folder` with each NAME-vVERSION.json; missing ones are downloaded (default: in -work)")
	flag.StringVar(&s.source, "source", "https://raw.githubusercontent.com", "the `address` that serves GitHub's files")
	flag.StringVar(&s.sdkregen, "sdkregen", "", "the `program` to score (default: built from this checkout)")
	flag.BoolVar(&s.verbose, "v", false, "also list the type checkers' misses and false alarms")
	only := flag.String("only", "", "score only the upgrades whose name matches this `regexp`, such as gitlab-6")
	tools := flag.String("tools", "sdkregen,pyright,ty", "the `tools` to score")
	flag.Parse()

	s.tools = strings.FieldsFunc(*tools, func(c rune) bool { return c == ',' })
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return s, fmt.Errorf("-only: %w", err)
	}
	s.upgrades = slices.DeleteFunc(slices.Clone(upgrades), func(u upgrade) bool { return !wanted.MatchString(u.String()) })
	if len(s.upgrades) == 0 {
		return s, fmt.Errorf("no upgrade matches %q; there are %v", *only, upgrades)
	}
	if slices.ContainsFunc(s.tools, func(tool string) bool { return tool != "sdkregen" && typeCheckers[tool] == nil }) {
		return s, errors.New("-tools takes sdkregen, pyright and ty")
	}
	if s.schemas == "" {
		s.schemas = filepath.Join(s.work, "schemas")
	}
	if s.sdkregen == "" {
		s.sdkregen = filepath.Join(s.work, "sdkregen")
		if _, err := output("", "go", "build", "-o", s.sdkregen, "github.com/sdkregen/sdkregen/cmd/sdkregen"); err != nil {
			return s, err
		}
	}
	for _, path := range []*string{&s.work, &s.schemas, &s.sdkregen} { // the tools run in other folders
		absolute, err := filepath.Abs(*path)
		if err != nil {
			return s, err
		}
		*path = absolute
	}
	return s, nil
}

func (s settings) run(out io.Writer) error {
	all := &scores{tallies: map[string]*tally{}}
	for _, tool := range s.tools {
		all.tallies[tool] = &tally{}
	}
	for _, u := range s.upgrades {
		log.Print(u)
		if err := s.score(all, u); err != nil {
			return fmt.Errorf("%s: %w", u, err)
		}
	}
	s.print(out, all)
	ours := all.tallies["sdkregen"]
	if ours != nil && (ours.raising.hits < ours.raising.total || ours.falseLines > 0 || len(all.mends.harms) > 0) {
		return errors.New("sdkregen missed a target")
	}
	return nil
}

func (s settings) score(all *scores, u upgrade) error {
	c, err := s.prepareCorpus(u)
	if err != nil {
		return err
	}
	all.corpora = append(all.corpora, c)
	for _, tool := range s.tools {
		alarms, err := s.alarmsOf(tool, c)
		if err != nil {
			return err
		}
		all.tallies[tool].add(c, alarms)
	}
	if all.tallies["sdkregen"] == nil {
		return nil
	}
	return s.addMends(&all.mends, c)
}
