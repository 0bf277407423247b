package pypi

import (
	"encoding/json"
	"errors"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/testenv"
)

// Each specifier is held against each version, with pip's own copy of packaging as the judge.
func TestRangesAgreeWithPip(t *testing.T) {
	versions := strings.Fields("0.9 1 1.0 1.0.0 1.0.1 1.0a1 1.0rc2 1.0.post1 1.0.dev3 1.2+local 1.2 1.2.1 1.2.10 1.10.0 1.3.0a1749000000 2.0 2.0.0b1 2.0.0.1 1!0.5")
	var ranges []string
	for _, operator := range strings.Fields("== != < <= > >= ~=") {
		for _, bound := range strings.Fields("1.0 1.2 1.2.1 2.0.0 1.0rc2 1.0.post1") {
			ranges = append(ranges, operator+bound)
		}
	}
	ranges = append(ranges, "", "==1.*", "==1.2.*", "!=1.0.*", "==1.2+local", ">= 1.0, < 2", ">1,!=1.2.1,<=2")
	const judge = `
import json, sys
from pip._vendor.packaging.specifiers import SpecifierSet
from pip._vendor.packaging.version import Version
ranges, versions = json.load(sys.stdin)
print(json.dumps({
    "Allows": [[SpecifierSet(r).contains(v, prereleases=True) for v in versions] for r in ranges],
    "Prerelease": [Version(v).is_prerelease for v in versions],
}))`
	question, _ := json.Marshal([][]string{ranges, versions})
	python := exec.Command(testenv.Tool(t, "conda/pip/bin/python"), "-c", judge)
	python.Stdin = strings.NewReader(string(question))
	answer, err := python.Output()
	var want struct {
		Allows     [][]bool
		Prerelease []bool
	}
	if err != nil || json.Unmarshal(answer, &want) != nil {
		t.Fatalf("%v: %s", err, answer)
	}
	for j, version := range versions {
		if isPrerelease(version) != want.Prerelease[j] {
			t.Errorf("%s is a prerelease: want %t", version, want.Prerelease[j])
		}
		for i, text := range ranges {
			if Range(text).Check() != nil || Range(text).Allows(version) != want.Allows[i][j] {
				t.Errorf("%q allows %s: want %t", text, version, want.Allows[i][j])
			}
		}
	}
}

func TestCutPin(t *testing.T) {
	for text, want := range map[string]bool{"Pulumi_TLS==5.0.0": true, "a == 1": true, "a==": true, "dir/a==1": false, "a==1/sdk": false, "HEAD:a==1": false, "a": false} {
		if _, _, got := CutPin(text); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

func FuzzPage(f *testing.F) {
	f.Add(`<base href="/x/"><a href="a-1.0.tar.gz#sha256=00" data-yanked data-core-metadata=true>`, ">=1,<2||==3.*")
	f.Add(`{"files": [{"filename": "a-1-py3-none-any.whl", "url": "../a", "yanked": "why", "core-metadata": {}}]}`, "~=1")
	f.Fuzz(func(t *testing.T, page, allowed string) {
		for _, form := range []string{"text/html", "json"} {
			files, _ := parsePage([]byte(page), form, &url.URL{Scheme: "https", Host: "example.com"})
			for _, file := range files {
				if version := versionOf("a", file.name); version != "" {
					Range(allowed).And("").Allows(version)
					if !Range("==" + version).Allows(version) {
						t.Errorf("%q is not equal to itself", version)
					}
				}
			}
		}
	})
}

func TestAPageWithTooManyFilesIsRefused(t *testing.T) {
	for page, form := range map[string]string{
		strings.Repeat("<a href=a>", maxFiles+1):                                                "text/html",
		`{"files": [` + strings.Repeat("{},", maxFiles) + "{}]}":                                "json",
		`{"files": [{"yanked": [` + strings.Repeat("0,", maxFiles*maxValuesPerFile+1) + "0]}]}": "json",
	} {
		if _, err := parsePage([]byte(page), form, &url.URL{}); !errors.Is(err, errTooManyFiles) {
			t.Errorf("%.30s: got %v", page, err)
		}
	}
}

func FuzzMetadataAndNetrc(f *testing.F) {
	f.Add("Requires-Dist: Pulumi (>=3) ; python_version > '3'\nProject-URL: Source, https://example.com\n")
	f.Add("default password a\n# b\nmachine example.com login me password \"c\"")
	f.Fuzz(func(t *testing.T, text string) {
		if metadata := parseMetadata([]byte(text)); metadata != nil && len(metadata.Requires) > strings.Count(strings.ToLower(text), "requires-dist") {
			t.Errorf("made up %q", metadata.Requires)
		}
		if _, password := netrcEntry(text, "example.com"); password != "" && !strings.Contains(strings.ToLower(text), "example.com") {
			t.Errorf("got %q, which is another host's", password)
		}
	})
}
