package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"

	"github.com/sdkregen/sdkregen/tools/bench/plain"
)

func (b *bench) generation() error {
	for _, in := range []input{digitalocean(1), digitalocean(10), b.azure()} {
		dir, ours, err := b.sdk(in)
		if err != nil {
			return err
		}
		peer, err := b.plainCalls(in)
		if err != nil {
			return err
		}
		var written fingerprint
		err = eachFile(dir, func(name string, content []byte) error {
			written.add(name, content)
			return nil
		})
		if err != nil {
			return err
		}
		if written.String() != peer.Output {
			return fmt.Errorf("%s: the bytes differ from those of the plain calls", in)
		}
		if in.scale == 1 {
			// The copies in a scaled schema share descriptions, which helps our cache. This row shows the cost without that.
			b.print(timeRow("`generate` "+in.String()+", against the plain calls", ours, peer, 0.2))
			continue
		}
		b.print(timeRow("`generate` "+in.String()+", against the plain calls", ours, peer, 0.5))
		b.print(timeRow("… its CPU time", cost{Time: ours.CPU}, cost{Time: peer.CPU}, 0))
		b.print(memoryRow("… its memory", ours, peer, 1.5))
	}
	return nil
}

// plainCalls measures the peer. It has the easier job: its schema is already reduced to Python,
// and it writes no files.
func (b *bench) plainCalls(in input) (cost, error) {
	schema, err := b.schema(in)
	if err != nil {
		return cost{}, err
	}
	text, err := os.ReadFile(schema)
	if err != nil {
		return cost{}, err
	}
	reduced := b.pathFor(in, "-python.json")
	if err := os.WriteFile(reduced, plain.PythonOnly(text), 0o644); err != nil {
		return cost{}, err
	}
	self, err := os.Executable()
	if err != nil {
		return cost{}, err
	}
	return b.fastest("", self, "plain", reduced)
}

func plainSubcommand(args []string) error {
	text, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	files, err := plain.Generate(text)
	if err != nil {
		return err
	}
	var generated fingerprint
	for name, content := range files {
		generated.add(name, content)
	}
	_, err = fmt.Print(generated.String())
	return err
}

// fingerprint identifies a set of files, in whatever order they are added.
type fingerprint []string

func (f *fingerprint) add(name string, content []byte) {
	*f = append(*f, fmt.Sprintf("%s %x", name, sha256.Sum256(content)))
}

func (f fingerprint) String() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, slices.Sorted(slices.Values(f)))))
}

func (b *bench) scaling() error {
	generate := func(in input) (cost, error) { _, c, err := b.sdk(in); return c, err }
	for _, work := range []struct {
		name string
		in   input
		run  func(input) (cost, error)
	}{
		{"`generate`", b.azure(), generate},
		{"`generate`", oneModule(20), generate},
		{"`diff` with every file changed,", b.azure(), b.compareEveryFile},
	} {
		small, err := work.run(work.in.tenth())
		if err != nil {
			return err
		}
		large, err := work.run(work.in)
		if err != nil {
			return err
		}
		b.print(timeRow(fmt.Sprintf("%s %s against × %d", work.name, work.in, work.in.tenth().scale), large, small, 12))
		b.print(memoryRow("… its memory", large, small, 12))
	}
	return nil
}
