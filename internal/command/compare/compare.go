// Package compare is what the commands that compare two SDKs share: the sides, and the report's formats.
package compare

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/summarize"
)

// Options are the flags of such a command.
type Options struct {
	Format, FailOn, Output, Config string
	OldVersion, NewVersion         string
	References, Languages          []string
	AllFiles, IgnoreCR             bool
	// Project is the folder whose package index has the sides that are NAME==VERSION. "" is the current one.
	Project string
}

// Pair is two sides that are open, and ready to be compared.
type Pair struct {
	env          command.Env
	opts         Options
	old, current *Side
}

// Open finds both sides before it generates either, so that a typing mistake costs no wait.
func Open(ctx context.Context, env command.Env, oldName, newName string, opts Options) (*Pair, error) {
	p := NewPair(env, opts, &Side{name: oldName, version: opts.OldVersion}, &Side{name: newName, version: opts.NewVersion})
	if err := openSides(ctx, env, opts, p.old, p.current); err != nil {
		p.Close()
		return nil, err
	}
	unifyLineEnds(ctx, env, opts.IgnoreCR, p.old, p.current)
	return p, nil
}

// NewPair pairs two sides that are open already.
func NewPair(env command.Env, opts Options, old, current *Side) *Pair {
	return &Pair{env: env, opts: opts, old: old, current: current}
}

// Folders returns the paths of those sides that are folders on disk.
func (p *Pair) Folders() []string {
	return slices.DeleteFunc([]string{p.old.folder, p.current.folder}, func(folder string) bool { return folder == "" })
}

// Close releases the sides' files.
func (p *Pair) Close() {
	p.old.Close()
	p.current.Close()
}

// Compare returns the report. It adds the languages, and the sides' schemas and versions, to settings.
func (p *Pair) Compare(ctx context.Context, settings summarize.Options) (*summarize.Report, error) {
	old, current := p.old, p.current
	settings.Languages = p.opts.Languages
	settings.OldSchema, settings.NewSchema = old.schema, current.schema
	settings.OldVersion, settings.NewVersion = old.version, current.version
	if !settings.FilesOnly {
		// One version alone tells the reader nothing, so a side's own is used only beside the other's.
		if from, to := old.findVersion(), current.findVersion(); from != "" && to != "" {
			settings.OldVersion, settings.NewVersion = from, to
		}
	}
	places := old.name + " or " + current.name
	if settings.Program != nil {
		settings.Program, places = interruptible(ctx, settings.Program), "the program, "+places
	}
	task := p.env.Log.Start("Comparing")
	settings.Progress = task.Update
	report, err := summarize.Compare(interruptible(ctx, old.files), interruptible(ctx, current.files), settings)
	task.Finish()
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fault.Input("cannot read %q in %s: %w", unreadable.Path, places, unreadable.Err).Hint("make it readable, or move it out of that folder")
	}
	if err == nil && old.packaging != current.packaging && !p.opts.AllFiles {
		hidden := HidePackaging(report, old.files, current.files)
		if hidden > 0 {
			p.env.Log.Infof("Packaging files that only one kind of side has are left out (%d); --all-files lists them.", hidden)
		}
	}
	return report, err
}

// CheckProgram holds settings.Program against this SDK alone.
func (s *Side) CheckProgram(ctx context.Context, settings summarize.Options) (*summarize.Report, error) {
	settings.Program, settings.NewVersion = interruptible(ctx, settings.Program), s.findVersion()
	return summarize.CheckProgram(interruptible(ctx, s.files), settings)
}
