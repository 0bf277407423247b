package bridged

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

func readGoMod(tree fs.FS, name string) (*modfile.File, error) {
	file, err := textfile.Read(tree, name)
	if err != nil {
		return nil, err
	}
	return parseGoMod(file)
}

func parseGoMod(file *textfile.File) (*modfile.File, error) {
	parsed, err := modfile.Parse(file.Name, []byte(file.Text), nil)
	if err != nil {
		return nil, fault.Input("%w", err).Hint("mend the file so that go mod tidy accepts it")
	}
	return parsed, nil
}

func requires(file *modfile.File, modulePath string) bool {
	return requirement(file, modulePath).Version != ""
}

// requirement has no Version for a module that is not required.
func requirement(file *modfile.File, modulePath string) module.Version {
	for _, require := range file.Require {
		if require.Mod.Path == modulePath {
			return require.Mod
		}
	}
	return module.Version{Path: modulePath}
}

func replaces(file *modfile.File, modulePath string) bool {
	return slices.ContainsFunc(file.Replace, func(r *modfile.Replace) bool { return r.Old.Path == modulePath })
}

func replacesWithFolder(file *modfile.File, modulePath string) bool {
	return slices.ContainsFunc(file.Replace, func(r *modfile.Replace) bool { return r.Old.Path == modulePath && localDir(file, r.New) != "" })
}

// replacementOf returns the zero Version for a module that is not replaced.
func replacementOf(file *modfile.File, required module.Version) (replacement module.Version) {
	for _, replace := range file.Replace {
		if replace.Old == required {
			return replace.New
		}
		if replace.Old == (module.Version{Path: required.Path}) {
			replacement = replace.New
		}
	}
	return replacement
}

func moduleDir(file *modfile.File) string { return path.Dir(file.Syntax.Name) }

// localDir returns a replacement's folder from the repository's top, or "" unless it lies inside.
func localDir(file *modfile.File, replacement module.Version) string {
	relative := strings.ReplaceAll(replacement.Path, `\`, "/")
	dir := path.Join(moduleDir(file), relative)
	if replacement.Version != "" || !strings.HasPrefix(relative, ".") || !fs.ValidPath(dir) {
		return ""
	}
	return dir
}

// lastElement is the end of a module path before its major version, in lower case.
func lastElement(modulePath string) string {
	prefix, _, _ := module.SplitPathVersion(modulePath)
	return strings.ToLower(path.Base(prefix))
}
