package memory

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

var garbage []byte

// fillMemory keeps 600 MiB alive under a limit with room for 1,000. It then makes much garbage, or keeps that too.
func fillMemory(t *testing.T, role string) {
	mapped, err := mappedBytes()
	if err != nil {
		t.Fatal(err)
	}
	limit := uint64(mapped) + 1000<<20
	if err := syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
		t.Fatal(err)
	}
	if role != "ignore" {
		HeedAddressLimit(func(err error) {
			fmt.Println(err)
			os.Exit(1)
		})
	}
	alive := [][]byte{make([]byte, 600<<20)}
	runtime.GC()
	for range 1000 {
		garbage = make([]byte, 1<<20)
		if role == "outgrow" {
			alive = append(alive, garbage)
		}
		time.Sleep(time.Millisecond) // as real work would take
	}
	runtime.KeepAlive(alive)
}

func TestAnAddressLimitCausesNoCrash(t *testing.T) {
	if role := os.Getenv("FILL_MEMORY"); role != "" {
		fillMemory(t, role)
		return
	}
	for role, want := range map[string]string{"heed": "PASS", "outgrow": "needs more memory", "ignore": "out of memory"} {
		child := exec.Command(os.Args[0], "-test.run", t.Name())
		child.Env = append(os.Environ(), "FILL_MEMORY="+role, "GOGC=100", "GOMEMLIMIT=off")
		if output, err := child.CombinedOutput(); !strings.Contains(string(output), want) {
			t.Errorf("%s: %v\n%.300s", role, err, output)
		}
	}
}
