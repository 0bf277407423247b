package memory

import (
	"fmt"
	"io/fs"
	"math"
	"strings"
)

// Available returns how many bytes new programs can take, given the system's top folder. Only Linux
// says so there. Other systems page memory out instead of ending a program, and count as having no limit.
func Available(system fs.FS) int64 {
	read := func(name, before string) (number int64, known bool) {
		text, _ := fs.ReadFile(system, name)
		_, rest, _ := strings.Cut(string(text), before)
		_, err := fmt.Sscan(rest, &number)
		return number, err == nil
	}
	available := int64(math.MaxInt64)
	if kibibytes, known := read("proc/meminfo", "MemAvailable:"); known {
		available = kibibytes << 10
	}
	// A container's limit, in the two versions of control groups.
	for _, name := range []string{"sys/fs/cgroup/memory.max", "sys/fs/cgroup/memory/memory.limit_in_bytes"} {
		if limit, known := read(name, ""); known {
			available = min(available, limit)
		}
	}
	return available
}
