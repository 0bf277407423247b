package memory

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

var garbage []byte

// fillMemory keeps 600 MiB alive under a limit with room for 1,000, and makes much garbage.
func fillMemory(t *testing.T, heed bool) {
	mapped, err := mappedBytes()
	if err != nil {
		t.Fatal(err)
	}
	limit := uint64(mapped) + 1000<<20
	if err := syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
		t.Fatal(err)
	}
	if heed {
		HeedAddressLimit()
	}
	alive := make([]byte, 600<<20)
	runtime.GC()
	for range 1000 {
		garbage = make([]byte, 1<<20)
	}
	runtime.KeepAlive(alive)
}

func TestGarbageStaysWithinAnAddressLimit(t *testing.T) {
	if role := os.Getenv("FILL_MEMORY"); role != "" {
		fillMemory(t, role == "heed")
		return
	}
	for role, wantCrash := range map[string]bool{"heed": false, "ignore": true} {
		child := exec.Command(os.Args[0], "-test.run", t.Name())
		child.Env = append(os.Environ(), "FILL_MEMORY="+role, "GOGC=100", "GOMEMLIMIT=off")
		output, err := child.CombinedOutput()
		if (err != nil) != wantCrash || strings.Contains(string(output), "out of memory") != wantCrash {
			t.Errorf("%s: %v\n%.300s", role, err, output)
		}
	}
}
