package sdkdir

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/sdkregen/sdkregen/regen/internal/invalid"
)

// Replace makes dir hold files in place of the old SDK, or on failure leaves it as it was.
// It returns the sorted paths that the generator owns there.
func (old Old) Replace(ctx context.Context, dir string, files map[string][]byte) (owned []string, err error) {
	created, _ := missingFolders(dir)
	defer func() {
		for i := 0; err != nil && i < len(created); i++ {
			_ = os.Remove(created[i])
		}
	}()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()

	existing, err := old.listPackages(root, files)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.Contains(name, "/") && isUsersOwn(root, name, files[name]) {
			continue
		}
		if err := checkWay(dir, name, existing); err != nil {
			return nil, err
		}
		owned = append(owned, name)
	}

	tx := newTransaction(root)
	defer tx.close()
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, name := range owned {
		group.Go(func() error {
			if err := groupCtx.Err(); err != nil {
				return err
			}
			_, listed := existing[name]
			return old.stage(tx, name, files[name], listed || !strings.Contains(name, "/"))
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := tx.commit(old.stale(root, existing, files)); err != nil {
		return nil, err
	}
	return owned, nil
}

// missingFolders lists dir and its parents up to the nearest path that exists.
func missingFolders(dir string) (missing []string, nearest string) {
	for dir = filepath.Clean(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			break
		}
		missing = append(missing, dir)
	}
	return missing, dir
}

// listPackages lists the new package's folder and the old one's. Nothing else is searched for
// stale files: a virtual environment or a build folder beside them is full of generated headers.
func (old Old) listPackages(root *os.Root, files map[string][]byte) (map[string]fs.FileMode, error) {
	folders := map[string]bool{}
	if old.Packaging != "" {
		folders[old.folder] = true
	}
	for name := range files {
		if folder, _, nested := strings.Cut(name, "/"); nested {
			folders[folder] = true
		}
	}
	existing := map[string]fs.FileMode{}
	for folder := range folders {
		entries, err := list(root, folder)
		if err != nil {
			return nil, err
		}
		maps.Copy(existing, entries)
	}
	return existing, nil
}

// isUsersOwn reports whether a file at the SDK's top is there and did not come from the generator.
func isUsersOwn(root *os.Root, name string, generated []byte) bool {
	if _, err := root.Lstat(name); err != nil {
		return false
	}
	text := peek(root, name, maxSurveyed)
	if name == SetupPy || name == Pyproject {
		return packagedFolder(name, text) == ""
	}
	return !bytes.Equal(toLF(text), generated)
}

// checkWay refuses to write through a link, over a folder or beneath a file.
func checkWay(dir, name string, existing map[string]fs.FileMode) error {
	for step, want := name, fs.FileMode(0); step != "."; step, want = path.Dir(step), fs.ModeDir {
		found, exists := existing[step]
		if !exists || found == want {
			continue
		}
		kind := "a file"
		switch found {
		case fs.ModeSymlink:
			kind = "a symbolic link"
		case fs.ModeDir:
			kind = "a folder"
		}
		return invalid.Errorf("%s is %s, in the way of the generated file %s", filepath.Join(dir, step), kind, name).
			Hint("move or remove it")
	}
	return nil
}

// stage adds a file to the transaction, with the line ends and mode that it had, unless it is unchanged.
func (old Old) stage(tx *transaction, name string, content []byte, mayExist bool) error {
	crlf, mode := old.crlf, fs.FileMode(0)
	if info, err := tx.root.Lstat(name); mayExist && err == nil {
		mode = info.Mode().Perm()
		// With CRLF the same text is at most twice as long.
		current, err := readStart(tx.root, name, min(info.Size(), 2*int64(len(content))+headerSize))
		if err != nil {
			return err
		}
		if bytes.Equal(current, content) {
			return nil
		}
		if bytes.Contains(current, []byte("\n")) {
			crlf = usesCRLF(current)
		}
		if crlf && bytes.Equal(current, toCRLF(content)) {
			return nil
		}
	}
	if crlf {
		content = toCRLF(content)
	}
	return tx.add(name, content, mode)
}

// stale lists the generated files that the new SDK lacks.
func (old Old) stale(root *os.Root, existing map[string]fs.FileMode, files map[string][]byte) []string {
	var stale []string
	if _, kept := files[old.Packaging]; old.Packaging != "" && !kept {
		stale = append(stale, old.Packaging)
	}
	for name, kind := range existing {
		if _, kept := files[name]; kept || !kind.IsRegular() {
			continue
		}
		switch strings.TrimPrefix(name, old.folder+"/") {
		case PluginFileName, "py.typed", "README.md": // of a package that was renamed; these have no header
			stale = append(stale, name)
		default:
			if ext := path.Ext(name); (ext == ".py" || ext == ".pyi") && hasHeader(peek(root, name, headerSize)) {
				stale = append(stale, name)
			}
		}
	}
	return stale
}

func toLF(text []byte) []byte   { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
func toCRLF(text []byte) []byte { return bytes.ReplaceAll(toLF(text), []byte("\n"), []byte("\r\n")) }
