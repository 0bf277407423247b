package cli_test

import (
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/internal/upstream/plugin"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry/regfake"
)

func init() { scriptCommands["registry"] = registry }

// registry start starts a provider registry, and points Pulumi's caches at the real bridge
// ($BRIDGE) and the real random 3.7.2 and 3.9.0 ($RANDOM_372 and $RANDOM_390).
// registry publish NAMESPACE/TYPE VERSION[@OS/ARCH][=PROGRAM]... adds releases.
// registry token TOKEN makes it private, and registry requests prints all paths asked for.
func registry(ts *testscript.TestScript, _ bool, args []string) {
	fmt.Fprint(ts.Stdout())
	if args[0] == "start" {
		startRegistry(ts)
		return
	}
	started, _ := registries.Load(ts)
	fake := started.(*regfake.Registry)
	switch args[0] {
	case "publish":
		for _, text := range args[2:] {
			var release regfake.Release
			text, program, _ := strings.Cut(text, "=")
			release.Version, text, _ = strings.Cut(text, "@")
			release.OS, release.Arch, _ = strings.Cut(text, "/")
			if program != "" {
				var err error
				release.Program, err = os.ReadFile(program)
				ts.Check(err)
			}
			fake.Publish(args[1], release)
		}
	case "token":
		fake.RequireToken(args[1])
	case "requests":
		fmt.Fprint(ts.Stdout(), strings.Join(fake.Requests(), "\n"))
	default:
		ts.Fatalf("registry has no verb %q", args[0])
	}
}

func startRegistry(ts *testscript.TestScript) {
	home, providers := testenv.Tool(testOf(ts), "pulumi"), testenv.Tool(testOf(ts), "tf-providers")
	ts.Setenv("PULUMI_HOME", home)
	ts.Setenv("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true")
	ts.Setenv(plugin.ProviderCacheVariable, providers)
	ts.Setenv("BRIDGE", filepath.Join(home, "plugins/resource-terraform-provider-v1.1.3/pulumi-resource-terraform-provider"))
	ts.Setenv("PLATFORM", runtime.GOOS+"-"+runtime.GOARCH)
	for _, version := range []string{"3.7.2", "3.9.0"} {
		ts.Setenv("RANDOM_"+strings.ReplaceAll(version, ".", ""), filepath.Join(providers, "registry.opentofu.org/hashicorp/random",
			version, runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-random_v"+version))
	}

	fake := regfake.New()
	server := httptest.NewServer(fake)
	registries.Store(ts, fake)
	ts.Defer(server.Close)
	ts.Setenv(tfregistry.URLVariable, server.URL)
}

// registries maps each script to its *regfake.Registry.
var registries sync.Map
