package bridged

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
)

func TestProgramsThatGeneratingStarts(t *testing.T) {
	const common = "CTL := pulumictl\nVERSION = $(shell $(CTL) get version)\nLOOP = $(LOOP)\ntfgen: | setup\n\t$(LOOP) bin/tfgen schema\n" +
		"build_%:\n\tcd sdk/java && \\\n\t\tgradle build\nlint:\n\tyarn lint\n"
	for _, test := range []struct{ makefile, generate, want string }{
		{"generate_sdks:\n\tbin/tfgen dotnet --out sdk/dotnet\n\t# dotnet build\n", "", ""},
		{"generate_sdks:\n\techo $(VERSION) >version.txt\nsetup:\n\t@mise install -q\n", "", "mise pulumictl"},
		{"build_sdks: build_java\n\t$(MAKE) lint\n", "", "gradle java node"},
		{"build_sdks: build_java\n", "make lint && dotnet build", "dotnet node"},
	} {
		pkg := project.Package{Dir: "."}
		if test.generate != "" {
			pkg.Commands = config.Commands{Generate: []string{test.generate}}
		}
		got := Programs(fstest.MapFS{"Makefile": {Data: []byte(common + test.makefile)}}, pkg)
		if strings.Join(got, " ") != test.want {
			t.Errorf("%q: got %q, want %q", test.makefile, got, test.want)
		}
	}
}
