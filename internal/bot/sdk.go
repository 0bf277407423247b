package bot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// maxSDKSize bounds an SDK that is read into memory. The largest real one has about 370 MB.
const maxSDKSize = 1 << 30

// readSDK reads an SDK's regular files, without the caches and environments that people keep in
// it. A folder that does not exist is empty.
func readSDK(root string, pkg project.Package) (regen.Files, error) {
	resolved, err := project.SDKFolder(root, pkg)
	if err != nil {
		return nil, err
	}
	folder := os.DirFS(filepath.Join(root, resolved))
	names, size, err := listSDK(folder)
	if err != nil {
		return nil, err
	}
	if size > maxSDKSize {
		return nil, fault.Input("%s holds %d MiB, which is over the limit of %d MiB", pkg.SDK, size>>20, maxSDKSize>>20).
			Hint("move what is not part of the SDK out of its folder")
	}
	files := make(regen.Files, len(names))
	for _, name := range names {
		if files[name], err = fs.ReadFile(folder, name); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func listSDK(folder fs.FS) (names []string, size int64, err error) {
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == "." && errors.Is(err, fs.ErrNotExist):
			return fs.SkipAll
		case err != nil:
			return err
		case entry.IsDir() && name != "." && summarize.IsToolCache(folder, name):
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		info, err := entry.Info()
		if err == nil {
			names, size = append(names, name), size+info.Size()
		}
		return err
	})
	return names, size, err
}
