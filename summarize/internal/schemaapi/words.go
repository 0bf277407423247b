package schemaapi

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// spelledOut are the names of enum values that all generators write as words.
var spelledOut = map[string]string{
	"*": "Asterisk", "0": "Zero", "1": "One", "2": "Two", "3": "Three", "4": "Four", "5": "Five", "6": "Six", "7": "Seven", "8": "Eight", "9": "Nine",
}

func upperFirst(name string) string { return mapFirst(unicode.ToUpper, name) }

func mapFirst(change func(rune) rune, name string) string {
	first, size := utf8.DecodeRuneInString(name)
	if size == 0 {
		return ""
	}
	return string(change(first)) + name[size:]
}

// titleParts gives a capital to each part of a name, and puts another separator between them.
func titleParts(name, separator, replacement string) string {
	parts := strings.Split(name, separator)
	for i, part := range parts {
		parts[i] = upperFirst(part)
	}
	return strings.Join(parts, replacement)
}

// pascalCase turns "disk-size" and "diskSize" into "DiskSize".
func pascalCase(name string) string { return titleParts(name, "-", "") }

// identifier replaces what cannot stand in an identifier with underscores, and puts one before a
// first digit. The characters in also are allowed.
func identifier(name, also string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(also, r) {
			return r
		}
		return '_'
	}, name)
	if first, _ := utf8.DecodeRuneInString(name); unicode.IsDigit(first) {
		return "_" + name
	}
	return name
}

var underscores = regexp.MustCompile(`__+`)

func singleUnderscores(name string) string { return underscores.ReplaceAllString(name, "_") }

// startWithEnum puts the enum's name before a value's that starts with an underscore.
func startWithEnum(enum, value string) string {
	if strings.HasPrefix(value, "_") {
		return enum + value
	}
	return value
}

// renamed returns the name that an option gives in place of another, or that name.
func renamed(overrides map[string]string, name string) string {
	if override, found := overrides[name]; found {
		return override
	}
	return name
}

// Modes in which generators imitate the SDKs that came before schemas.
const (
	bridgeMode     = "tfbridge20"
	kubernetesMode = "kubernetes20"
)
