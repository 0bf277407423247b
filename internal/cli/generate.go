package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/regen"
)

type generateFlags struct {
	out, version string
	references   []string
}

func (a *app) generateCommand() *cobra.Command {
	var flags generateFlags
	cmd := &cobra.Command{
		Use:   "generate SCHEMA --out DIR",
		Short: "Generate the Python SDK of a schema",
		Long: `Generate the Python SDK of a Pulumi schema (JSON or YAML, gzipped or not).

Over an older SDK, generated files that no longer exist are removed, everything else is kept,
and so is a version placeholder. A failure leaves the folder as it was.`,
		Example: "  sdkregen generate schema.json --out sdk/python --version 5.5.1",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.generate(cmd.Context(), args[0], flags)
		},
	}
	cmd.Flags().StringVarP(&flags.out, "out", "o", "", "the SDK's `folder`")
	cmd.Flags().StringVar(&flags.version, "version", "", "the `version` that the SDK carries")
	cmd.Flags().StringArrayVar(&flags.references, "ref", nil, "the schema `file` of a package that $refs point into; repeat for more")
	_ = cmd.MarkFlagRequired("out")
	_ = cmd.MarkFlagDirname("out")
	return cmd
}

func (a *app) generate(ctx context.Context, source string, flags generateFlags) error {
	if flags.out == "" {
		return fault.Input("--out is empty").Hint("name the SDK's folder, such as sdk/python")
	}
	schema, err := a.readSchema(source)
	if err != nil {
		return err
	}
	opts, err := a.generateOptions(flags.version, flags.references)
	if err != nil {
		return err
	}
	task := a.log.Start("Generating " + flags.out)
	opts.Progress = task.Update
	written, err := regen.Update(ctx, a.path(flags.out), schema, opts)
	task.Finish()
	if err != nil {
		return fmt.Errorf("generating from %s: %w", source, err)
	}
	if !carriesVersion(a.path(flags.out), written, flags.version) {
		a.log.Warnf("%s keeps its version placeholder; generate into an empty folder for an SDK that carries %s", flags.out, flags.version)
	}
	_, err = fmt.Fprintf(a.Stdout, "Generated %d files in %s\n", len(written), flags.out)
	return err
}

// generateOptions reads the files of --ref.
func (a *app) generateOptions(version string, references []string) (regen.Options, error) {
	opts := regen.Options{Version: version, Download: a.downloadReference}
	for _, name := range references {
		reference, err := a.readSchema(name)
		if err != nil {
			return opts, err
		}
		if _, err := regen.Inspect(reference); err != nil {
			return opts, fmt.Errorf("%s: %w", name, err)
		}
		opts.References = append(opts.References, reference)
	}
	return opts, nil
}

// readSchema reads a file or a pipe. It stops just past regen's limit, and regen refuses that.
func (a *app) readSchema(name string) ([]byte, error) {
	const hint = "name a provider's schema.json or schema.yaml"
	file, err := os.Open(a.path(name))
	if err != nil {
		return nil, fault.Input("cannot read %s: %w", name, errors.Unwrap(err)).Hint(hint)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > regen.MaxSchemaSize {
		return nil, fault.Input("%s is larger than the limit of %d MiB", name, regen.MaxSchemaSize>>20).Hint(hint)
	}
	data, err := io.ReadAll(io.LimitReader(file, regen.MaxSchemaSize+1))
	if err != nil {
		return nil, fault.Input("cannot read %s: %w", name, errors.Unwrap(err)).Hint(hint)
	}
	return data, nil
}

// downloadReference fetches a schema that no --ref gave. Whatever stops that, the flag mends it.
func (a *app) downloadReference(ctx context.Context, name, version string) ([]byte, error) {
	client, err := a.reader(ctx)
	if err != nil {
		return nil, err
	}
	data, err := a.catalog(client).ReferencedSchema(ctx, name, version)
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n") // its hint is for a config file
		return nil, fault.Input("%s", cause).
			Hint("pass that schema with --ref FILE; `pulumi package get-schema %s@%s` prints it", name, version)
	}
	return data, nil
}

// carriesVersion reports whether the SDK in dir asks for the version, or none was wanted.
func carriesVersion(dir string, written []string, version string) bool {
	for _, name := range written {
		if version != "" && path.Base(name) == "pulumi-plugin.json" {
			plugin, _ := os.ReadFile(filepath.Join(dir, name))
			return strings.Contains(string(plugin), `"`+strings.TrimPrefix(version, "v"))
		}
	}
	return true
}
