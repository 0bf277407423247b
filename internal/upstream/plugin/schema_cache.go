package plugin

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/sdkregen/sdkregen/internal/sys/cache"
)

// maxUnused is how long a schema stays that no run reads. Without it, a workflow's cache would grow with each release.
const maxUnused = 90 * 24 * time.Hour

// KeptSchema returns the schema that a plugin gave before, or else calls ask and keeps its answer.
// identity is all that the schema depends on besides the plugin: the provider, its version and the parameters.
func (c Cache) KeptSchema(spec Spec, identity []string, ask func() ([]byte, error)) ([]byte, error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %x %q", spec, spec.Server, spec.SHA256, identity))
	path := cache.Path(c.Getenv, fmt.Sprintf("schemas/%x.json.gz", key))
	// People build a prerelease again and again under one version.
	if path == "" || spec.Version.Prerelease() != "" {
		return ask()
	}
	if schema, err := readPacked(path); err == nil {
		_ = os.Chtimes(path, time.Time{}, time.Now())
		return schema, nil
	}
	schema, err := ask()
	if err == nil {
		removeUnused(filepath.Dir(path))
		_ = cache.Store(path, packed(schema)) // the next run asks again
	}
	return schema, err
}

// readPacked also finds damage, because gzip has a checksum.
func readPacked(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(unpacked, maxMessage+1))
}

func packed(schema []byte) io.ReadSeeker {
	var out bytes.Buffer
	packer := gzip.NewWriter(&out)
	// Writing to memory cannot fail.
	_, _ = packer.Write(schema)
	_ = packer.Close()
	return bytes.NewReader(out.Bytes())
}

func removeUnused(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > maxUnused {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
