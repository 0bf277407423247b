package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"
)

type member struct {
	name, content string
	mode          fs.FileMode
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func packZip(members ...member) []byte {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate}
		header.SetMode(m.mode | 0o644)
		content, err := writer.CreateHeader(header)
		must(err)
		_, err = io.WriteString(content, m.content)
		must(err)
	}
	must(writer.Close())
	return packed.Bytes()
}

// hardLink marks a member whose content names an earlier one.
const hardLink = fs.ModeIrregular

func packTar(members ...member) []byte {
	var packed bytes.Buffer
	writer := tar.NewWriter(&packed)
	for _, m := range members {
		header := &tar.Header{Name: m.name, Mode: int64(m.mode.Perm() | 0o644)}
		header.Typeflag = map[fs.FileMode]byte{0: tar.TypeReg, fs.ModeDir: tar.TypeDir, fs.ModeSymlink: tar.TypeSymlink, hardLink: tar.TypeLink}[m.mode.Type()]
		if m.mode.IsRegular() {
			header.Size = int64(len(m.content))
		} else {
			header.Linkname, m.content = m.content, ""
		}
		must(writer.WriteHeader(header))
		_, err := io.WriteString(writer, m.content)
		must(err)
	}
	must(writer.Close())
	return packed.Bytes()
}

func gzipped(content []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(content)
	must(errors.Join(err, writer.Close()))
	return packed.Bytes()
}

var packers = map[string]func(...member) []byte{
	"zip":    packZip,
	"tar":    packTar,
	"tar.gz": func(members ...member) []byte { return gzipped(packTar(members...)) },
}

var smallLimits = limits{entries: 20, fileSize: 1 << 20, unpacked: 2 << 20, inMemory: 1 << 20, zipIndex: 16 << 10}

func readBytes(name string, packed []byte) (*FS, error) {
	return read(name, bytes.NewReader(packed), int64(len(packed)), smallLimits)
}

var sourceDistribution = []member{
	{name: "./acme-1.0/", mode: fs.ModeDir},
	{name: "./acme-1.0/PKG-INFO", content: "Version: 1.0\n"},
	{name: "./acme-1.0/acme/__init__.py"},
	{name: "./acme-1.0/tool", content: "#!/bin/sh\n", mode: 0o755},
	{name: "./acme-1.0/link", content: "../../outside", mode: fs.ModeSymlink},
}

func TestSourceDistribution(t *testing.T) {
	for format, pack := range packers {
		t.Run(format, func(t *testing.T) {
			tree, err := readBytes("acme-1.0."+format, pack(sourceDistribution...))
			if err != nil {
				t.Fatal(err)
			}
			if err := fstest.TestFS(tree, "PKG-INFO", "acme/__init__.py", "tool", "link"); err != nil {
				t.Error(err)
			}
			if content, err := fs.ReadFile(tree, "PKG-INFO"); string(content) != "Version: 1.0\n" {
				t.Errorf("PKG-INFO: got %q, %v", content, err)
			}
			if target, err := tree.ReadLink("link"); target != "../../outside" {
				t.Errorf("link: got %q, %v", target, err)
			}
			if info, err := tree.Lstat("tool"); err != nil || info.Mode() != 0o755 {
				t.Errorf("tool: got %v, %v", info, err)
			}
		})
	}
}

func TestPackageFolderIsNotStripped(t *testing.T) {
	for name, file := range map[string]string{"a.whl": "namespace/a.py", "a.zip": "acme/__init__.py"} {
		tree, err := readBytes(name, packZip(member{name: file}))
		if err == nil {
			_, err = tree.Lstat(file)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func checkRefused(t *testing.T, packed []byte, want string) {
	t.Helper()
	_, err := readBytes("x", packed)
	if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func numberedMembers(count int, content string) []member {
	members := make([]member, count)
	for i := range members {
		members[i] = member{name: fmt.Sprint(i), content: content}
	}
	return members
}

func TestRefusals(t *testing.T) {
	megabyte := strings.Repeat("a", 1<<20)
	for name, c := range map[string]struct {
		members []member
		want    string
	}{
		"parent":          {[]member{{name: "a/../../b"}}, `"a/../../b" could lead outside`},
		"absolute":        {[]member{{name: "/b"}}, "could lead outside"},
		"drive":           {[]member{{name: "C:/b"}}, "could lead outside"},
		"backslash":       {[]member{{name: `..\b`}}, "could lead outside"},
		"not text":        {[]member{{name: "caf\xe9"}}, `"caf\xe9" is not UTF-8`},
		"twice":           {[]member{{name: "a"}, {name: "./a"}}, `"./a" twice`},
		"file and folder": {[]member{{name: "a/b"}, {name: "a"}}, `"a" twice`},
		"through a link":  {[]member{{"a", "..", fs.ModeSymlink}, {name: "a/b"}}, "below a file or a link"},
		"long name":       {[]member{{name: strings.Repeat("a", 1025)}}, "limit of 1024 bytes"},
		"deep name":       {[]member{{name: strings.Repeat("a/", 65) + "a"}}, "64 folders"},
		"long target":     {[]member{{"a", strings.Repeat("a", 1025), fs.ModeSymlink}}, "target of the link"},
		"large file":      {[]member{{name: "a", content: megabyte + "a"}}, "1 MiB for one file"},
		"large in all":    {numberedMembers(3, megabyte), "more than the limit of 2 MiB"},
		"many entries":    {numberedMembers(21, ""), "limit of 20 entries"},
		"many folders":    {[]member{{name: strings.Repeat("a/", 30) + "a"}}, "limit of 20 entries"},
		"large index":     {numberedMembers(500, ""), "limit of 20 entries"},
	} {
		for format, pack := range packers {
			t.Run(name+" "+format, func(t *testing.T) { checkRefused(t, pack(c.members...), c.want) })
		}
	}
}

func TestTarRefusals(t *testing.T) {
	noise := make([]byte, 600<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	checkRefused(t, packTar(numberedMembers(2, string(noise))...), "even compressed")

	original := member{name: "a", content: strings.Repeat("a", 1<<20)}
	checkRefused(t, packTar(original, member{"b", "a", hardLink}, member{"c", "a", hardLink}), "limit of 2 MiB")
	checkRefused(t, packTar(member{"b", "../a", hardLink}), "could lead outside")
	checkRefused(t, packTar(member{"b", "a", hardLink}), "names no earlier file")
	checkRefused(t, gzipped(append(packTar(member{name: "a"}), make([]byte, 3<<20)...)), "limit of 2 MiB")
}

func TestHardLinkIsACopy(t *testing.T) {
	tree, err := readBytes("x", packTar(member{name: "a", content: "text"}, member{"b", "a", hardLink}))
	if err != nil {
		t.Fatal(err)
	}
	if content, err := fs.ReadFile(tree, "b"); string(content) != "text" {
		t.Errorf("got %q, %v", content, err)
	}
}

func TestDamage(t *testing.T) {
	checkRefused(t, nil, "not a wheel or a source distribution")
	checkRefused(t, []byte("<html>404</html>"), "not a wheel or a source distribution")
	checkRefused(t, gzipped(nil), "it holds no files")
	for _, pack := range packers {
		packed := pack(sourceDistribution...)
		checkRefused(t, packed[:len(packed)-4], "damaged or cut short")
	}
}

func FuzzRead(f *testing.F) {
	for _, pack := range packers {
		f.Add(pack(sourceDistribution...))
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		tree, err := readBytes("x", packed)
		if err != nil {
			return
		}
		total := 0
		err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				content, _ := fs.ReadFile(tree, name)
				total += len(content)
			}
			return err
		})
		if err != nil || int64(total) > smallLimits.unpacked {
			t.Errorf("an accepted archive gave %d bytes and %v", total, err)
		}
	})
}
