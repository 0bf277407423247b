package archive

import (
	"errors"
	"io"
	"io/fs"
	"math"

	"github.com/klauspost/compress/zip"
)

func (b *builder) addZip(source io.ReaderAt, size int64) error {
	metered := &meteredReader{source: source, left: b.limits.zipIndex, limited: true}
	reader, err := zip.NewReader(metered, size)
	if metered.left < 0 {
		return b.tooManyEntries()
	}
	// An insecure name is refused below, with a message that gives it.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return damaged(err)
	}
	metered.limited = false

	for _, file := range reader.File {
		// The zip package fails a read that goes past this size, so it can be relied on.
		size := int64(min(file.UncompressedSize64, math.MaxInt64))
		if err := b.checkHeader(file.Name, size); err != nil {
			return err
		}
		entry := &node{mode: file.Mode() & (fs.ModeDir | fs.ModeSymlink | fs.ModePerm), size: size, open: file.Open}
		if entry.mode.Type() == fs.ModeSymlink {
			if entry.target, err = readTarget(file); err != nil {
				return damaged(err)
			}
		}
		if err := b.add(file.Name, entry); err != nil {
			return err
		}
	}
	return nil
}

func readTarget(link *zip.File) (string, error) {
	content, err := link.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	target, err := io.ReadAll(io.LimitReader(content, maxNameLength+1))
	return string(target), err
}

// meteredReader stops reading after a number of bytes, while limited is set.
type meteredReader struct {
	source  io.ReaderAt
	left    int64
	limited bool
}

func (m *meteredReader) ReadAt(p []byte, offset int64) (int, error) {
	if m.limited {
		m.left -= int64(len(p))
	}
	if m.left < 0 {
		return 0, io.ErrShortBuffer
	}
	return m.source.ReadAt(p, offset)
}
