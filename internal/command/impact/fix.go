package impact

import (
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/compare"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/regen/safewrite"
	"github.com/sdkregen/sdkregen/summarize"
)

// mendedLine is a line that --fix changes, numbered as it was before.
type mendedLine struct {
	file string
	line int
}

// fix mends the program for each comparison in turn. It then saves all files or none, and leaves
// each report about what is still to do. A dry run prints a patch, and leaves the reports alone.
func (p *program) fix(ctx context.Context, env command.Env, opts Options, comparisons []*comparison) error {
	comparisons = slices.DeleteFunc(slices.Clone(comparisons), func(c *comparison) bool { return c.report == nil })
	var projects []string
	lines := map[mendedLine]bool{}
	for _, c := range comparisons {
		fresh := *c
		// An earlier comparison's mends have moved the places to edit.
		if len(p.mended) > 0 {
			if err := p.compare(ctx, &fresh); err != nil {
				return err
			}
		}
		if shared := p.firstShared(fresh); shared != "" {
			env.Log.Warnf("an SDK's mends are left out, because %s may also run with another copy of it; to make them anyway, give impact the two sides, OLD and NEW", p.shown(shared))
			continue
		}
		mended, err := p.mend(fresh.report)
		if err != nil {
			return err
		}
		if len(mended) > 0 {
			c.isMended, projects = true, append(projects, fresh.report.Impact.Projects...)
			maps.Copy(lines, mended)
		}
	}
	if opts.DryRun {
		env.Log.Infof("%s", p.describe("Would mend", lines))
		return compare.WriteOutput(env, opts.Compare.Output, func(w io.Writer, _ bool) error { return p.writePatch(w) })
	}
	if err := p.save(ctx); err != nil {
		return err
	}
	env.Log.Infof("%s", p.describe("Mended", lines))
	if len(lines) == 0 {
		return nil
	}
	slices.Sort(projects)
	for _, folder := range slices.Compact(projects) {
		env.Log.Infof("With the new SDK installed, run `pulumi preview` in %s", p.shown(folder))
	}
	for _, c := range comparisons {
		if err := p.compare(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// firstShared returns a file that the mends would edit although that could break another project, or "".
func (p *program) firstShared(c comparison) string {
	if c.source == nil {
		return ""
	}
	mayMend := c.source.mayMend(p.files(nil))
	for _, edit := range editsOf(c.report) {
		if !mayMend(edit.File) {
			return edit.File
		}
	}
	return ""
}

// editsOf yields each edit of a report, with the use that it mends.
func editsOf(report *summarize.Report) iter.Seq2[summarize.Use, summarize.Edit] {
	return func(yield func(summarize.Use, summarize.Edit) bool) {
		for _, change := range report.Changes {
			for _, use := range change.Uses {
				for _, edit := range use.Fix {
					if !yield(use, edit) {
						return
					}
				}
			}
		}
	}
}

// mend applies a report's fixes in memory.
func (p *program) mend(report *summarize.Report) (map[mendedLine]bool, error) {
	lines := map[mendedLine]bool{}
	for use, edit := range editsOf(report) {
		lines[mendedLine{file: use.File, line: use.Line}] = true
		if err := p.remember(edit.File); err != nil {
			return nil, err
		}
	}
	mended, err := report.Mend(p.files(nil))
	maps.Copy(p.mended, mended)
	return lines, err
}

// remember reads a file once, so that the mend starts from the very bytes that save expects to replace.
func (p *program) remember(name string) error {
	if p.original[name] != nil {
		return nil
	}
	content, err := p.root.ReadFile(name)
	if err != nil {
		return fault.Failed("cannot read %s, so nothing was mended: %w", p.shown(name), err).Hint("make it readable, and run the command again")
	}
	p.original[name], p.mended[name] = content, content
	return nil
}

func (p *program) save(ctx context.Context) error {
	batch := safewrite.Batch{Dir: p.root.Name()}
	for _, name := range slices.Sorted(maps.Keys(p.mended)) {
		batch.Changes = append(batch.Changes, safewrite.Change{
			Path: name, Before: safewrite.SumOf(p.original[name]), Origin: safewrite.Replaceable, After: &safewrite.File{Data: p.mended[name]},
		})
	}
	return batch.Apply(ctx)
}

func (p *program) writePatch(w io.Writer) error {
	before, after := p.original.FS(), p.mended.FS()
	report, err := summarize.Compare(before, after, summarize.Options{FilesOnly: true})
	if err != nil {
		return err
	}
	return report.WritePatch(w, before, after)
}

// describe lists the mended lines by file, after a verb such as "Mended".
func (p *program) describe(verb string, lines map[mendedLine]bool) string {
	if len(lines) == 0 {
		return "No line can be mended safely."
	}
	numbers := map[string][]int{}
	for mended := range lines {
		numbers[mended.file] = append(numbers[mended.file], mended.line)
	}
	text := fmt.Sprintf("%s %s in %s:", verb, count(len(lines), "line"), count(len(numbers), "file"))
	for _, file := range slices.Sorted(maps.Keys(numbers)) {
		for _, line := range slices.Sorted(slices.Values(numbers[file])) {
			text += fmt.Sprintf("\n  %s:%d", p.shown(file), line)
		}
	}
	return text
}

func count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}
