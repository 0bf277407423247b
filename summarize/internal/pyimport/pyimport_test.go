package pyimport_test

import (
	"fmt"
	"io/fs"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/summarize/internal/pyimport"
)

type files map[string]string

// tree has the files, and a project around the package p.
func tree(contents files) fstest.MapFS {
	tree := fstest.MapFS{"pyproject.toml": {Data: []byte("[project]\ndependencies = ['pulumi>=3', 'PyYAML']\n")}}
	for name, content := range contents {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			tree[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return tree
}

func spell(faults []pyimport.Fault) string {
	var lines []string
	for _, f := range faults {
		lines = append(lines, fmt.Sprintf("%s %s:%d %s", f.Kind, f.File, f.Line, f.Reason))
	}
	return strings.Join(lines, "\n")
}

var importCases = map[string]struct {
	files files
	want  string
}{
	"a sound package": {files{
		"p/__init__.py":     "import typing\nfrom . import _u\nfrom .a import *\nif typing.TYPE_CHECKING:\n  import gone\nelse:\n  sub = _u.lazy_import('p.sub')\n",
		"p/_u.py":           "from importlib import import_module as lazy_import\n",
		"p/a.py":            "import os.path, yaml\nfrom .b import B, C\n__all__ = ['A', 'B']\nA = 1\ntry:\n  from .gone import x\nexcept ImportError: pass\ndef f():\n  import gone\n",
		"p/b.py":            "from .plain.c import *\nif True:\n  class B: pass\n",
		"p/plain/c.py":      "C = 1\n",
		"p/sub/__init__.py": "from .. import A, b\nfrom p.b import B\n",
		"p/unused.py":       "not Python at all",
		"tests/__init__.py": "nor this (",
	}, ""},
	"a syntax error in a subpackage": {
		files{"p/__init__.py": "", "p/a/__init__.py": "", "p/a/b/__init__.py": "from . import c", "p/a/b/c.py": "\r\nx = a if b\r\n"},
		"syntax p/a/b/c.py:2 an 'if' expression has no 'else'"},
	"a missing file": {files{"p/__init__.py": "\nfrom .a import *"}, "missing-module p/__init__.py:2 it imports .a, which is not there"},
	"a missing subpackage": {
		files{"p/__init__.py": "from importlib import import_module as lazy_import\nlazy_import('p.a')"},
		"missing-module p/__init__.py:2 it imports p.a, which is not there"},
	"a missing module that its importers seem to offer": {
		files{"p/__init__.py": "from .a import *\nfrom .b import *", "p/a.py": "from . import outputs", "p/b.py": "__all__ = []\noutputs = 1"},
		"missing-module p/a.py:1 it imports outputs from the package '.', where it is not"},
	"an import from above the package": {files{"p/__init__.py": "from .. import a", "a.py": ""}, "missing-module p/__init__.py:1 it imports .., which is not there"},
	"a missing name": {
		files{"p/__init__.py": "from .a import A, B", "p/a.py": "from .b import *\nA = 1", "p/b.py": "from .a import *"},
		"missing-name p/__init__.py:1 it imports B from .a, which does not define it"},
	"a missing export": {
		files{"p/__init__.py": "from .a import *", "p/a.py": "__all__ = [\n  'A',\n]"},
		"missing-name p/a.py:2 __all__ has A, which the file does not define"},
	"names that are made at run time": {files{
		"p/__init__.py": "from .a import A\nfrom .b import B\nfrom .c import join",
		"p/a.py":        "def __getattr__(name): return 1", "p/b.py": "globals()['B'] = 1", "p/c.py": "from os.path import *",
	}, ""},
	"a folder without its __init__.py": {
		files{"p/__init__.py": "from . import a, b\nb.B", "p/a.py": "from . import b", "p/b/_enums.py": "B = 1"},
		"missing-init p/b/__init__.py:0 the file is missing, so the names of its folder cannot be reached"},
	"an enum that repeats a name": {
		files{"p/__init__.py": "import enum\nclass A:\n  B = 1\n  B = 2\nclass E(str, enum.Enum):\n  B = 'b'\n  'doc'\n  C = 'b'\n  B = 'B'"},
		"repeated-enum-name p/__init__.py:9 the enum E has the name B twice"},
	"a package that is not required": {
		files{"p/__init__.py": "import pkg_resources\nfrom . import a", "p/a.py": "import pkg_resources"},
		"undeclared-import p/__init__.py:1 it imports pkg_resources, which the package does not require"},
	"a file past our limits": {
		files{"p/__init__.py": "from .a import A", "p/a.py": "A = " + strings.Repeat("b", 1001) + " = 1"},
		"unchecked p/a.py:1 a name has more than 1000 bytes"},
	"links": {files{"p/__init__.py": "from .a import A\nfrom .b.c import A", "p/a.py": "-> ../real/c.py", "p/b": "-> ../real", "real/c.py": "A = 1"}, ""},
}

func TestFaults(t *testing.T) {
	for name, test := range importCases {
		faults, err := pyimport.Check(tree(test.files))
		if diff := cmp.Diff(test.want, spell(faults)); diff != "" || err != nil {
			t.Errorf("%s: error %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestFindsThePackageInAnyLayout(t *testing.T) {
	for want, contents := range map[string]files{
		"syntax __init__.py:1 a bracket is never closed":              {"__init__.py": "(", "sub/__init__.py": "import other"},
		"syntax sdk/python/p/__init__.py:1 a bracket is never closed": {"sdk/python/p/__init__.py": "(", "sdk/python/p/_utilities.py": "", "tools/__init__.py": "("},
		"": {"p/__init__.py": "", "p/_utilities.py": "", "bin/p/__init__.py": "(", "bin/p/_utilities.py": ""},
		"missing-init p/__init__.py:0 the file is missing, so the names of its folder cannot be reached": {"p/_utilities.py": ""},
		"package-name p-q/__init__.py:0 the package's name, p-q, is not a Python identifier":             {"p-q/__init__.py": ""},
		"package-name class/__init__.py:0 the package's name, class, is not a Python identifier":         {"class/__init__.py": ""},
	} {
		if faults, err := pyimport.Check(tree(contents)); spell(faults) != want || err != nil {
			t.Errorf("got %q and the error %v, want %q", spell(faults), err, want)
		}
	}
}

func TestAFaultOfBothSidesIsNotIntroduced(t *testing.T) {
	old := tree(files{"p/__init__.py": "import parver\nfrom . import a, b", "p/a.py": "x = a if b", "p/b.py": ""})
	current := tree(files{"q/__init__.py": "from . import a, b", "q/a.py": "\nimport parver\nx = a if b", "q/b.py": "x = a if b"})
	introduced, shared, err := pyimport.Compare(old, current)
	want := []string{
		"syntax q/b.py:1 an 'if' expression has no 'else'",
		"undeclared-import q/a.py:2 it imports parver, which the package does not require\nsyntax q/a.py:3 an 'if' expression has no 'else'",
	}
	if diff := cmp.Diff(want, []string{spell(introduced), spell(shared)}); diff != "" || err != nil {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestASyntaxErrorNamesWhatItIsIn(t *testing.T) {
	for source, want := range map[string]string{
		"class A:\n def b(self): pass\nclass B:\n def __init__(self, c, c): pass":                           "B.__init__.c",
		"class A:\n def __init__(self,\n  b: int = 1,\n  c: int = 'x\n  ): pass":                            "A.__init__.c",
		"class A:\n def __init__(self):\n  '''\n  :param int b: x\n  :param int c: y\nC:\\Users'''":         "A.__init__.c",
		"class A:\n\tdef __init__(self):\n\t\tif a is None: pass\n\t\tif b is not None:\n\t\t\tw('''x'''')": "A.__init__.b",
		"class A:\n def _init(self):\n  if b is None:\n   c\n  x = 1 if 2":                                  "A._init.",
		"class A:\n def _init(self):\n  __props__.__dict__['b'] = secret(b) if b":                           "A._init.b",
		"class A:\n def a(self): pass\n @deprecated('\\U')\n @getter\n def b(self): pass":                   "A.b.b",
		"class A:\n a: int\n b: int\n '''\\U'''":                                                            "A..b",
		"class A(Enum):\n B = 'b'\n C = 'c\\'":                                                              "A..C",
		"import warnings\nwarnings.warn('''\\U''')\nclass A: pass":                                          "A..",
		"def get_a(b):\n '''\n :param int b: \\U'''":                                                        ".get_a.b",
		"class A: pass\nx = (": "..",
		"class A:\n x = 1\x00": "..",
	} {
		faults, err := pyimport.Check(tree(files{"p/__init__.py": source}))
		if err != nil || len(faults) != 1 {
			t.Fatalf("%q: got %v and the error %v", source, faults, err)
		}
		if got := faults[0].Class + "." + faults[0].Function + "." + faults[0].Member; got != want {
			t.Errorf("%q: got %s, want %s", source, got, want)
		}
	}
}

func TestKnowsTheStandardLibrary(t *testing.T) {
	imports, err := exec.CommandContext(t.Context(), testenv.CPython(t), "-c",
		"import sys; print('import', ', '.join(sys.stdlib_module_names))").Output()
	if err != nil {
		t.Fatal(err)
	}
	if faults, err := pyimport.Check(tree(files{"p/__init__.py": string(imports)})); len(faults) > 0 || err != nil {
		t.Errorf("got %s and the error %v", spell(faults), err)
	}
}

// Whatever a file holds, the check ends without a panic or an error.
func FuzzCheck(f *testing.F) {
	for _, test := range importCases {
		f.Add(test.files["p/__init__.py"], test.files["p/a.py"])
	}
	f.Fuzz(func(t *testing.T, init, a string) {
		if _, err := pyimport.Check(tree(files{"p/__init__.py": init, "p/a.py": a, "p/b/c.py": a})); err != nil {
			t.Fatal(err)
		}
	})
}
