package analysis_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sdkregen/sdkregen/summarize/internal/analysis"
	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

func shop(t *testing.T) fs.FS {
	t.Helper()
	archive, err := txtar.ParseFile("../acceptance/testdata/shop-v3.145.0.txtar")
	if err != nil {
		t.Fatal(err)
	}
	fsys := fstest.MapFS{}
	for _, file := range archive.Files {
		fsys[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return fsys
}

func paths(defs ...*api.Def) []string {
	var all []string
	for _, def := range defs {
		if def != nil {
			all = append(all, def.Path())
		}
	}
	return all
}

func TestAnIndexAnswersAlikeInAnyOrder(t *testing.T) {
	type question struct {
		ask  func(api.Index) string
		want string
	}
	questions := map[string]question{
		"roots":                {func(x api.Index) string { return fmt.Sprint(paths(x.Roots()...)) }, "[Provider Shelf stock.get_item]"},
		"users of an input":    {func(x api.Index) string { return fmt.Sprint(paths(x.Users("stock.GetItemFilterArgs")...)) }, "[stock.get_item]"},
		"users of an output":   {func(x api.Index) string { return fmt.Sprint(paths(x.Users("outputs.ShelfLabel")...)) }, "[Shelf]"},
		"a type is no lookup":  {func(x api.Index) string { return fmt.Sprint(paths(x.Lookup("Size"), x.LookupType("Shelf"))) }, "[]"},
		"the prefix of config": {func(x api.Index) string { return x.Lookup("config").Token }, "shop"},
	}
	for name, want := range map[string]struct {
		path string
		form api.Form
	}{
		"Shelf": {"Shelf", api.Itself}, "shelf.Shelf": {"Shelf", api.Itself}, "ShelfArgs": {"Shelf", api.ArgsClass},
		"shelf.ShelfArgs": {"Shelf", api.ArgsClass}, "Size": {"Size", api.Itself}, "config": {"config", api.Itself},
		"ShelfLabelArgsDict": {"ShelfLabelArgs", api.DictVariant}, "_inputs.ShelfLabelArgs": {"ShelfLabelArgs", api.Itself},
		"outputs.ShelfLabel": {"outputs.ShelfLabel", api.Itself}, "stock.get_item": {"stock.get_item", api.Itself},
		"stock.get_item.get_item_output": {"stock.get_item", api.OutputVariant}, "stock.AwaitableGetItemResult": {"stock.get_item", api.ResultClass},
		"": {"", api.Module}, "stock": {"", api.Module}, "outputs": {"", api.Module}, "shelf": {"", api.Module},
		"provider.Shelf": {}, "stock.Shelf": {}, "Rack": {}, "Shelf_output": {}, "nowhere.Shelf": {},
	} {
		questions["resolve "+name] = question{
			func(x api.Index) string {
				def, form := x.Resolve(name)
				return fmt.Sprint(paths(def), form)
			},
			fmt.Sprint("[", want.path, "] ", want.form),
		}
	}
	fsys, names := shop(t), slices.Sorted(maps.Keys(questions))
	for seed := range uint64(20) {
		rand.New(rand.NewPCG(seed, 1)).Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		pkg := analysis.Open(fsys)[0]
		for _, name := range names {
			if got := questions[name].ask(pkg.After); got != questions[name].want || pkg.Err() != nil {
				t.Fatalf("seed %d, %s: got %s and the error %v, want %s", seed, name, got, pkg.Err(), questions[name].want)
			}
		}
	}
}
