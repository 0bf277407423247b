package download

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"

	"github.com/cenkalti/backoff/v5"
)

// Reply is a complete download. It is kept in a temporary file, so that a large one costs no memory.
type Reply struct {
	// File is at its start.
	File *os.File
	Size int64
	// URL is where the redirects ended, which is the base of relative links. It has no password.
	URL    *url.URL
	Header http.Header
}

// Bytes returns the whole content.
func (r *Reply) Bytes() ([]byte, error) { return os.ReadFile(r.File.Name()) }

// Close removes the temporary file.
func (r *Reply) Close() error { return errors.Join(r.File.Close(), os.Remove(r.File.Name())) }

// The refusals that a caller can test for with errors.Is.
var (
	ErrTooLarge = errors.New("larger than the limit")
	ErrChecksum = errors.New("wrong checksum")
)

// Save stores a stream with the checks of Get. It is for a download that another client makes.
// The reply has no URL and no Header.
func Save(stream io.Reader, limit int64, checksum []byte) (*Reply, error) {
	file, err := os.CreateTemp("", "sdkregen-download-")
	if err != nil {
		return nil, backoff.Permanent(err)
	}
	reply, hash := &Reply{File: file}, sha256.New()
	reply.Size, err = io.Copy(io.MultiWriter(file, hash), io.LimitReader(stream, limit+1))
	switch {
	case err != nil:
	case reply.Size == 0:
		err = errors.New("the reply is empty")
	case reply.Size > limit:
		err = tooLarge(limit)
	case checksum != nil && !bytes.Equal(hash.Sum(nil), checksum):
		err = backoff.Permanent(fmt.Errorf("%w: its SHA-256 is %x, not %x", ErrChecksum, hash.Sum(nil), checksum))
	default:
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, reply.Close())
	}
	return reply, nil
}

func tooLarge(limit int64) error {
	return backoff.Permanent(fmt.Errorf("%w of %.4g MiB", ErrTooLarge, float64(limit)/(1<<20)))
}
