package project

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/regen"
)

// SDKFolder returns the slash path that a package's SDK has once symlinks are followed.
// It refuses one that leaves the repository.
func SDKFolder(root string, pkg Package) (string, error) {
	sdk, err := textfile.Resolve(root, pkg.SDK)
	if err != nil {
		return "", fault.Input("the SDK's folder: %w", err)
	}
	if sdk == "." {
		return "", fault.Input("the SDK's folder %s leads to the repository's top", pkg.SDK).Hint("give it a folder of its own")
	}
	return sdk, nil
}

// WriteSDK writes a package's SDK with the embedded generator, or with its Commands.Generate, which
// get env. It returns the generated files as slash paths from the repository's top.
func WriteSDK(ctx context.Context, ws Workspace, pkg Package, schema Schema, env []string) ([]string, error) {
	sdk, err := SDKFolder(ws.Root, pkg)
	if err != nil {
		return nil, err
	}
	var written []string
	if len(pkg.Commands.Generate) == 0 {
		task := ws.Log.Start("Generating " + pkg.Name + " " + schema.Options.Version)
		defer task.Finish()
		schema.Options.Progress = task.Update
		prepared, err := regen.Prepare(ctx, filepath.Join(ws.Root, sdk), schema.Data, schema.Options)
		if err == nil {
			err = prepared.Batch.Overwrite()
		}
		if err != nil {
			return nil, GenerationError(pkg, schema.Options.Version, err)
		}
		written = prepared.Generated
	} else if written, err = generateByCommands(ctx, ws, pkg, schema, env); err != nil {
		return nil, err
	}
	for i, name := range written {
		written[i] = path.Join(sdk, name)
	}
	return written, nil
}

func generateByCommands(ctx context.Context, ws Workspace, pkg Package, schema Schema, env []string) ([]string, error) {
	plain, err := regen.Normalize(schema.Data)
	if err != nil {
		return nil, GenerationError(pkg, schema.Options.Version, err)
	}
	scratch, err := os.MkdirTemp("", "sdkregen-schema-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	schemaPath := filepath.Join(scratch, "schema.json")
	if err := os.WriteFile(schemaPath, plain, 0o600); err != nil {
		return nil, err
	}
	sdkPath, err := filepath.Abs(filepath.Join(ws.Root, pkg.SDK))
	if err != nil {
		return nil, err
	}
	env = append([]string{"SDKREGEN_SCHEMA=" + schemaPath, "SDKREGEN_SDK=" + sdkPath}, env...)
	if err := ws.RunScripts(ctx, "commands.generate", pkg.Commands.Generate, pkg.Dir, env); err != nil {
		return nil, err
	}
	// The commands may have put a symlink in the folder's place.
	if _, err := SDKFolder(ws.Root, pkg); err != nil {
		return nil, err
	}
	written, err := PythonSources(os.DirFS(sdkPath))
	if len(written) == 0 {
		return nil, fault.Input("commands.generate left no Python package in %s", pkg.SDK).
			Hint("have it write to $SDKREGEN_SDK, or set sdk to the folder that it writes")
	}
	return written, err
}

// GenerationError says which package and version an error of regen is about, and whose fault it is.
func GenerationError(pkg Package, version string, err error) error {
	kind := fault.Failed
	if known, _ := fault.KindOf(err); known == fault.BadInput || errors.Is(err, regen.ErrInvalidSchema) {
		kind = fault.Input
	}
	return kind("cannot generate %s %s: %w", pkg.Name, version, err)
}

// PythonSources returns the packaging files and the sources of each Python package at the top of
// sdk. It leaves out the build output that a repository's commands put beside them.
func PythonSources(sdk fs.FS) ([]string, error) {
	var sources []string
	err := fs.WalkDir(sdk, ".", func(name string, entry fs.DirEntry, err error) error {
		atTop := path.Dir(name) == "."
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && atTop:
			if _, err := fs.Stat(sdk, path.Join(name, "__init__.py")); err != nil {
				return fs.SkipDir
			}
		case entry.IsDir():
		case atTop && slices.Contains([]string{"pyproject.toml", "setup.py"}, name),
			!atTop && slices.Contains([]string{".py", ".pyi"}, path.Ext(name)),
			!atTop && slices.Contains([]string{"py.typed", regen.PluginFileName}, entry.Name()):
			sources = append(sources, name)
		}
		return nil
	})
	return sources, err
}
