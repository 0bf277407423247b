package pulumiproj

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v6/plumbing/format/gitignore"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
	"github.com/sdkregen/sdkregen/regen"
)

const sdksFolder = "sdks"

// declaredSDK returns the folder that a program installs the package called name from, or "".
func declaredSDK(tree fs.FS, dependencies *pydeps.Reader, program, name string) string {
	// Dependencies that cannot be read leave the usual place, and pip or uv says what is wrong with them.
	env, _ := dependencies.Declared(program)
	if env == nil {
		return ""
	}
	for _, dependency := range env.Dependencies {
		if isSDKOf(tree, dependency, name) {
			return dependency.Path
		}
	}
	// Where git ignores a workspace's member, only the lock file knows its folder.
	distribution := pypi.Normalize("pulumi_" + name)
	if slices.ContainsFunc(env.Dependencies, func(d pydeps.Dependency) bool { return d.Name == distribution }) {
		if locked, _ := dependencies.Serving(program); locked != nil && isFolderName(locked.LocalPath(distribution)) {
			return locked.LocalPath(distribution)
		}
	}
	return ""
}

// isSDKOf goes by what the folder holds. Where git ignores it, the names are all there is.
func isSDKOf(tree fs.FS, dependency pydeps.Dependency, name string) bool {
	if !isFolderName(dependency.Path) {
		return false
	}
	if recorded, _ := project.ReadPluginFile(tree, dependency.Path); recorded != nil && recorded.Package != "" {
		return strings.EqualFold(recorded.Package, name)
	}
	if dependency.Name != "" {
		return dependency.Name == pypi.Normalize("pulumi_"+name)
	}
	base := pypi.Normalize(path.Base(dependency.Path))
	return !exists(tree, dependency.Path) && (base == pypi.Normalize(name) || base == pypi.Normalize("pulumi_"+name))
}

func isFolderName(name string) bool {
	return name != "" && name != "." && !slices.Contains([]string{".whl", ".gz", ".zip"}, path.Ext(name))
}

// usualSDK returns sdks/[NAMESPACE-]NAME. The entry's key is that name too, unless it was written by hand.
func usualSDK(tree fs.FS, dir, name, key string) string {
	sdks := path.Join(dir, sdksFolder)
	folders, _ := fs.ReadDir(tree, sdks)
	for _, folder := range folders {
		// Pulumi's aws-native is not the native of a namespace aws: its Python package is pulumi_aws_native.
		if strings.HasSuffix(folder.Name(), "-"+name) && !exists(tree, path.Join(sdks, name)) &&
			exists(tree, path.Join(sdks, folder.Name(), pythonName(folder.Name()), regen.PluginFileName)) {
			return path.Join(sdks, folder.Name())
		}
	}
	if config.CheckName(key) == nil && !exists(tree, path.Join(sdks, name)) && exists(tree, path.Join(sdks, key, "pulumi_"+pythonName(name))) {
		return path.Join(sdks, key)
	}
	return path.Join(sdks, name)
}

// isIgnored reports whether the repository's .gitignore files cover the content of a folder.
func isIgnored(tree fs.FS, folder string) bool {
	parts := strings.Split(folder, "/")
	var patterns []gitignore.Pattern
	for depth := range parts {
		file, err := textfile.Read(tree, path.Join(path.Join(parts[:depth]...), ".gitignore"))
		if err != nil {
			continue
		}
		for line := range strings.Lines(file.Text) {
			if rule := strings.TrimRight(line, "\r\n"); rule != "" && !strings.HasPrefix(rule, "#") {
				patterns = append(patterns, gitignore.ParsePattern(rule, parts[:depth]))
			}
		}
	}
	return gitignore.NewMatcher(patterns).Match(append(parts, "pyproject.toml"), false)
}

func pythonName(name string) string { return strings.ReplaceAll(name, "-", "_") }
