package cli

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/summarize"
)

type diffFlags struct {
	format, failOn, output, config string
	oldVersion, newVersion         string
	references                     []string
	allFiles, ignoreCR             bool
}

// gateLevels are the values of --fail-on, weightiest first.
var gateLevels = []string{
	string(summarize.LevelBreaking), string(summarize.LevelWarning), string(summarize.LevelAddition), string(summarize.LevelInfo),
}

func (a *app) diffCommand() *cobra.Command {
	flags := diffFlags{format: "text"}
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what changed between two SDKs, for the people who use them",
		Long: `Say what changed between two Pulumi Python SDKs: what breaks, what is new, and which files differ.

Each side is a folder, a wheel, a source distribution, a schema, or REF:PATH for a folder or
schema in git. Nothing in them is run.`,
		Example: `  sdkregen diff v5.4.0:sdk/python sdk/python
  sdkregen diff old.whl new.whl --format html -o report.html
  sdkregen diff main:schema.json schema.json --fail-on breaking`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.diff(cmd.Context(), args[0], args[1], flags)
		},
	}
	choiceFlag(cmd, &flags.format, "format", "the report's `form`", "text", "listing", "patch", "markdown", "json", "html")
	choiceFlag(cmd, &flags.failOn, "fail-on", "exit with 3 on a change of this `level` or a weightier one", gateLevels...)
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write the report to this `file`")
	cmd.Flags().StringVar(&flags.config, "config", "", "the config `file` with rule levels (default: the nearest .sdkregen.yml)")
	cmd.Flags().StringVar(&flags.oldVersion, "old-version", "", "the `version` of OLD, where it does not say itself")
	cmd.Flags().StringVar(&flags.newVersion, "new-version", "", "the `version` of NEW, where it does not say itself")
	cmd.Flags().StringArrayVar(&flags.references, "ref", nil, "the schema `file` of a package that $refs point into; repeat for more")
	cmd.Flags().BoolVar(&flags.allFiles, "all-files", false, "between sides of different kinds, also list the packaging files that only one has")
	cmd.Flags().BoolVar(&flags.ignoreCR, "ignore-cr-at-eol", false, "read CRLF line ends as LF")
	return cmd
}

func (a *app) diff(ctx context.Context, oldName, newName string, flags diffFlags) error {
	if err := a.checkDiffOutput(flags.output); err != nil {
		return err
	}
	opts := summarize.Options{FilesOnly: flags.failOn == "" && (flags.format == "listing" || flags.format == "patch")}
	if !opts.FilesOnly || flags.config != "" {
		settings, err := a.nearestConfig(flags.config)
		if err != nil {
			return err
		}
		opts.Rules = settings.Rules
	}

	old, current := &side{name: oldName, version: flags.oldVersion}, &side{name: newName, version: flags.newVersion}
	defer old.close()
	defer current.close()
	if err := a.openSides(ctx, flags.references, old, current); err != nil {
		return err
	}
	a.unifyLineEnds(ctx, flags.ignoreCR, old, current)
	opts.OldSchema, opts.NewSchema = old.schema, current.schema
	opts.OldVersion, opts.NewVersion = flags.oldVersion, flags.newVersion
	if !opts.FilesOnly {
		// One version alone tells the reader nothing, so a side's own is used only beside the other's.
		if from, to := old.findVersion(), current.findVersion(); from != "" && to != "" {
			opts.OldVersion, opts.NewVersion = from, to
		}
	}

	report, err := a.compareSides(ctx, old, current, opts)
	if err != nil {
		return err
	}
	if old.packaging != current.packaging && !flags.allFiles {
		if hidden := hidePackaging(report, old.files, current.files); hidden > 0 {
			a.log.Infof("Packaging files that only one kind of side has are left out (%d); --all-files lists them.", hidden)
		}
	}
	if err := a.writeDiff(report, old.files, current.files, flags); err != nil {
		return err
	}
	return checkGate(report, flags.failOn)
}

func (a *app) compareSides(ctx context.Context, old, current *side, opts summarize.Options) (*summarize.Report, error) {
	task := a.log.Start("Comparing")
	defer task.Finish()
	opts.Progress = task.Update
	report, err := summarize.Compare(interruptible(ctx, old.files), interruptible(ctx, current.files), opts)
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fault.Input("cannot read %q in %s or %s: %w", unreadable.Path, old.name, current.name, unreadable.Err)
	}
	return report, err
}

// checkGate trips if the report has a change of the given level or a weightier one.
func checkGate(report *summarize.Report, level string) error {
	for _, weightier := range gateLevels[:slices.Index(gateLevels, level)+1] {
		if count := report.Count(summarize.Level(weightier)); count > 0 {
			return fault.Gate("--fail-on %s: found %d at the level %s", level, count, weightier).
				Hint("to accept a kind of change, lower its rule's level under rules: in .sdkregen.yml")
		}
	}
	return nil
}
