package pyimpact_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

type side struct {
	schema []byte
	sdk    fs.FS
}

// kiln returns the two versions of an invented provider, from Pulumi's generator.
var kiln = sync.OnceValues(func() (sides [2]side, err error) {
	for i, name := range []string{"old.json", "new.json"} {
		if sides[i].schema, err = os.ReadFile(filepath.Join("testdata", name)); err != nil {
			return sides, err
		}
		files, err := regen.Generate(context.Background(), sides[i].schema, regen.Options{})
		if err != nil {
			return sides, err
		}
		sides[i].sdk = files.FS()
	}
	return sides, nil
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func impact(t testing.TB, program fs.FS) *summarize.Report {
	t.Helper()
	sides := must(kiln())
	report, err := summarize.Compare(sides[0].sdk, sides[1].sdk, summarize.Options{OldSchema: sides[0].schema, NewSchema: sides[1].schema, Program: program})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func programOf(source string) fstest.MapFS {
	return fstest.MapFS{"__main__.py": {Data: []byte(source)}}
}

func eachCase(t *testing.T, folder string, test func(t *testing.T, files fstest.MapFS)) {
	for _, name := range must(filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))) {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			files := fstest.MapFS{}
			for _, file := range must(txtar.ParseFile(name)).Files {
				files[file.Name] = &fstest.MapFile{Data: file.Data}
			}
			test(t, files)
		})
	}
}

// marks matches a comment that lists what its line meets: a finding's name, with "?" for an uncertain use, or "gap".
var marks = regexp.MustCompile(`  # ([\w.? ]+)\r?\n`)

func wanted(files fstest.MapFS) []string {
	var want []string
	for name, file := range files {
		for number, line := range slices.Collect(strings.Lines(string(file.Data))) {
			if match := marks.FindStringSubmatch(line); match != nil {
				for mark := range strings.FieldsSeq(match[1]) {
					want = append(want, fmt.Sprintf("%s:%03d %s", name, number+1, mark))
				}
			}
		}
	}
	slices.Sort(want)
	return want
}

func found(report *summarize.Report) []string {
	var got []string
	for _, change := range report.Changes {
		name := strings.TrimSuffix(strings.TrimSuffix(change.Owner, "Args")+"."+change.Member, ".")
		for _, use := range change.Uses {
			got = append(got, fmt.Sprintf("%s:%03d %s%s", use.File, use.Line, name, map[bool]string{false: "?"}[use.Certain]))
		}
	}
	for _, gap := range report.Impact.Gaps {
		got = append(got, fmt.Sprintf("%s:%03d gap", gap.File, gap.Line))
	}
	slices.Sort(got)
	return slices.Compact(got)
}

func TestEachMarkedLineIsFoundAndNoOther(t *testing.T) {
	eachCase(t, "uses", func(t *testing.T, files fstest.MapFS) {
		report := impact(t, files)
		if diff := cmp.Diff(wanted(files), found(report)); diff != "" {
			t.Errorf("(-marked +found):\n%s", diff)
		}
		if projects := files["projects"]; projects != nil && !slices.Equal(report.Impact.Projects, strings.Fields(string(projects.Data))) {
			t.Errorf("the projects are %q", report.Impact.Projects)
		}
	})
}

// savedAs are the ways in which people save a file.
var savedAs = map[string]func(string) string{
	"plain": func(text string) string { return text },
	"crlf":  func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"bom":   func(text string) string { return "\uFEFF" + text },
	"tabs":  func(text string) string { return strings.ReplaceAll(text, "    ", "\t") },
	"latin": func(text string) string { return "# coding: latin-1\n# caf\xe9 cr\xe8me\n" + text },
}

func TestMendsKeepAllElseAndAreFinal(t *testing.T) {
	eachCase(t, "mends", func(t *testing.T, files fstest.MapFS) {
		for _, way := range slices.Sorted(maps.Keys(savedAs)) {
			program, want := fstest.MapFS{}, map[string]string{}
			for name, file := range files {
				side, name, _ := strings.Cut(name, "/")
				if text := savedAs[way](string(file.Data)); side == "before" {
					program[name] = &fstest.MapFile{Data: []byte(text)}
				} else {
					want[name] = text
				}
			}
			got := map[string]string{}
			for name, content := range must(impact(t, program).Mend(program)) {
				got[name], program[name] = string(content), &fstest.MapFile{Data: content}
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("%s (-want +got):\n%s", way, diff)
			}
			again := impact(t, program)
			if mended := must(again.Mend(program)); len(mended) > 0 {
				t.Errorf("%s: a second run edits %q", way, mended)
			}
			for _, change := range again.Changes {
				for _, use := range change.Uses {
					if change.Level == summarize.LevelBreaking && (len(want) > 0 || use.Caution == "") {
						t.Errorf("%s: %s is left at %+v", way, change.Rule, use)
					}
				}
			}
		}
	})
}

func TestWithoutSchemasNoInputOfAResourceIsRenamed(t *testing.T) {
	sides, program := must(kiln()), programOf("import pulumi_kiln as k\nk.Oven('a', name_tag='b').serial\n")
	report := must(summarize.Compare(sides[0].sdk, sides[1].sdk, summarize.Options{Program: program}))
	if got := string(must(report.Mend(program))["__main__.py"]); got != "import pulumi_kiln as k\nk.Oven('a', name_tag='b').serial_number\n" {
		t.Errorf("got %q", got)
	}
}

func TestAnInputIsNotRenamedAheadOfItsOption(t *testing.T) {
	program := programOf("import pulumi, pulumi_kiln as k\nopts = pulumi.ResourceOptions(ignore_changes=['nameTag'])\nk.Oven('a', name_tag='b', opts=opts)\nk.Shed('b', opts=opts)\n")
	if mended := must(impact(t, program).Mend(program)); len(mended) > 0 {
		t.Errorf("got %q", mended)
	}
}

func TestAFileThatChangedMeanwhileIsNotMended(t *testing.T) {
	const source = "import pulumi_kiln as k\nk.KitchenWheel('a')\n"
	_, err := impact(t, programOf(source)).Mend(programOf("import os\n" + source))
	if err == nil || !strings.Contains(err.Error(), "__main__.py has changed") {
		t.Errorf("got %v", err)
	}
}

func TestAUseHasItsColumnInCharactersAndNoStackValue(t *testing.T) {
	program := programOf("import pulumi_kiln as k\nk.Oven('é', fan_speed=1, smoke='x')\n")
	program["Pulumi.a.yaml"] = &fstest.MapFile{Data: []byte("config:\n  kiln:apiUrl: https://user:secret@host\n")}
	report := impact(t, program)
	var got []summarize.Use
	for _, change := range report.Changes {
		got = append(got, change.Uses...)
	}
	want := []summarize.Use{
		{File: "__main__.py", Line: 2, Column: 26, Certain: true, Source: "k.Oven('é', fan_speed=1, smoke='x')"},
		{File: "Pulumi.a.yaml", Line: 2, Column: 3, Certain: true, Source: "  kiln:apiUrl:"},
	}
	if diff := cmp.Diff(want, got); diff != "" || report.Impact.BrokenLines != 2 {
		t.Errorf("%+v (-want +got):\n%s", report.Impact, diff)
	}
}

func TestACheckOfOneVersionFindsUnknownAndDeprecatedNames(t *testing.T) {
	program := programOf(`import pulumi_kiln as kiln
from pulumi_kiln import Bellows  # Bellows
import pulumi_kiln.yard  # yard

oven = kiln.Oven(resource_name="a", heat=1, opts=None,
    smoke="x",  # Oven.smoke
    timer=3,  # Oven.timer
    door={"hingeSide": "left"},  # Door.hingeSide
)
oven.soot  # Oven.soot
oven.id, oven.urn, oven.dial.needle.angle, oven.dial.apply(str), kiln.Glaze.SALT.value, kiln.__version__
kiln.Glaze.LEAD  # Glaze.LEAD
kiln.kitchen.Kettle("b")  # Kettle
kiln.Oven.get("c", id="d")
`)
	report := must(summarize.CheckProgram(must(kiln())[1].sdk, summarize.Options{Program: program}))
	if diff := cmp.Diff(wanted(program), found(report)); diff != "" {
		t.Errorf("(-marked +found):\n%s", diff)
	}
	if got := *report.Impact; got.BrokenLines != 7 || got.WarnedLines != 1 || !got.Current {
		t.Errorf("got %+v", got)
	}
}

func TestADeprecationWithoutAReasonHasNoDetail(t *testing.T) {
	for message, want := range map[string]string{"Use a kiln.": "Use a kiln.", "Deprecated": ""} {
		schema := `{"name": "kiln", "resources": {"kiln:index:Pit": {"deprecationMessage": "` + message + `"}}}`
		sdk := must(regen.Generate(t.Context(), []byte(schema), regen.Options{}))
		program := fstest.MapFS{"__main__.py": {Data: []byte("import pulumi_kiln\npulumi_kiln.Pit('a')")}}
		report := must(summarize.CheckProgram(sdk.FS(), summarize.Options{Program: program}))
		if len(report.Changes) != 1 || report.Changes[0].Detail != want {
			t.Errorf("got %+v, want the detail %q", report.Changes, want)
		}
	}
}

// Each of these would make a search without bounds run for ever, or for very long.
func TestTangledProgramsEndAndHideNothing(t *testing.T) {
	repeat := func(count int, line func(i int) string) (text string) {
		for i := range count {
			text += line(i) + "\n"
		}
		return text
	}
	for name, body := range map[string]string{
		"a list in itself":     "x = [o]\nx.append(x)\nk.Oven('b', shelves=x, trays=x)\ny = x[0]",
		"a dict in itself":     "d = {}\nd.update(d)\nd['door'] = d\nk.Oven('b', **d)\ny = o",
		"a call of itself":     "class A: pass\na = A()\nA.__call__ = a\nA.__init__ = A\na()\nlist(map(map, [map]))\ny = o",
		"a class from itself":  "class A: pass\nfor _ in []:\n  class A(A):\n    __call__ = __init__ = A\nA()()\ny = o",
		"recursion":            "def f(x): return g([x])\ndef g(x): return f(x) if x else o\ny = f(1)",
		"nested loops":         repeat(15, func(i int) string { return strings.Repeat(" ", i) + "for _ in []:" }) + strings.Repeat(" ", 15) + "y = o",
		"a long chain":         "def f0(): return o\n" + repeat(1000, func(i int) string { return fmt.Sprintf("def f%d(): return f%d()", i+1, i) }) + "y = f1000()",
		"a crowded helper":     "def same(x): return x\n" + repeat(1000, func(int) string { return "same({})" }) + "y = same(o)",
		"doubling of mappings": "d0 = {}\n" + repeat(60, func(i int) string { return fmt.Sprintf("d%d = {**d%d, **d%[2]d}", i+1, i) }) + "k.Rack('b', **d60)\ny = o",
	} {
		source := "import pulumi_kiln as k\no = k.Oven('a')\n" + body + "\ny.soot\n"
		lastLine := fmt.Sprintf("__main__.py:%03d Oven.soot", strings.Count(source, "\n"))
		if got := found(impact(t, programOf(source))); !slices.Contains(got, lastLine) && !slices.Contains(got, lastLine+"?") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func FuzzAnyProgramIsReadAndItsMendParses(f *testing.F) {
	for _, name := range must(filepath.Glob("testdata/*/*.txtar")) {
		for _, file := range must(txtar.ParseFile(name)).Files {
			f.Add(string(file.Data))
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		program := programOf(source)
		if _, err := impact(t, program).Mend(program); err != nil {
			t.Error(err)
		}
	})
}

func TestAProgramPastALimitIsRefused(t *testing.T) {
	sdk := must(kiln())[0].sdk
	for want, source := range map[string]string{"32 MiB of Python": strings.Repeat("#", 32<<20+1), "6000000 tokens": strings.Repeat("a\n", 3_000_001)} {
		_, err := summarize.Compare(sdk, sdk, summarize.Options{Program: fstest.MapFS{"big.py": {Data: []byte(source)}}})
		if !errors.Is(err, summarize.ErrInvalidInput) || !strings.Contains(err.Error(), "with big.py it has over "+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
