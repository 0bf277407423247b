package cli_test

import (
	"net/http/httptest"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry/regfake"
)

func init() { scriptCommands["broken-server"] = brokenServer }

// broken-server TIMES BODY starts a registry that has acme/box 1.0.0 and 1.1.0, and answers its
// first TIMES requests with BODY and the status 200. Its address is $SDKREGEN_REGISTRY_URL.
func brokenServer(ts *testscript.TestScript, _ bool, args []string) {
	times, err := strconv.Atoi(args[0])
	ts.Check(err)
	fake := regfake.New()
	fake.Publish("acme/box", regfake.Release{Version: "1.0.0"})
	fake.Publish("acme/box", regfake.Release{Version: "1.1.0"})
	fake.AnswerWrongly(times, args[1])
	server := httptest.NewServer(fake)
	ts.Defer(server.Close)
	ts.Setenv(tfregistry.URLVariable, server.URL+"/v1/providers")
}
