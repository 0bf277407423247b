package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/sdkregen/sdkregen/summarize"
	"github.com/sdkregen/sdkregen/tools/internal/examples"
	"github.com/sdkregen/sdkregen/tools/internal/typecheck"
)

// validExamples returns the Python examples of the old scaleway schema that compile.
func (b *bench) validExamples() ([]string, error) {
	schema, err := os.ReadFile(filepath.Join(b.shared, "schemas", oldScaleway.file))
	if err != nil {
		return nil, err
	}
	all, err := examples.In(schema)
	if err != nil {
		return nil, err
	}
	var valid []string
	for _, example := range all {
		python := exec.Command("python3", "-S", "-c", "import sys; compile(sys.stdin.read(), 'example', 'exec')")
		python.Stdin = strings.NewReader(example.Source)
		if python.Run() == nil {
			valid = append(valid, example.Source)
		}
	}
	if len(valid) == 0 {
		return nil, errors.New("python3 compiles none of the examples")
	}
	return valid, nil
}

// writeProgram writes a Pulumi project with at least some lines. Each of its modules has ten examples,
// as functions, and imports and calls the module before it.
func writeProgram(dir string, sources []string, lines int) error {
	const examplesPerModule = 10
	err := writeFile(filepath.Join(dir, "Pulumi.yaml"), []byte("name: bench\nruntime: python\n"))
	modules := 0
	for written := 0; written < lines && err == nil; modules++ {
		module := "def build():\n    return example_0()\n"
		if modules > 0 {
			module = fmt.Sprintf("from . import part_%d\n\ndef build():\n    return part_%[1]d.build(), example_0()\n", modules-1)
		}
		for i := range examplesPerModule {
			source := sources[(modules*examplesPerModule+i)%len(sources)]
			module += fmt.Sprintf("\ndef example_%d():\n    %s\n", i, strings.ReplaceAll(strings.TrimSpace(source), "\n", "\n    "))
		}
		written += strings.Count(module, "\n")
		err = writeFile(filepath.Join(dir, "infra", fmt.Sprintf("part_%d.py", modules)), []byte(module))
	}
	return errors.Join(err, writeFile(filepath.Join(dir, "infra", "__init__.py"), nil),
		writeFile(filepath.Join(dir, "__main__.py"), fmt.Appendf(nil, "from infra.part_%d import build\n\nbuild()\n", modules-1)))
}

func (b *bench) impact() error {
	old, current, pairErr := b.scalewayPair()
	listedOld, listedNew, listedErr := b.listedPair()
	sources, examplesErr := b.validExamples()
	if err := errors.Join(pairErr, listedErr, examplesErr); err != nil {
		return err
	}
	program, tenfold := b.path("program"), b.path("program-tenfold")
	if err := errors.Join(writeProgram(program, sources, 100_000), writeProgram(tenfold, sources, 1_000_000)); err != nil {
		return err
	}
	costs, err := medians(nil,
		[]string{b.binary, "diff", old, current, "--format", "json"},
		[]string{b.binary, "impact", old, current, program, "--format", "json"},
		[]string{b.binary, "impact", old, current, tenfold, "--format", "json"},
		[]string{b.binary, "diff", listedOld, listedNew, "--format", "json"},
		[]string{b.binary, "impact", listedOld, listedNew, program, "--format", "json"},
	)
	if err != nil {
		return err
	}
	diff, ours, large := costs[0], costs[1], costs[2]
	if err := errors.Join(requireBrokenLines(ours), requireBrokenLines(large)); err != nil {
		return err
	}
	b.print(timeRow("`impact` on 100,000 lines, against `diff` of the listing's pair", costs[4], costs[3], 2))
	b.print(timeRow("… against `diff` of a pair a third as large", ours, diff, 2))
	b.print(timeRow("`impact` on 1,000,000 lines against 100,000", large, ours, 12))
	b.print(memoryRow("… its memory", large, ours, 12))

	before, oldErr := b.fastest("", typecheck.TyCommand(program, old)...)
	after, newErr := b.fastest("", typecheck.TyCommand(program, current)...)
	if err := errors.Join(oldErr, newErr); err != nil {
		return fmt.Errorf("ty, which `.ci/install type-checkers` installs: %w", err)
	}
	b.print(timeRow("`impact` on 100,000 lines, against ty before and after", ours, cost{Time: before.Time + after.Time}, 0.25))
	return nil
}

// requireBrokenLines makes sure that a run of impact did its work.
func requireBrokenLines(run cost) error {
	var report struct{ Impact summarize.Impact }
	if err := json.Unmarshal([]byte(run.Output), &report); err != nil {
		return err
	}
	if report.Impact.BrokenLines == 0 {
		return errors.New("impact found no broken line")
	}
	return nil
}
