package schemaapi_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/testenv"
)

// A change breaks Node.js if a line that tsc takes with the old SDK fails with the new one.
func TestNodeJSVerdictsAreThoseOfTSC(t *testing.T) {
	modules, node, dir := testenv.Tool(t, "typescript/node_modules"), testenv.Program(t, "node"), t.TempDir()
	// tsc would take two packages of one name and version for the same, so the program imports a file.
	lines := []string{`import * as pulumi from "@pulumi/pulumi"; import * as sdk from "./nodejs/index"; type Read<T> = T extends pulumi.OutputInstance<infer U> ? U : T;`}
	lineOf := map[[2]string]int{}
	for _, at := range positions {
		for _, s := range steps() {
			values, readAs := s.old.values, s.old.readAs
			if s.oldOptional {
				values, readAs = values+", undefined", readAs+" | undefined"
			}
			line := fmt.Sprintf(`{ const read: %s = null! as Read<%s[%q]>; }`, readAs, at.nodeType, s.name)
			if at.isInput {
				line = fmt.Sprintf(`{ const passed: %s[%q][] = [%s]; }`, at.nodeType, s.name, values)
			}
			// An input of any type takes undefined even where it is required, so only leaving it out shows that.
			if at.isInput && s.oldOptional {
				line = fmt.Sprintf(`{ const leftOut: Pick<%s, %q> = {}; }`, at.nodeType, s.name)
			}
			lines = append(lines, line)
			lineOf[[2]string{at.token, s.name}] = len(lines)
		}
	}
	for _, side := range []string{"old", "new"} {
		generate(t, "nodejs", matrixSchema(side == "new"), filepath.Join(dir, side))
		testenv.WriteFile(t, filepath.Join(dir, side, "program.ts"), []byte(strings.Join(lines, "\n")))
	}
	if err := os.Symlink(modules, filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}

	tsc := exec.CommandContext(t.Context(), node, filepath.Join(modules, "typescript", "bin", "tsc"),
		"--strict", "--noEmit", "--skipLibCheck", "--target", "es2020", "--lib", "es2020", "--module", "commonjs", "old/program.ts", "new/program.ts")
	tsc.Dir = dir
	output, _ := tsc.CombinedOutput() // it fails, as some lines must
	failing := map[int]bool{}
	for _, match := range regexp.MustCompile(`(?m)^(old|new)/program\.ts\((\d+),.*`).FindAllStringSubmatch(string(output), -1) {
		if match[1] == "old" {
			t.Fatalf("the program does not compile with the old SDK: %s", match[0])
		}
		line, _ := strconv.Atoi(match[2])
		failing[line] = true
	}
	if len(failing) == 0 {
		t.Fatalf("tsc found no fault in the program:\n%s", output)
	}
	checkMatrix(t, "nodejs", func(at position, s step) bool { return failing[lineOf[[2]string{at.token, s.name}]] })
}
