package bot

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/project"
)

func TestAnOversizedSDKIsRefusedUnread(t *testing.T) {
	root := t.TempDir()
	huge := filepath.Join(root, "sdk", "huge.py")
	if err := os.Mkdir(filepath.Dir(huge), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(huge, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(huge, 2*maxSDKSize); err != nil {
		t.Fatal(err)
	}
	if _, err := readSDK(root, project.Package{SDK: "sdk"}); err == nil || !strings.Contains(err.Error(), "sdk holds 2048 MiB") {
		t.Errorf("got %v", err)
	}
}
