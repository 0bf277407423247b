package acceptance

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/summarize"
)

func edited(t *testing.T, original sdk, file, old, replacement string) sdk {
	t.Helper()
	file = "pulumi_shop/" + file
	if original.files[file] == nil {
		file = strings.Replace(file, "shop", "bakery", 1) // the package of testdata/cases
	}
	if !bytes.Contains(original.files[file], []byte(old)) {
		t.Fatalf("%s has no %q", file, old)
	}
	files := maps.Clone(original.files)
	files[file] = bytes.Replace(files[file], []byte(old), []byte(replacement), 1)
	return sdk{original.schema, files}
}

func fileOf(report *summarize.Report, name string) summarize.File {
	for _, file := range report.Files {
		if file.Path == name {
			return file
		}
	}
	return summarize.File{}
}

func TestAHandEditIsNeverPutDownToTheGenerator(t *testing.T) {
	const other, docs = summarize.CauseOther, summarize.CauseDocs
	sdks := shopSDKs(t)
	for _, test := range []struct {
		name, file, old, replacement string
		want                         summarize.Cause
	}{
		{"a new statement", "shelf.py", "            __props__ = ShelfArgs", "            print(pin)\n            __props__ = ShelfArgs", other},
		{"a deleted statement", "shelf.py", "            __props__.__dict__[\"tags\"] = tags\n", "", other},
		{"crossed wires", "shelf.py", `["tags"] = tags`, `["tags"] = labels`, other},
		{"a getter of another property", "shelf.py", `return pulumi.get(self, "tags")`, `return pulumi.get(self, "pin")`, other},
		{"a setter of another property", "shelf.py", `pulumi.set(self, "tags", value)`, `pulumi.set(self, "pin", value)`, other},
		{"items that take no output", "shelf.py", "Mapping[str, pulumi.Input[_builtins.str]]", "Mapping[str, _builtins.str]", other},
		{"a wire name", "shelf.py", `getter(name="aisleName")`, `getter(name="aisle")`, summarize.CauseAPI},
		{"a decorator", "shelf.py", "    @staticmethod\n", "    @staticmethod\n    @retry\n", other},
		{"a getter that is no property", "shelf.py", "    @_builtins.property\n", "", other},
		{"a call in a signature", "shelf.py", "id: pulumi.Input[str],", "id: print(),", other},
		{"a default in a signature", "shelf.py", "__props__=None):\n        opts =", "__props__={}):\n        opts =", other},
		{"an import", "shelf.py", "import warnings\n", "import warnings\nimport subprocess\n", other},
		{"a star import", "shelf.py", "import warnings\n", "import warnings\nfrom .patches import *\n", other},
		{"a base class", "shelf.py", "class ShelfArgs:", "class ShelfArgs(Base):", other},
		{"code in a message", "outputs.py", "not found in ShelfLabel.", "not found in {exit()}.", other},
		{"code in a docstring", "stock/get_item.py", "\"\"\"\n    Finds an item.", "f\"\"\"\n    {exit()}", other},
		{"a twin's type", "_inputs.py", "text: pulumi.Input[_builtins.str]\n", "text: pulumi.Input[_builtins.int]\n", other},
		{"an argument", "stock/get_item.py", "__args__['itemName'] = item_name", "__args__['itemName'] = item_name.lower()", other},
		{"a twin's token", "stock/get_item.py", "invoke_output('shop:stock/getItem", "invoke_output('shop:stock/dropItem", other},
		{"a result", "stock/get_item.py", "price=pulumi.get(__ret__, 'price')", "price=0", other},
		{"an export", "__init__.py", "from . import outputs\n", "", other},
		{"a lazy import", "__init__.py", "lazy_import('pulumi_shop.stock')", "lazy_import('other.stock')", other},
		{"the registry", "__init__.py", `:Shelf": "Shelf"`, `:Shelf": "Provider"`, other},
		{"the registered provider", "__init__.py", `"class": "Provider"`, `"class": "Shelf"`, other},
		{"a config getter", "config/vars.py", "get_int('retries')", "get_secret('retries')", other},
		{"the run-time support", "_utilities.py", "value = os.getenv(v)", "value = None", other},
		{"a docstring", "shelf.py", "A shelf.", "A long shelf.", docs},
		{"a comment", "shelf.py", "import warnings\n", "import warnings  # keep\n", docs},
		{"a deprecation's text", "stock/get_item.py", "Ask at the till.", "Ask at the desk.", docs},
	} {
		t.Run(test.name, func(t *testing.T) {
			after := edited(t, sdks["embedded"], test.file, test.old, test.replacement)
			for version, before := range sdks {
				if version == "v3.0.0" && strings.Contains(test.name, "regist") {
					continue // it registers resources in another way, which is not compared with the table
				}
				if got := fileOf(compare(t, before, after), "pulumi_shop/"+test.file).Cause; got != test.want {
					t.Errorf("against %s: got %q, want %q", version, got, test.want)
				}
			}
		})
	}
}

func TestAHandEditShowsBesideAChangeToTheAPI(t *testing.T) {
	const file = "pulumi_shop/shelf.py"
	sdks := shopSDKs(t)
	changed := generate(t, bytes.ReplaceAll(sdks["embedded"].schema, []byte(`"default": 40`), []byte(`"default": 45`)))
	for name, edit := range map[string][2]string{
		"none":                {"", ""},
		"a new statement":     {"            __props__ = ShelfArgs", "            print(pin)\n            __props__ = ShelfArgs"},
		"a deleted statement": {"            __props__.__dict__[\"tags\"] = tags\n", ""},
		"a deleted merge":     {"        opts = pulumi.ResourceOptions.merge(_utilities.get_resource_opts_defaults(), opts)\n", ""},
		"crossed wires":       {`["tags"] = tags`, `["tags"] = labels`},
		"another getter":      {`return pulumi.get(self, "tags")`, `return pulumi.get(self, "pin")`},
	} {
		after := edited(t, changed, "shelf.py", edit[0], edit[1])
		for version, before := range sdks {
			report := compare(t, before, after)
			got, want := fileOf(report, file), name != "none"
			var body strings.Builder
			if err := report.WriteMarkdown(&body, summarize.MarkdownOptions{}); err != nil {
				t.Fatal(err)
			}
			if told := strings.Contains(body.String(), "diffs.\n- `"+file+"`\n"); got.Cause != summarize.CauseAPI || got.AlsoOther != want || told != want {
				t.Errorf("%s, against %s: got %+v, and the body lists it: %t", name, version, got, told)
			}
		}
	}
}

func TestADeletedTwinIsNotPutDownToTheGenerator(t *testing.T) {
	before := shopSDKs(t)["embedded"]
	source := string(before.files["pulumi_shop/stock/get_item.py"])
	_, twin, _ := strings.Cut(source, "def get_item_output")
	report := compare(t, before, edited(t, before, "stock/get_item.py", "def get_item_output"+twin, ""))
	if report.Files[0].Cause != summarize.CauseOther {
		t.Errorf("got %+v", report.Files)
	}
}

func TestALineThatEveryFileLosesIsTheGeneratorsDoing(t *testing.T) {
	after := shopSDKs(t)["embedded"]
	before := after
	for _, file := range []string{"provider.py", "shelf.py", "outputs.py"} {
		before = edited(t, before, file, "import warnings\n", "import copy\nimport warnings\n")
	}
	wantOnlyNewSpelling(t, compare(t, before, after))
}

func TestAFileThatStaysButIsNoLongerExportedIsRemoved(t *testing.T) {
	before := shopSDKs(t)["embedded"]
	after := edited(t, before, "stock/__init__.py", "from .get_item import *\n", "")
	respelt := edited(t, after, "stock/get_item.py", "_builtins.str", "str")
	for report, want := range map[*summarize.Report]string{
		compare(t, before, after): "function-removed", compare(t, before, respelt): "function-removed", compare(t, after, before): "function-added",
	} {
		if file := report.Files[0]; len(report.Changes) != 1 || report.Changes[0].Rule != want || file.Cause != summarize.CauseAPI || file.AlsoOther {
			t.Errorf("got %q and %+v, want %s", findings(report), file, want)
		}
	}
}

func TestAShortLivedSpellingIsKnown(t *testing.T) {
	const line = "            opts = pulumi.ResourceOptions()\n"
	before := shopSDKs(t)["v3.0.0"]
	wantOnlyNewSpelling(t, compare(t, before, edited(t, before, "shelf.py", line, line+"        else:\n            opts = copy.copy(opts)\n")))
}

func TestLineEndsAndAByteOrderMarkChangeNoMeaning(t *testing.T) {
	before := shopSDKs(t)["embedded"]
	after := sdk{before.schema, maps.Clone(before.files)}
	for name, content := range after.files {
		after.files[name] = append([]byte("\ufeff"), bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))...)
	}
	report := compare(t, before, after)
	if len(report.Changes) > 0 {
		t.Errorf("got %q", findings(report))
	}
	for _, file := range report.Files {
		if strings.HasSuffix(file.Path, ".py") && file.Path != "setup.py" && file.Cause != summarize.CauseGenerator {
			t.Errorf("%s has the cause %s", file.Path, file.Cause)
		}
	}
}

// optionalLine matches the lines whose absence changes nothing that the code does.
var optionalLine = regexp.MustCompile(`^\s*(#|$|\.\.\.|'\w+(Dict|_output)',)`)

func TestNoDeletedLineIsPutDownToTheGenerator(t *testing.T) {
	before := shopSDKs(t)["embedded"]
	for _, file := range []string{"shelf.py", "provider.py", "_inputs.py", "outputs.py", "_enums.py", "stock/get_item.py", "config/vars.py", "__init__.py"} {
		file = "pulumi_shop/" + file
		lines := strings.SplitAfter(string(before.files[file]), "\n")
		inDocstring := false
		for i, line := range lines {
			inDocstring = inDocstring != (strings.TrimSpace(line) == `"""`)
			if inDocstring || optionalLine.MatchString(line) {
				continue
			}
			after := sdk{before.schema, maps.Clone(before.files)}
			after.files[file] = []byte(strings.Join(slices.Concat(lines[:i], lines[i+1:]), ""))
			if fileOf(compare(t, before, after), file).Cause == summarize.CauseGenerator {
				t.Errorf("%s:%d: %s", file, i+1, strings.TrimSpace(line))
			}
		}
	}
}
