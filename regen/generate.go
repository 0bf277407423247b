// Package regen turns a Pulumi schema into a Python SDK with Pulumi's own generator, in process.
//
// A schema may be JSON or YAML, gzipped or not, in UTF-8 or in UTF-16 with a byte order mark.
// The same input gives the same bytes. The package starts no plugin and uses no network, and its
// functions are safe for concurrent use.
package regen

import (
	"context"
	"io/fs"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/sdkregen/sdkregen/regen/internal/invalid"
	"github.com/sdkregen/sdkregen/regen/internal/memfs"
	"github.com/sdkregen/sdkregen/regen/internal/pygen"
	"github.com/sdkregen/sdkregen/regen/internal/schemafile"
)

// ErrInvalidSchema matches, with [errors.Is], every error that is the input's fault: the schema,
// a schema that it refers to, the version, or something in the way of the SDK's files.
var ErrInvalidSchema = invalid.Err

// MaxSchemaSize is the size in bytes, after unpacking, above which a schema is refused.
const MaxSchemaSize = schemafile.MaxSize

// Options adjust a generation. The zero value generates what the schema says.
type Options struct {
	// Version is the version that the SDK carries, with or without a leading v.
	Version string
	// SupportPack generates as `pulumi package add` does. It needs a version, here or in the schema.
	SupportPack bool
	// References are the schemas of other packages that $refs point into. They are matched by
	// name; among several of one name, the version referred to wins.
	References [][]byte
	// Download, if set, is asked for a referenced package that is not in References.
	Download func(ctx context.Context, name, version string) ([]byte, error)
	// Progress, if set, is told how far the work is. Calls do not overlap, and none comes
	// after the function has returned.
	Progress func(done, total int)
}

// Files is an SDK, keyed by slash paths from its top.
type Files map[string][]byte

// FS returns a read-only view of the files that the map holds now.
func (f Files) FS() fs.FS { return memfs.New(f) }

// Generate returns the Python SDK of a schema.
func Generate(ctx context.Context, schema []byte, opts Options) (Files, error) {
	spec, err := schemafile.Decode(schema)
	if err != nil {
		return nil, err
	}
	return pygen.Run(ctx, opts.job(spec))
}

func (opts Options) job(spec *schema.PackageSpec) pygen.Job {
	return pygen.Job{
		Spec:        spec,
		Version:     opts.Version,
		SupportPack: opts.SupportPack,
		References:  pygen.References{Given: opts.References, Download: opts.Download},
		Progress:    opts.Progress,
	}
}
