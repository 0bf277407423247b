package archive

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

// limits bound what an archive may cost.
type limits struct {
	entries  int
	fileSize int64
	unpacked int64
	// inMemory is the memory for a tar's files, which are kept compressed because it has no index.
	inMemory int64
	// zipIndex is the size of a zip's list of entries, which is read before they can be counted.
	zipIndex int64
}

// The largest real SDKs have 11,000 files, or 360 MB of which 157 MiB are in one file.
var defaultLimits = limits{entries: 100_000, fileSize: treediff.MaxFileSize, unpacked: 4 << 30, inMemory: 128 << 20, zipIndex: 64 << 20}

// The limits on a name in an archive, and on a link's target.
const (
	maxNameLength = 1024
	maxNameDepth  = 64
)

// builder makes a tree of an archive's entries. It refuses unsafe names, and sizes past the limits.
type builder struct {
	limits limits
	root   *node
	// nodes also counts the folders that names only imply.
	seen, nodes int
	totalSize   int64
}

// checkHeader checks an entry's header before its content is read.
func (b *builder) checkHeader(name string, size int64) error {
	b.seen++
	if b.seen > b.limits.entries {
		return b.tooManyEntries()
	}
	if len(name) > maxNameLength || strings.Count(name, "/") > maxNameDepth {
		return fmt.Errorf("the name that starts with %.60q is past the limit of %d bytes or %d folders", name, maxNameLength, maxNameDepth)
	}
	if size < 0 || size > b.limits.fileSize {
		return fmt.Errorf("%q unpacks to more than the limit of %d MiB for one file", name, b.limits.fileSize>>20)
	}
	return b.addToTotal(size)
}

func (b *builder) addToTotal(size int64) error {
	b.totalSize += size
	if b.totalSize > b.limits.unpacked {
		return b.tooLarge()
	}
	return nil
}

func (b *builder) tooLarge() error {
	return fmt.Errorf("it unpacks to more than the limit of %d MiB", b.limits.unpacked>>20)
}

func (b *builder) tooManyEntries() error {
	return fmt.Errorf("it has more than the limit of %d entries", b.limits.entries)
}

// splitName returns the parts of a name, which are none for the archive's top. The parts are
// copies, since a tar's name can be a slice of a far larger header.
func splitName(name string) ([]string, error) {
	parts := strings.Split(strings.Clone(name), "/")
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "." })
	hasDrive := len(name) > 1 && name[1] == ':'
	if strings.HasPrefix(name, "/") || hasDrive || slices.Contains(parts, "..") || strings.Contains(name, `\`) {
		return nil, fmt.Errorf("the entry %q could lead outside the archive", name)
	}
	if !utf8.ValidString(name) || strings.Contains(name, "\x00") {
		return nil, fmt.Errorf("the name %q is not UTF-8 text", name)
	}
	return parts, nil
}

func (b *builder) add(name string, entry *node) error {
	parts, err := splitName(name)
	if err != nil {
		return err
	}
	if len(entry.target) > maxNameLength {
		return fmt.Errorf("the target of the link %q is past the limit of %d bytes", name, maxNameLength)
	}
	folder := b.root
	for i, part := range parts {
		isLast := i == len(parts)-1
		child := folder.children[part]
		switch {
		case child == nil:
			child = entry
			if !isLast || entry.IsDir() {
				child = newFolder(part)
			}
			child.name, folder.children[part] = part, child
			b.nodes++
			if b.nodes > b.limits.entries {
				return b.tooManyEntries()
			}
		case isLast && (!entry.IsDir() || !child.IsDir()):
			// Installers disagree about which of the two counts.
			return fmt.Errorf("it has %q twice", name)
		case !child.IsDir():
			return fmt.Errorf("the entry %q lies below a file or a link", name)
		}
		folder = child
	}
	return nil
}
