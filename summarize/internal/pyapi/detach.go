package pyapi

import (
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// detach replaces the file's strings with copies. They are slices of the source, and any one of
// them would keep all of it in memory: an SDK's source is many times the size of its API.
func (r *Reader) detach(file *File) {
	for _, def := range file.Defs {
		if !def.IsType() {
			r.detachDef(def)
		}
	}
	r.internAll(file.Exports, file.LazyImports)
	file.Registry, file.CodeHashes = copyKeys(file.Registry), copyKeys(file.CodeHashes)
}

func (r *Reader) detachDef(def *api.Def) {
	r.intern(&def.Name, &def.Token, &def.Deprecation, &def.ArgsClass, &def.ResultClass, &def.Base, &def.NameParameter)
	r.internAll(def.Positional, def.Aliases, def.ReplaceOnChanges)
	for member := range def.Members {
		r.intern(&member.Name, &member.Parameter, &member.WireName, &member.Default, &member.Constant, &member.Deprecation)
	}
}

func (r *Reader) internAll(lists ...[]string) {
	for _, texts := range lists {
		for i := range texts {
			r.intern(&texts[i])
		}
	}
}

// intern replaces texts with copies, one for each distinct text.
func (r *Reader) intern(texts ...*string) {
	for _, text := range texts {
		if *text == "" {
			*text = "" // an empty slice of the source points into it too
			continue
		}
		known, ok := r.interned[*text]
		if !ok {
			known = strings.Clone(*text)
			r.interned[known] = known
		}
		*text = known
	}
}

func copyKeys[V any](original map[string]V) map[string]V {
	if original == nil {
		return nil
	}
	copied := make(map[string]V, len(original))
	for key, value := range original {
		copied[strings.Clone(key)] = value
	}
	return copied
}
