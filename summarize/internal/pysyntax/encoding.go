package pysyntax

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// codingLine is the declaration of PEP 263. It is on the first line, or on the second after one without code.
var codingLine = regexp.MustCompile(`^(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)`)

var utf8Name = regexp.MustCompile(`^(?i)utf[-_]?8([-_].*)?$`)

// decode returns a file's text in UTF-8, and the encoding that it was in if that is another.
func decode(saved string) (string, encoding.Encoding, error) {
	text, hasBOM := strings.CutPrefix(saved, pytoken.BOM)
	coding := codingLine.FindStringSubmatch(firstTwoLines(text))
	if coding == nil || utf8Name.MatchString(coding[1]) {
		return saved, nil, checkUTF8(saved)
	}
	name, codec := coding[1], findEncoding(coding[1])
	var problem Error
	switch {
	case hasBOM:
		problem.Reason = fmt.Sprintf("the coding line says %s, but the file starts with the byte order mark of UTF-8", name)
	case codec == nil:
		problem.Reason, problem.Unsupported = fmt.Sprintf("the encoding %s is unknown", name), true
	default:
		decoded, err := codec.NewDecoder().String(saved)
		if err == nil && !strings.ContainsRune(decoded, utf8.RuneError) {
			return decoded, codec, nil
		}
		problem.Reason = fmt.Sprintf("the file is not in %s, as its coding line says", name)
	}
	return "", nil, problem.locate(saved)
}

func firstTwoLines(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	second, _, _ := strings.Cut(rest, "\n")
	return text[:min(len(text), len(first)+1+len(second))]
}

// ianaSpelling turns Python's usual names of encodings into registered ones.
var ianaSpelling = strings.NewReplacer("latin-", "latin", "iso8859", "iso-8859", "cp125", "windows-125",
	"shift-jis", "shift_jis", "sjis", "shift_jis", "cp932", "shift_jis", "us-ascii", "us-ascii", "ascii", "us-ascii", "mac-roman", "macintosh")

func findEncoding(name string) encoding.Encoding {
	codec, _ := ianaindex.IANA.Encoding(ianaSpelling.Replace(strings.ReplaceAll(strings.ToLower(name), "_", "-"))) // nil if unknown
	return codec
}

func checkUTF8(source string) error {
	if utf8.ValidString(source) {
		return nil
	}
	problem := Error{Reason: "the file is not in UTF-8, and has no coding line that names another encoding"}
	for {
		char, size := utf8.DecodeRuneInString(source[problem.Offset:])
		if char == utf8.RuneError && size == 1 {
			return problem.locate(source)
		}
		problem.Offset += size
	}
}
