package bridged

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

var (
	// makefileNames are in the order in which make looks for them.
	makefileNames = []string{"GNUmakefile", "makefile", "Makefile"}
	schemaTargets = []string{"tfgen", "schema"}
	// The Makefiles from before generate_sdks write an SDK as part of building it.
	sdkTargets = []string{"generate_sdks", "generate_python", "build_sdks", "build_python"}

	joinLines = strings.NewReplacer("\\\r\n", " ", "\\\n", " ")
)

// readMakefile finds the targets to make, and asks make what they would run.
func (b *build) readMakefile(ctx context.Context) (err error) {
	if b.makefile, err = readMakefiles(b.files, b.pkg.Dir); err != nil || len(b.pkg.Commands.Generate) > 0 {
		return err
	}
	if b.targets, err = b.generateTargets(); err != nil {
		return err
	}
	// A dry run fails where a target needs a file that only an earlier step writes. The recipes are then unknown.
	b.recipes, _ = b.output(ctx, b.pkg.Dir, append([]string{"make", "--dry-run"}, b.targets...)...)
	return ctx.Err()
}

func (b *build) hasTarget(name string) bool {
	targets, _ := scanMakefile(b.makefile)
	return slices.Contains(targets, name)
}

// generateTargets picks the target that writes the schema and the one that writes the SDKs.
func (b *build) generateTargets() ([]string, error) {
	var targets []string
	for _, choices := range [][]string{schemaTargets, sdkTargets} {
		i := slices.IndexFunc(choices, b.hasTarget)
		if i < 0 {
			return nil, fault.Input("%s has none of the targets %s", path.Join(b.pkg.Dir, "Makefile"), strings.Join(choices, ", ")).
				Hint("list the commands that write the schema and the SDKs under commands.generate in %s", config.FileName)
		}
		targets = append(targets, choices[i])
	}
	return targets, nil
}

func (b *build) generate(ctx context.Context) error {
	for _, target := range b.targets {
		if err := b.exec(ctx, b.pkg.Dir, "make", target); err != nil {
			return err
		}
	}
	return b.ws.RunScripts(ctx, "commands.generate", b.pkg.Commands.Generate, b.pkg.Dir, slices.Concat(b.env, b.toolEnv, b.move.Env()))
}

// readMakefiles returns the text of the Makefile in dir, then that of the files it includes.
func readMakefiles(files fs.FS, dir string) (string, error) {
	var text strings.Builder
	first := slices.IndexFunc(makefileNames, func(name string) bool { return isFile(files, path.Join(dir, name)) })
	if first < 0 {
		return "", nil
	}
	seen := map[string]bool{}
	for queue := []string{path.Join(dir, makefileNames[first])}; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		file, err := textfile.Read(files, queue[0])
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return "", err
		}
		text.WriteString(file.Text + "\n\n")
		_, includes := scanMakefile(file.Text)
		for _, pattern := range includes {
			matches, _ := fs.Glob(files, path.Join(dir, pattern))
			queue = append(queue, slices.DeleteFunc(matches, func(name string) bool { return !isFile(files, name) })...)
		}
	}
	return text.String(), nil
}

// scanMakefile expands no variable, so it sees only what is spelt out.
func scanMakefile(text string) (targets, includes []string) {
	for line := range strings.Lines(joinLines.Replace(text)) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		left, right, isRule := strings.Cut(line, ":")
		switch {
		case len(words) == 0 || line[0] == '\t':
		case slices.Contains([]string{"include", "-include", "sinclude"}, words[0]):
			for _, word := range words[1:] {
				includes = append(includes, strings.TrimRight(word, ")"))
			}
		case !isRule || strings.Contains(left, "=") || strings.HasPrefix(strings.TrimLeft(right, ":"), "="):
		default:
			targets = append(targets, strings.Fields(left)...)
		}
	}
	return targets, includes
}
