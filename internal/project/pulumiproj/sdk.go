package pulumiproj

import (
	"io/fs"
	"path"
	"strings"

	"github.com/go-git/go-git/v6/plumbing/format/gitignore"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/regen"
)

const sdksFolder = "sdks"

// findSDK returns sdks/[NAMESPACE-]NAME. The entry's key is that name too, unless it was written by hand.
func findSDK(tree fs.FS, dir, name, key string) string {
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
