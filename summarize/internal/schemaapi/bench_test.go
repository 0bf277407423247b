package schemaapi_test

import (
	"bytes"
	"os/exec"
	"testing"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/summarize/internal/analysis"
	"github.com/sdkregen/sdkregen/summarize/internal/schemaapi"
)

// BenchmarkLargeSchemas judges all languages on two schemas of about 100 MB.
func BenchmarkLargeSchemas(b *testing.B) {
	oldSchema, err := exec.CommandContext(b.Context(), testenv.CPython(b), testenv.Shared(b, "tools/scale-schema"),
		testenv.Shared(b, "schemas/azure-native-v2.41.0-subset.json"), "39").Output()
	if err != nil {
		b.Fatal(err)
	}
	for name, edit := range map[string][2]string{
		"every integer":     {`"integer"`, `"number"`},
		"every description": {`"description": "`, `"description": "New. `},
		"a module moves":    {`azure-native:eventgrid0`, `azure-native:events`},
	} {
		b.Run(name, func(b *testing.B) {
			newSchema := bytes.ReplaceAll(oldSchema, []byte(edit[0]), []byte(edit[1]))
			if bytes.Equal(oldSchema, newSchema) {
				b.Fatal("the edit changes nothing")
			}
			b.SetBytes(int64(len(oldSchema) + len(newSchema)))
			b.ReportAllocs()
			for b.Loop() {
				schemas, err := schemaapi.Read(oldSchema, newSchema)
				if err != nil {
					b.Fatal(err)
				}
				for _, language := range schemaapi.Languages {
					if _, err := analysis.JudgeLanguage(schemas, language); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
