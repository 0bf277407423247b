package main

import (
	"fmt"
	"io"
	"strings"
)

func printRow(out io.Writer, cells ...any) {
	for _, cell := range cells {
		fmt.Fprintf(out, "| %v ", cell)
	}
	fmt.Fprintln(out, "|")
}

func printHeading(out io.Writer, cells ...any) {
	printRow(out, cells...)
	fmt.Fprintln(out, "|---|"+strings.Repeat("---:|", len(cells)-1))
}

func (s settings) print(out io.Writer, all *scores) {
	printHeading(out, "Upgrade", "Examples", "Run on the old SDK", "Break on the new")
	for _, c := range all.corpora {
		var broken ratio
		for _, result := range c.onNew {
			broken.count(!result.runs())
		}
		printRow(out, fmt.Sprintf("%s %s to %s", c.upgrade.provider, c.upgrade.from, c.upgrade.to), len(c.onOld), broken.total, broken.hits)
	}
	fmt.Fprintln(out)
	s.printTallies(out, all)
	if all.tallies["sdkregen"] != nil {
		fmt.Fprintf(out, "\n`--fix` edited %d programs. It mended %d whole, and harmed %d.\n", all.mends.edited, all.mends.mended, len(all.mends.harms))
	}
	for _, harm := range all.mends.harms {
		fmt.Fprintln(out, harm)
	}
	for _, tool := range s.tools {
		if mistakes := all.tallies[tool].mistakes; len(mistakes) > 0 && (tool == "sdkregen" || s.verbose) {
			fmt.Fprintf(out, "\nWhere %s is wrong, in %s:\n%s\n", tool, s.work, strings.Join(mistakes, "\n"))
		}
	}
}

func (s settings) printTallies(out io.Writer, all *scores) {
	row := func(title string, cell func(tool string, t *tally) any) []any {
		cells := []any{title}
		for _, tool := range s.tools {
			cells = append(cells, cell(tool, all.tallies[tool]))
		}
		return cells
	}
	printHeading(out, row("", func(tool string, _ *tally) any { return tool })...)
	for _, figure := range []struct {
		title string
		of    func(*tally) any
	}{
		{"Broken programs found", func(t *tally) any { return t.brokenPrograms }},
		{"Statements that raise, found", func(t *tally) any { return t.raising }},
		{"Statements that the provider's schema rejects, found", func(t *tally) any { return t.rejected }},
		{"… of both, found only as uncertain", func(t *tally) any { return t.onlyUncertain }},
		{"Programs that still run, called broken", func(t *tally) any { return t.runningPrograms }},
		{"Lines that still run, called broken", func(t *tally) any { return t.falseLines }},
		{"Lines that still run, called uncertain", func(t *tally) any { return t.uncertainLines }},
	} {
		printRow(out, row(figure.title, func(_ string, t *tally) any { return figure.of(t) })...)
	}
}
