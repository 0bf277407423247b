package plugin

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/Masterminds/semver/v3"
)

func TestKeptSchema(t *testing.T) {
	dir := t.TempDir()
	cache := Cache{Getenv: func(name string) string { return map[string]string{"SDKREGEN_CACHE_DIR": dir}[name] }}
	asked := 0
	// The answer says which question it was, so an old number is a hit.
	want := func(answer, pluginVersion string, identity ...string) {
		t.Helper()
		got, err := cache.KeptSchema(Spec{Name: "p", Version: semver.MustParse(pluginVersion)}, identity, func() ([]byte, error) {
			asked++
			return []byte(strconv.Itoa(asked)), nil
		})
		if string(got) != answer || err != nil {
			t.Fatalf("got %q and %v, want %q", got, err, answer)
		}
	}
	eachFile := func(do func(name string) error) (count int) {
		names, _ := filepath.Glob(filepath.Join(dir, "schemas/*"))
		for _, name := range names {
			if err := do(name); err != nil {
				t.Fatal(err)
			}
		}
		return len(names)
	}

	failure := errors.New("no schema")
	if _, err := cache.KeptSchema(Spec{Name: "p", Version: semver.MustParse("1.0.0")}, []string{"aws", "6.0.0"}, func() ([]byte, error) { return nil, failure }); !errors.Is(err, failure) {
		t.Fatal(err)
	}
	want("1", "1.0.0", "aws", "6.0.0")
	want("1", "1.0.0", "aws", "6.0.0")
	want("2", "1.0.1", "aws", "6.0.0")
	want("3", "1.0.0", "aws", "6.1.0")
	want("4", "1.0.0", "aws", "6.0.0", "--include=a")
	want("5", "2.0.0-dev", "aws", "6.0.0")
	want("6", "2.0.0-dev", "aws", "6.0.0")

	eachFile(func(name string) error { return os.Truncate(name, 15) })
	want("7", "1.0.0", "aws", "6.0.0")

	eachFile(func(name string) error { return os.Chtimes(name, time.Time{}, time.Now().Add(-maxUnused-time.Hour)) })
	want("7", "1.0.0", "aws", "6.0.0")
	want("8", "1.0.0", "aws", "7.0.0")
	if left := eachFile(func(string) error { return nil }); left != 2 {
		t.Errorf("%d schemas are left, want the two in use", left)
	}
}
