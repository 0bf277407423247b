package bridged

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// language says which files in an SDK's folder are generated, and which come from building it.
type language struct {
	extensions []string
	// buildFolders is set where modules are top-level folders. In the other languages all code
	// lies in a folder that has committed files, and any other folder is build output.
	buildFolders []string
}

var languages = map[string]language{
	"python": {extensions: []string{".py", ".pyi"}},
	"go":     {extensions: []string{".go"}},
	"java":   {extensions: []string{".java"}},
	"nodejs": {extensions: []string{".ts"}, buildFolders: []string{"bin", "node_modules"}},
	"dotnet": {extensions: []string{".cs"}, buildFolders: []string{"bin", "obj"}},
}

// collect fills in the outcome from what the generator left behind.
func (b *build) collect(ctx context.Context) error {
	if err := b.checkSubmodule(ctx); err != nil {
		return err
	}
	if entries, _ := fs.ReadDir(b.files, b.pkg.SDK); len(entries) == 0 {
		return fault.Failed("there is no Python SDK in %s after generating", b.pkg.SDK).
			Hint("set sdk in %s to the folder that the repository's commands write", config.FileName)
	}
	// Without a schema the report lacks only which inputs force a replacement.
	b.outcome.Schema, _ = project.ReadSchema(b.files, b.pkg.SchemaFile)

	for _, name := range slices.Sorted(maps.Keys(languages)) {
		dir := b.pkg.SDK
		if name != "python" {
			dir = path.Join(b.pkg.Dir, "sdk", name)
		}
		committed, err := b.listFiles(ctx, dir, "--cached")
		if err != nil {
			return err
		}
		if name != "python" {
			if len(committed) == 0 {
				continue
			}
			b.outcome.OtherSDKs = append(b.outcome.OtherSDKs, dir)
		}
		ignored, err := b.listFiles(ctx, dir, "--others", "--ignored", "--exclude-standard")
		if err != nil {
			return err
		}
		for _, file := range languages[name].generated(committed, ignored) {
			if info, err := fs.Lstat(b.files, path.Join(dir, file)); err == nil && info.Mode().IsRegular() {
				b.outcome.Generated = append(b.outcome.Generated, path.Join(dir, file))
			}
		}
	}
	return nil
}

// listFiles returns what git ls-files finds below dir, relative to dir.
func (b *build) listFiles(ctx context.Context, dir string, options ...string) ([]string, error) {
	out, err := b.output(ctx, ".", slices.Concat([]string{"git", "--literal-pathspecs", "ls-files", "-z"}, options, []string{"--", dir})...)
	var names []string
	for name := range strings.SplitSeq(out, "\x00") {
		if relative, ok := strings.CutPrefix(name, dir+"/"); ok {
			names = append(names, relative)
		}
	}
	return names, err
}

// generated picks the generator's files from those that git ignores. An SDK of which nothing is
// committed is meant to stay out of the repository.
func (l language) generated(committed, ignored []string) []string {
	if len(committed) == 0 {
		return nil
	}
	known := map[string]bool{".": true}
	for _, name := range committed {
		for dir := path.Dir(name); !known[dir]; dir = path.Dir(dir) {
			known[dir] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(ignored), func(name string) bool {
		top, _, nested := strings.Cut(name, "/")
		if nested && !known[top] && (l.buildFolders == nil || slices.Contains(l.buildFolders, top) || top[0] == '.') {
			return true
		}
		isCode := slices.Contains(l.extensions, path.Ext(name)) && !strings.HasSuffix(name, ".d.ts")
		isNewModulesReadme := path.Base(name) == "README.md" && !known[path.Dir(name)]
		return !isCode && !isNewModulesReadme
	})
}
