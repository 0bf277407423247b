package bridged

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/bridged/mapping"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/summarize"
)

// generateAndMend builds again for as long as a failure leads to a mend, since tfgen reports
// resources and data sources in turn.
func (b *build) generateAndMend(ctx context.Context) error {
	checkpoint := filepath.Join(b.temp, "checkpoint")
	if err := b.saveCheckpoint(ctx, checkpoint); err != nil {
		return err
	}
	mended := map[problem]bool{}
	for {
		err := b.generate(ctx)
		failed := failedByItself(err)
		if failed == nil {
			return err
		}
		before := len(mended)
		needs, err := b.mendAll(problemsIn(failed.Tail), mended)
		if err != nil {
			return err
		}
		if len(mended) > before {
			continue
		}
		if err := b.undoBuild(ctx, checkpoint); err != nil {
			return errors.Join(failed, err)
		}
		return b.buildError(failed, append(needs, b.compilerNeeds(failed.Tail)...))
	}
}

// failedByItself returns the failure of a program that ran to its end. One that is missing or
// out of time says nothing about the source.
func failedByItself(err error) *proc.Error {
	failed, _ := errors.AsType[*proc.Error](err)
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		return nil
	}
	return failed
}

// mendAll mends what it can, adds that to mended, and returns the rest.
func (b *build) mendAll(problems []problem, mended map[problem]bool) (needs []project.Need, _ error) {
	for _, p := range problems {
		need := project.Need{File: path.Join(b.pkg.Dir, "provider", "resources.go"), Text: p.edit()}
		if mended[p] || p.cause != unmapped && p.cause != gone {
			needs = append(needs, need)
			continue
		}
		mend, whyNot := b.mend(p)
		if whyNot != nil {
			need.Text += " (not done for you, because " + whyNot.Error() + ")"
			needs = append(needs, need)
			continue
		}
		if err := b.writeMends(mend); err != nil {
			return nil, err
		}
		subject, _, _ := strings.Cut(mend.Message, "\n")
		b.ws.Log.Infof("%s: %s", mend.Edits[0].File, subject)
		b.outcome.Mends, mended[p] = append(b.outcome.Mends, mend), true
	}
	return needs, nil
}

// mend adds or deletes one mapping. Its error holds only our own words.
func (b *build) mend(p problem) (project.Mend, error) {
	files, sources := b.providerSources()
	edit := mapping.Add
	if p.cause == gone {
		edit = mapping.Remove
	}
	change, err := edit(files, p.kind, p.name)
	if err != nil {
		return project.Mend{}, err
	}
	code := summarize.MarkdownCode
	mend := project.Mend{Edits: []project.Edit{{File: change.File, Before: sources[change.File], After: change.Content}}}
	if p.cause == gone {
		mend.Message = fmt.Sprintf("Remove the mapping of the %s %s\n\nThe upstream no longer has it.", p.kind, p.name)
		mend.Summary = fmt.Sprintf("Removed the mapping of the %s %s from %s, as the upstream no longer has it.", p.kind, code(p.name), code(change.File))
		return mend, nil
	}
	mend.AddsAPI = true
	mend.Message = fmt.Sprintf("Map the %s %s\n\ntfgen refuses a %[1]s with no token. This one is shaped like that of %[3]s.", p.kind, p.name, change.Sibling)
	mend.Summary = fmt.Sprintf("Mapped the new %s %s to %s in %s, like %s.", p.kind, code(p.name), code(change.Token), code(change.File), code(change.Sibling))
	return mend, nil
}

// providerSources parses the provider's own package. A file that does not parse is the compiler's to report.
func (b *build) providerSources() (files []*mapping.File, sources map[string][]byte) {
	sources = map[string][]byte{}
	dir := path.Join(b.pkg.Dir, "provider")
	entries, _ := fs.ReadDir(b.files, dir)
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if !entry.Type().IsRegular() || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		sources[name], _ = fs.ReadFile(b.files, name)
		if file, err := mapping.Parse(name, sources[name]); err == nil {
			files = append(files, file)
		}
	}
	return files, sources
}

func (b *build) writeMends(mends ...project.Mend) error {
	for _, mend := range mends {
		for _, edit := range mend.Edits {
			if err := textfile.Write(b.ws.Root, edit.File, edit.After); err != nil {
				return err
			}
		}
	}
	return nil
}
