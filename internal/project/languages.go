package project

import (
	"io/fs"
	"path"
	"slices"

	"github.com/sdkregen/sdkregen/summarize"
)

// pythonFolder is the Python SDK's folder in a provider's repository. The other languages' are beside it.
const pythonFolder = "python"

// ShippedLanguages returns the other languages whose SDKs stand beside a Python SDK, as sdk/go does
// beside sdk/python, in any of some versions of the repository. A version may be nil.
func ShippedLanguages(sdk string, repositories ...fs.FS) []string {
	if path.Base(sdk) != pythonFolder {
		return nil
	}
	return slices.DeleteFunc(summarize.Languages(), func(language string) bool {
		return !slices.ContainsFunc(repositories, func(repository fs.FS) bool {
			return repository != nil && holdsFiles(repository, path.Join(path.Dir(sdk), language))
		})
	})
}

func holdsFiles(repository fs.FS, folder string) bool {
	entries, _ := fs.ReadDir(repository, folder)
	return len(entries) > 0
}

// PythonBeside returns where the Python SDK would be, if folder is that of another language's SDK.
func PythonBeside(folder string) (sdk string, isOtherLanguage bool) {
	return path.Join(path.Dir(folder), pythonFolder), slices.Contains(summarize.Languages(), path.Base(folder))
}
