package pygen

import (
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

func TestMendWindowsImports(t *testing.T) {
	const (
		broken = "from .. import a\nfrom ...\\.. import b\nfrom ...\\..\\..bed import Bed\n    from ...\\.. in a docstring\n"
		want   = "from .. import a\nfrom ... import b\nfrom ....bed import Bed\n    from ...\\.. in a docstring\n"
	)
	if got := string(fixWindowsImports([]byte(broken))); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestExportsAreAddedAsTheGeneratorWouldWriteThem(t *testing.T) {
	generate := func(overlays []string) map[string][]byte {
		files, err := Run(t.Context(), Job{Overlays: overlays, Spec: &schema.PackageSpec{
			Name: "garden", Resources: map[string]schema.ResourceSpec{"garden:index:Bed": {}, "garden:shed:Rake": {}},
		}})
		if err != nil {
			t.Fatal(err)
		}
		return files
	}
	overlays := []string{"pulumi_garden/zinnia.py", "pulumi_garden/apple.py", "pulumi_garden/compost.py", "pulumi_garden/shed/hoe.py"}
	want, got := generate(overlays), generate(nil)
	for range 2 {
		fixWindowsOutput(got, overlays)
		for name, source := range want {
			if string(got[name]) != string(source) {
				t.Errorf("%s is\n%s\nwant\n%s", name, got[name], source)
			}
		}
	}
}
