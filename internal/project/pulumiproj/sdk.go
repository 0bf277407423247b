package pulumiproj

import (
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

const sdksFolder = "sdks"

// findSDK returns sdks/[NAMESPACE-]NAME. The entry's key is that name too, unless it was written by hand.
func findSDK(tree fs.FS, dir, name, key string) string {
	sdks := path.Join(dir, sdksFolder)
	folders, _ := fs.ReadDir(tree, sdks)
	for _, folder := range folders {
		// Pulumi's aws-native is not the native of a namespace aws: its Python package is pulumi_aws_native.
		if strings.HasSuffix(folder.Name(), "-"+name) && !exists(tree, path.Join(sdks, name)) &&
			exists(tree, path.Join(sdks, folder.Name(), pythonName(folder.Name()), project.PluginFileName)) {
			return path.Join(sdks, folder.Name())
		}
	}
	if config.CheckName(key) == nil && !exists(tree, path.Join(sdks, name)) && exists(tree, path.Join(sdks, key, "pulumi_"+pythonName(name))) {
		return path.Join(sdks, key)
	}
	return path.Join(sdks, name)
}

var sdksPattern = regexp.MustCompile(`(?m)^/?(\*\*/)?sdks(/\*{0,2})?\s*$`)

// ignoresSDKs knows the usual ways in which a .gitignore in dir or above it names the sdks folder.
func ignoresSDKs(tree fs.FS, dir string) bool {
	if file, err := textfile.Read(tree, path.Join(dir, ".gitignore")); err == nil && sdksPattern.MatchString(file.Text) {
		return true
	}
	return dir != "." && ignoresSDKs(tree, path.Dir(dir))
}

func pythonName(name string) string { return strings.ReplaceAll(name, "-", "_") }
