package pypi

import (
	"bytes"
	"context"
	"crypto"
	_ "crypto/md5" // Older indexes still give these digests.
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/cache"
	"github.com/sdkregen/sdkregen/internal/sys/download"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/summarize"
)

// Open returns the files of a release's wheel, else of its source distribution. Close it when done.
func (c *Client) Open(ctx context.Context, release Release) (summarize.Archive, error) {
	best := release.files[0]
	want := strongest(best.hashes)
	extension := distributionName.FindStringSubmatch(best.name)[1]
	cached := c.cachePath(want, extension)
	if want.checkFile(cached) == nil {
		return openAs(best.name, cached)
	}

	reply, err := c.get(ctx, best.from, best.url, best.name, download.Request{Limit: maxFileSize})
	if err != nil {
		return nil, err
	}
	defer reply.Close()
	if err := want.check(reply.File); err != nil {
		return nil, fault.Failed("%s from %s: %w", best.name, best.from.host, err).
			Hint("the file was damaged or replaced; tell the index's owner if it happens again")
	}
	if cached != "" && cache.Store(cached, reply.File) == nil {
		return openAs(best.name, cached)
	}
	// A file with no hash is not cached, and a cache that cannot be written is no reason to fail.
	folder, err := os.MkdirTemp("", "sdkregen-release-")
	if err != nil {
		return nil, err
	}
	temporary := temporaryArchive{folder: folder}
	if err = cache.Store(filepath.Join(folder, best.name), reply.File); err == nil {
		temporary.Archive, err = openAs(best.name, filepath.Join(folder, best.name))
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	return temporary, nil
}

// openAs reports a damaged archive by its name on the index.
func openAs(name, path string) (summarize.Archive, error) {
	archive, err := summarize.OpenArchive(path)
	if err != nil {
		return nil, fault.Failed("%s", strings.ReplaceAll(err.Error(), path, name))
	}
	return archive, nil
}

type temporaryArchive struct {
	summarize.Archive
	folder string
}

func (t temporaryArchive) Close() error {
	return errors.Join(t.Archive.Close(), os.RemoveAll(t.folder))
}

// Derived returns data that follows from a release alone, such as its provider's schema. It calls
// obtain only if the cache has nothing of this kind for the release's hash.
func (c *Client) Derived(release Release, kind string, obtain func() ([]byte, error)) ([]byte, error) {
	return cache.ReadThrough(c.cachePath(strongest(release.files[0].hashes), "."+kind), obtain)
}

// cachePath returns "" if there is no cache, or if the digest is too weak to stand for a file.
func (c *Client) cachePath(of digest, extension string) string {
	if len(of.sum) < crypto.SHA256.Size() {
		return ""
	}
	return cache.Path(c.getenv, "pypi/"+hex.EncodeToString(of.sum)+extension)
}

// digest is what an index says a file's hash is. The zero value accepts any file.
type digest struct {
	algorithm crypto.Hash
	sum       []byte
}

// algorithms has SHA-256 first, because it is the one that lock files record.
var algorithms = []crypto.Hash{crypto.SHA256, crypto.SHA512, crypto.SHA384, crypto.SHA224, crypto.SHA1, crypto.MD5}

func strongest(hashes map[string]string) digest {
	for _, algorithm := range algorithms {
		if text := hashes[strings.ToLower(strings.ReplaceAll(algorithm.String(), "-", ""))]; text != "" {
			sum, _ := hex.DecodeString(text) // a damaged digest then matches no file
			return digest{algorithm: algorithm, sum: sum}
		}
	}
	return digest{}
}

func (d digest) check(content io.Reader) error {
	if d.algorithm == 0 {
		return nil
	}
	hash := d.algorithm.New()
	if _, err := io.Copy(hash, content); err != nil {
		return err
	}
	if got := hash.Sum(nil); !bytes.Equal(got, d.sum) {
		return fmt.Errorf("its %s hash is %x, but the index says %.64x", d.algorithm, got, d.sum)
	}
	return nil
}

func (d digest) checkFile(name string) error {
	content, err := os.Open(name)
	if err != nil {
		return err
	}
	defer content.Close()
	return d.check(content)
}
