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
)

// generateTargets picks the target that writes the schema and the one that writes the SDKs.
func (b *build) generateTargets() ([]string, error) {
	defined, err := makeTargets(b.files, b.pkg.Dir)
	if err != nil {
		return nil, err
	}
	var targets []string
	for _, choices := range [][]string{schemaTargets, sdkTargets} {
		i := slices.IndexFunc(choices, func(target string) bool { return defined[target] })
		if i < 0 {
			return nil, fault.Input("%s has none of the targets %s", path.Join(b.pkg.Dir, "Makefile"), strings.Join(choices, ", ")).
				Hint("list the commands that write the schema and the SDKs under commands.generate in %s", config.FileName)
		}
		targets = append(targets, choices[i])
	}
	return targets, nil
}

func (b *build) generate(ctx context.Context) (err error) {
	untag, err := b.tagPlaceholder(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, untag()) }()
	for _, target := range b.targets {
		if err := b.exec(ctx, b.pkg.Dir, "make", target); err != nil {
			return err
		}
	}
	return b.ws.RunScripts(ctx, "commands.generate", b.pkg.Commands.Generate, b.pkg.Dir, slices.Concat(b.env, b.toolEnv, b.move.Env()))
}

// makeTargets returns the targets that the Makefile in dir and the files it includes spell out.
func makeTargets(files fs.FS, dir string) (map[string]bool, error) {
	targets := map[string]bool{}
	first := slices.IndexFunc(makefileNames, func(name string) bool { return isFile(files, path.Join(dir, name)) })
	if first < 0 {
		return targets, nil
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
			return nil, err
		}
		defined, includes := scanMakefile(file.Text)
		for _, target := range defined {
			targets[target] = true
		}
		for _, pattern := range includes {
			matches, _ := fs.Glob(files, path.Join(dir, pattern))
			queue = append(queue, slices.DeleteFunc(matches, func(name string) bool { return !isFile(files, name) })...)
		}
	}
	return targets, nil
}

// scanMakefile expands no variable, so it sees only what is spelt out.
func scanMakefile(text string) (targets, includes []string) {
	joinLines := strings.NewReplacer("\\\r\n", " ", "\\\n", " ")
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
