package bridged_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/mod/module"

	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/project"
)

const (
	pulumiSDK     = "github.com/pulumi/pulumi/sdk/v3"
	pluginSDK     = "github.com/hashicorp/terraform-plugin-sdk/v2"
	pluginSDKFork = "github.com/pulumi/terraform-plugin-sdk/v2"
	framework     = "github.com/hashicorp/terraform-plugin-framework"
	java          = "github.com/pulumi/pulumi-java"
	followBridge  = "packages:\n- name: notes\n  bridge: true\n"
)

func importer(paths ...string) string {
	return "package p\n\nimport _ \"" + strings.Join(paths, "\"\nimport _ \"") + "\"\n"
}

// bridgeWorld has two releases of a small stand-in for the bridge. Each has its own Pulumi and its own fork of the plugin SDK.
// Between them, one module becomes a folder of another.
func bridgeWorld(t *testing.T) *world {
	t.Parallel()
	w := newWorld(t)
	releases := w.github.CreateRepo("pulumi/pulumi-terraform-bridge")
	w.serve(module.Version{Path: java + "/pkg", Version: "v1.0.0"}, files{"go.mod": goMod(java + "/pkg"), "p.go": "package p\n"})
	w.serve(module.Version{Path: java, Version: "v1.1.0"}, files{"go.mod": goMod(java), "pkg/p.go": "package p\n"})
	for minor, javaModule := range []string{java + "/pkg", java} {
		version := func(major int) string { return fmt.Sprintf("v%d.%d.0", major, minor) }
		w.serve(module.Version{Path: pulumiSDK, Version: version(3)}, files{"go.mod": goMod(pulumiSDK), "p.go": "package p\n"})
		w.serve(module.Version{Path: framework, Version: version(1)}, files{"go.mod": goMod(framework), "p.go": "package p\n"})
		w.serve(module.Version{Path: pluginSDKFork, Version: version(2)}, files{"go.mod": goMod(pluginSDK), "p.go": "package p\n"})
		w.serve(module.Version{Path: bridge, Version: version(3)}, files{"p.go": importer(pulumiSDK, pluginSDK, java+"/pkg"), "go.mod": goMod(bridge, "require "+javaModule+" "+version(1),
			"require "+pulumiSDK+" "+version(3), "require "+pluginSDK+" v2.0.0", "replace "+pluginSDK+" => "+pluginSDKFork+" "+version(2))})
		releases.Publish(ghfake.Release{Tag: version(3)})
	}
	write(t, w.proxy, files{framework + "/@v/list": "v1.0.0\nv1.1.0\n"})
	return w
}

func TestTheBridgeTakesAlongWhatMustMatchIt(t *testing.T) {
	const oldFork = "replace " + pluginSDK + " => " + pluginSDKFork + " v2.0.0"
	w := bridgeWorld(t)
	w.release("v1.0.0", notesAt(notes, "note"))
	w.patchedProvider(notes, "v1.0.0", providerMod("require "+notes+" v1.0.0", "replace "+notes+" => ../upstream", "require "+framework+" v1.0.0", oldFork), files{
		".sdkregen.yml": followBridge, "provider/p.go": importer(framework),
		"sdk/go.mod": goMod("sdk", "require "+pulumiSDK+" v3.0.0"), "sdk/p.go": importer(pulumiSDK),
		"examples/go.mod": goMod("examples", "require "+pulumiSDK+" v3.0.0", oldFork), "examples/p.go": importer(pulumiSDK),
	})
	w.release("v1.1.0", notesAt(notes, "folder"))

	dir, outcome, err := w.tryMove(project.BridgePin, "3.0.0", "3.1.0")
	if err != nil || outcome.Unfinished {
		t.Fatal(err, outcome.Notices)
	}
	wantIn(t, read(t, dir, "provider/go.mod"), bridge+" v3.1.0", pulumiSDK+" v3.1.0", framework+" v1.1.0", java+" v1.1.0", pluginSDKFork+" v2.1.0")
	wantIn(t, read(t, dir, "examples/go.mod"), pulumiSDK+" v3.1.0", pluginSDKFork+" v2.1.0")
	wantIn(t, read(t, dir, "sdk/go.mod"), pulumiSDK+" v3.1.0")
	// The upstream stays where it was, with its patch.
	wantIn(t, read(t, dir, resourceList)+read(t, dir, "upstream/agent.txt"), "note\npulumi")
	w.sh(dir, "for module in provider sdk examples; do go -C $module mod tidy -diff; done")
}

func TestTheBridgeIsAPinOnlyWhereTheConfigAsks(t *testing.T) {
	w := quickWorld(t)
	w.plainProvider(notes, w.release("v1.0.0", notesAt(notes, "note")))
	if pins := w.find(w.provider.Dir).Pins(); len(pins) != 1 {
		t.Errorf("pins: %v", pins)
	}

	w.provider.Commit("Try a fork", merge(files{".sdkregen.yml": followBridge}, providerMod("require "+notes+" v1.0.0", "replace "+bridge+" => ../../bridge")))
	pkg := w.find(w.provider.Dir)
	_, err := pkg.Driver.Pinned(t.Context(), nil, pkg.Pins()[1])
	wantIn(t, fmt.Sprint(err), "provider/go.mod replaces the bridge")
}
