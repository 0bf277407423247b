package cli_test

import (
	"fmt"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sdkregen/sdkregen/internal/upstream/pypi/pypifake"
)

func init() { scriptCommands["pypi"] = packageIndex }

// pypi start [html-only] [no-metadata] [USER:PASSWORD] starts an index at $INDEX_URL, and points PIP_INDEX_URL at it.
// pypi publish NAME VERSION FOLDER [yanked] [sdist] [wrong-hash] packs an SDK's folder, and sets $SHA256.
// pypi requests prints the paths asked for since the last call.
func packageIndex(ts *testscript.TestScript, _ bool, args []string) {
	fmt.Fprint(ts.Stdout())
	if args[0] == "start" {
		startIndex(ts, args[1:])
		return
	}
	started, _ := indexes.Load(ts)
	index := started.(*pypifake.Index)
	switch args[0] {
	case "publish":
		pack := pypifake.Wheel
		if slices.Contains(args[4:], "sdist") {
			pack = pypifake.Sdist
		}
		file, err := pack(args[1], args[2], os.DirFS(ts.MkAbs(args[3])))
		ts.Check(err)
		file.Yanked = slices.Contains(args[4:], "yanked")
		if slices.Contains(args[4:], "wrong-hash") {
			file.SHA256 = strings.Repeat("0", len(file.SHA256))
		}
		index.Publish(file)
		ts.Setenv("SHA256", file.SHA256)
	case "requests":
		for _, request := range index.Requests() {
			fmt.Fprintln(ts.Stdout(), request)
		}
	default:
		ts.Fatalf("pypi has no verb %q", args[0])
	}
}

func startIndex(ts *testscript.TestScript, args []string) {
	options := pypifake.Options{HTMLOnly: slices.Contains(args, "html-only"), NoMetadata: slices.Contains(args, "no-metadata")}
	if at := slices.IndexFunc(args, func(arg string) bool { return strings.Contains(arg, ":") }); at >= 0 {
		options.Credentials = args[at]
	}
	index := &pypifake.Index{}
	index.Configure(options)
	server := httptest.NewServer(index)
	indexes.Store(ts, index)
	ts.Defer(server.Close)
	ts.Setenv("INDEX_HOST", server.Listener.Addr().String())
	ts.Setenv("INDEX_URL", server.URL+"/simple")
	ts.Setenv("PIP_INDEX_URL", server.URL+"/simple")
	// The machine's own settings may name further indexes.
	ts.Setenv("PIP_CONFIG_FILE", os.DevNull)
	ts.Setenv("UV_NO_CONFIG", "1")
}

// indexes maps each script to its *pypifake.Index.
var indexes sync.Map
