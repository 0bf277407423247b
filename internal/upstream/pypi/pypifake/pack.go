package pypifake

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// Wheel packs the Python packages in a folder as a build would. The requirements and addresses
// in its metadata are those of the folder's pyproject.toml.
func Wheel(name, version string, folder fs.FS) (File, error) {
	files, metadata, err := read(name, version, folder)
	if err != nil {
		return File{}, err
	}
	maps.DeleteFunc(files, func(name string, _ []byte) bool {
		return !strings.Contains(name, "/") || path.Base(name) == "README.md"
	})
	stem := fileStem(name, version)
	files[stem+".dist-info/METADATA"] = metadata
	files[stem+".dist-info/WHEEL"] = []byte("Wheel-Version: 1.0\nGenerator: pypifake\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
	var record strings.Builder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		sum := sha256.Sum256(files[name])
		fmt.Fprintf(&record, "%s,sha256=%s,%d\n", name, base64.RawURLEncoding.EncodeToString(sum[:]), len(files[name]))
	}
	files[stem+".dist-info/RECORD"] = []byte(record.String() + stem + ".dist-info/RECORD,,\n")

	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		if err == nil {
			_, err = entry.Write(files[name])
		}
		if err != nil {
			return File{}, err
		}
	}
	err = archive.Close()
	return File{Project: name, Name: stem + "-py3-none-any.whl", Content: packed.Bytes(), Metadata: metadata, SHA256: hashOf(packed.Bytes())}, err
}

// Sdist packs all of a folder as a source distribution.
func Sdist(name, version string, folder fs.FS) (File, error) {
	files, metadata, err := read(name, version, folder)
	if err != nil {
		return File{}, err
	}
	files["PKG-INFO"] = metadata
	stem := fileStem(name, version)
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		err := archive.WriteHeader(&tar.Header{Name: stem + "/" + name, Mode: 0o644, Size: int64(len(files[name]))})
		if err == nil {
			_, err = archive.Write(files[name])
		}
		if err != nil {
			return File{}, err
		}
	}
	err = errors.Join(archive.Close(), compressor.Close())
	return File{Project: name, Name: stem + ".tar.gz", Content: packed.Bytes(), SHA256: hashOf(packed.Bytes())}, err
}

func fileStem(name, version string) string {
	return strings.ReplaceAll(pypi.Normalize(name), "-", "_") + "-" + version
}

func read(name, version string, folder fs.FS) (files map[string][]byte, metadata []byte, err error) {
	files = map[string][]byte{}
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[name], err = fs.ReadFile(folder, name)
		}
		return err
	})
	var pyproject struct {
		Project struct {
			Dependencies   []string
			RequiresPython string `toml:"requires-python"`
			URLs           map[string]string
		}
	}
	if err = errors.Join(err, toml.Unmarshal(files["pyproject.toml"], &pyproject)); err != nil {
		return nil, nil, err
	}
	metadata = fmt.Appendf(nil, "Metadata-Version: 2.1\nName: %s\nVersion: %s\n", name, version)
	if pyproject.Project.RequiresPython != "" {
		metadata = fmt.Appendf(metadata, "Requires-Python: %s\n", pyproject.Project.RequiresPython)
	}
	for _, label := range slices.Sorted(maps.Keys(pyproject.Project.URLs)) {
		metadata = fmt.Appendf(metadata, "Project-URL: %s, %s\n", label, pyproject.Project.URLs[label])
	}
	for _, requirement := range pyproject.Project.Dependencies {
		metadata = fmt.Appendf(metadata, "Requires-Dist: %s\n", requirement)
	}
	return files, metadata, nil
}
