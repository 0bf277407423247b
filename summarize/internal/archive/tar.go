package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
)

func (b *builder) addGzippedTar(source io.Reader) error {
	unzipped, err := gzip.NewReader(bufio.NewReaderSize(source, 64<<10))
	if err != nil {
		return damaged(err)
	}
	return b.addTar(unzipped)
}

func (b *builder) addTar(source io.Reader) error {
	// Headers can be made large too, and the tar package reads those before we can count them.
	const headerAllowance = 4 << 10
	stream := &io.LimitedReader{R: source, N: b.limits.unpacked + int64(b.limits.entries)*headerAllowance}
	reader := tar.NewReader(stream)
	store := newStore(b.limits.inMemory)
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			// Only at its very end does gzip check its checksum.
			if _, err = io.Copy(io.Discard, stream); err == nil && stream.N > 0 {
				return nil
			}
		}
		if stream.N <= 0 {
			return b.tooLarge()
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return damaged(err)
		}
		if err := b.checkHeader(header.Name, header.Size); err != nil {
			return err
		}
		if err := b.addTarEntry(header, reader, store); err != nil {
			return err
		}
	}
}

func (b *builder) addTarEntry(header *tar.Header, content io.Reader, store *store) (err error) {
	entry := &node{mode: fs.FileMode(header.Mode).Perm()}
	switch header.Typeflag {
	case tar.TypeReg, tar.TypeGNUSparse:
		entry.size = header.Size
		if entry.open, err = store.keep(content); err != nil {
			return err
		}
	case tar.TypeLink:
		parts, err := splitName(header.Linkname)
		if err != nil {
			return err
		}
		original := b.root.find(parts)
		if original == nil || !original.mode.IsRegular() {
			return fmt.Errorf("the hard link %q names no earlier file", header.Name)
		}
		if err := b.addToTotal(original.size); err != nil {
			return err
		}
		*entry = *original
	case tar.TypeSymlink:
		entry.mode, entry.target = fs.ModeSymlink|fs.ModePerm, strings.Clone(header.Linkname)
	case tar.TypeDir:
		entry.mode = fs.ModeDir
	default:
		return nil // a device, a pipe or git's comment
	}
	return b.add(header.Name, entry)
}

// store keeps files in memory, each compressed on its own so that it can be read on its own.
type store struct {
	limit, used int64
	writer      *flate.Writer
	packed      bytes.Buffer
	chunk       []byte
}

func newStore(limit int64) *store {
	writer, _ := flate.NewWriter(nil, flate.BestSpeed) // only an unknown level fails
	return &store{limit: limit, writer: writer, chunk: make([]byte, 64<<10)}
}

func (s *store) keep(content io.Reader) (open func() (io.ReadCloser, error), err error) {
	s.packed.Reset()
	s.writer.Reset(&s.packed)
	if _, err := io.CopyBuffer(s.writer, content, s.chunk); err != nil {
		return nil, damaged(err)
	}
	if err := s.writer.Close(); err != nil {
		return nil, err
	}
	s.used += int64(s.packed.Len())
	if s.used > s.limit {
		return nil, fmt.Errorf("even compressed, its files are past the limit of %d MiB", s.limit>>20)
	}
	packed := bytes.Clone(s.packed.Bytes())
	return func() (io.ReadCloser, error) { return flate.NewReader(bytes.NewReader(packed)), nil }, nil
}
