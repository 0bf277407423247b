package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Tree reads the files of rev: a commit, a tree or COMMIT:FOLDER. Close it when done.
func (r *Repo) Tree(ctx context.Context, rev string) (*Tree, error) {
	id, err := r.Resolve(ctx, rev)
	if err != nil {
		return nil, err
	}
	out, err := r.runRetrying(ctx, call{args: []string{"ls-tree", "-r", "-t", "-z", "--full-tree", id}})
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, record := range records(out) {
		info, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(info)
		entries = append(entries, Entry{Path: path, Mode: fields[0], ID: fields[2]})
	}
	blobs := &blobReader{start: func() (*exec.Cmd, error) {
		return r.command(ctx, call{args: []string{"cat-file", "--batch"}})
	}}
	tree := NewTree(entries, blobs.read)
	tree.release = blobs.close
	return tree, nil
}

// maxBlobSize bounds a file, which is read into memory whole. GitHub takes none over 100 MiB.
const maxBlobSize = 128 << 20

var errBlobTooLarge = fmt.Errorf("a file in git is larger than the limit of %d MiB", maxBlobSize>>20)

// blobReader reads many blobs through one git process, started on first use.
type blobReader struct {
	start func() (*exec.Cmd, error)

	mu       sync.Mutex
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	stderr   strings.Builder
}

func (b *blobReader) read(id string) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for attempt := 0; ; attempt++ {
		data, err := b.request(id)
		if err == nil {
			return data, nil
		}
		// In a partial clone git exits when a fetch fails, so another try needs a new process.
		// The new process also gets a fresh token, in case an App's has expired.
		b.stop()
		if errors.Is(err, errBlobTooLarge) {
			return nil, fault.Input("%w", err).Hint("GitHub takes none over 100 MiB, so keep it out of git")
		}
		err = &Error{Subcommand: "cat-file", Stderr: strings.TrimSpace(b.stderr.String() + err.Error())}
		if attempt == 1 {
			return nil, err
		}
	}
}

func (b *blobReader) request(id string) ([]byte, error) {
	if b.cmd == nil {
		if err := b.launch(); err != nil {
			return nil, err
		}
	}
	if _, err := io.WriteString(b.requests, id+"\n"); err != nil {
		return nil, err
	}
	header, err := b.replies.ReadString('\n')
	fields := strings.Fields(header)
	if err != nil || len(fields) != 3 {
		return nil, fmt.Errorf("object %s cannot be read", id)
	}
	size, err := strconv.Atoi(fields[2])
	if err != nil {
		return nil, err
	}
	if size > maxBlobSize {
		_ = b.cmd.Process.Kill() // or it would wait for the blob to be read
		return nil, errBlobTooLarge
	}
	data := make([]byte, size+len("\n"))
	_, err = io.ReadFull(b.replies, data)
	return data[:size], err
}

func (b *blobReader) launch() error {
	cmd, err := b.start()
	if err != nil {
		return err
	}
	b.stderr.Reset()
	cmd.Stderr = &b.stderr
	if b.requests, err = cmd.StdinPipe(); err != nil {
		return err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	b.cmd, b.replies = cmd, bufio.NewReaderSize(replies, 64<<10)
	return nil
}

func (b *blobReader) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stop()
}

func (b *blobReader) stop() {
	if b.cmd != nil {
		_ = b.requests.Close()
		_ = b.cmd.Wait()
		b.cmd = nil
	}
}
