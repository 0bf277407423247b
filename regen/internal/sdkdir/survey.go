// Package sdkdir reads the conventions of an SDK on disk, and plans how to replace it.
package sdkdir

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"syscall"

	"github.com/sdkregen/sdkregen/regen/internal/invalid"
)

// The files at an SDK's top that describe it to pip.
const (
	SetupPy   = "setup.py"
	Pyproject = "pyproject.toml"
)

// PluginFileName is the file in an SDK's package folder that records its plugin.
const PluginFileName = "pulumi-plugin.json"

const (
	// maxSurveyed bounds how much is read of a file that is only searched for a convention.
	maxSurveyed = 16 << 20
	headerSize  = 256
)

var (
	setupName     = regexp.MustCompile(`(?m)^setup\(name='([^'/\\]+)'`)
	pyprojectName = regexp.MustCompile(`(?m)^\s*"?([^\s"=/\\]+)"?\s*=\s*\[[^\]]*"pulumi-plugin\.json"`)
	exportLine    = regexp.MustCompile(`(?m)^from \.(\w+) import \*`)
	markup        = regexp.MustCompile(`<span pulumi-lang-.*</span>`)
)

// Old is what a folder shows of the SDK generated into it before. Its zero value is no SDK.
type Old struct {
	// Packaging is SetupPy or Pyproject, whichever was generated.
	Packaging string
	// PluginVersion is the version that the SDK asks Pulumi for.
	PluginVersion string
	// Overlays are the hand-written modules that the package exports.
	Overlays []string

	folder string
	crlf   bool
	// version is the one in the packaging file, and versionCode how it is written there.
	version, versionCode string
}

// Survey looks at dir, which need not exist.
func Survey(dir string) (Old, error) {
	nearest := nearestExisting(dir)
	if info, err := os.Stat(nearest); err == nil && !info.IsDir() {
		return Old{}, invalid.Errorf("%s is a file, and an SDK needs a folder", nearest).Hint("name another place for the SDK")
	}
	if nearest != filepath.Clean(dir) {
		return Old{}, nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Old{}, err
	}
	defer root.Close()

	var old Old
	for _, name := range []string{Pyproject, SetupPy} {
		text := peek(root, name, maxSurveyed)
		old.folder = packagedFolder(name, text)
		if old.folder != "" {
			old.Packaging, old.crlf = name, usesCRLF(text)
			if match := versionLine.FindSubmatch(text); match != nil {
				old.versionCode, old.version = string(match[1]), string(match[2])
			}
			break
		}
	}
	if old.folder == "" {
		old.folder = onlyPackageFolder(root)
		old.crlf = usesCRLF(peek(root, path.Join(old.folder, "__init__.py"), headerSize))
	}
	if old.folder == "" {
		return Old{}, nil
	}
	// A damaged file has no version to keep, and is about to be written anew.
	var plugin struct{ Version string }
	_ = json.Unmarshal(peek(root, path.Join(old.folder, PluginFileName), maxSurveyed), &plugin)
	old.PluginVersion = plugin.Version
	old.Overlays, err = overlays(root, old.folder)
	return old, err
}

// nearestExisting returns dir, or else the nearest path above it that exists.
func nearestExisting(dir string) string {
	for dir = filepath.Clean(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			break
		}
	}
	return dir
}

// HasMarkup reports whether the generated docstrings hold markup for other languages.
func (old Old) HasMarkup(dir string) (bool, error) {
	if old.folder == "" {
		return false, nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false, err
	}
	defer root.Close()
	entries, err := list(root, old.folder)
	for name := range entries {
		if text := peek(root, name, maxSurveyed); hasHeader(text) && markup.Match(text) {
			return true, nil
		}
	}
	return false, err
}

// packagedFolder returns the package that a generated packaging file names, and "" for a hand-written one.
func packagedFolder(name string, text []byte) string {
	pattern := pyprojectName
	if name == SetupPy {
		if !hasHeader(text) {
			return ""
		}
		pattern = setupName
	}
	if match := pattern.FindSubmatch(text); match != nil && match[1][0] != '.' {
		return string(match[1])
	}
	return ""
}

// onlyPackageFolder finds the package of an SDK whose packaging is hand-written.
func onlyPackageFolder(root *os.Root) string {
	found, _ := fs.Glob(root.FS(), "*/"+PluginFileName)
	if len(found) != 1 {
		return ""
	}
	return path.Dir(found[0])
}

func overlays(root *os.Root, folder string) ([]string, error) {
	entries, err := list(root, folder)
	var found []string
	for name := range entries {
		if path.Base(name) != "__init__.py" {
			continue
		}
		index := peek(root, name, maxSurveyed)
		if !hasHeader(index) {
			continue
		}
		for _, match := range exportLine.FindAllSubmatch(index, -1) {
			module := path.Join(path.Dir(name), string(match[1])+".py")
			if head := peek(root, module, headerSize); len(head) > 0 && !hasHeader(head) {
				found = append(found, module)
			}
		}
	}
	return found, err
}

// list returns the type of everything in folder, itself included, and follows no link.
func list(root *os.Root, folder string) (map[string]fs.FileMode, error) {
	info, err := root.Lstat(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	entries := map[string]fs.FileMode{folder: info.Mode().Type()}
	if !info.IsDir() {
		return entries, nil
	}
	return entries, fs.WalkDir(root.FS(), folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil {
			entries[name] = entry.Type()
		}
		return err
	})
}

// peek returns the start of a regular file, and nothing for anything else.
func peek(root *os.Root, name string, limit int64) []byte {
	info, err := root.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := root.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	text := make([]byte, min(limit, info.Size()))
	n, _ := io.ReadFull(file, text)
	return bytes.TrimPrefix(text[:n], []byte("\ufeff"))
}

// hasHeader knows the warning that every version of the generator puts on its Python files.
func hasHeader(text []byte) bool {
	return bytes.Contains(text[:min(len(text), headerSize)], []byte("# *** WARNING: this file was generated by "))
}

func usesCRLF(text []byte) bool {
	line, _, found := bytes.Cut(text, []byte("\n"))
	return found && bytes.HasSuffix(line, []byte("\r"))
}
