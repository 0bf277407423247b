package git

import (
	"context"
	"strings"
)

// ConvertedFiles returns the files below dir whose CRLF line ends git would store as LF, because
// of core.autocrlf or an attribute. They are slash paths from dir, a folder of the checkout.
func (r *Repo) ConvertedFiles(ctx context.Context, dir string) (map[string]bool, error) {
	autoCRLF, err := r.text(ctx, "config", "--type=bool-or-str", "--default=false", "--get", "core.autocrlf")
	if err != nil {
		return nil, err
	}
	out, err := r.run(ctx, call{args: []string{"ls-files", "--eol", "--cached", "--others", "-z"}, dir: dir})
	if err != nil {
		return nil, err
	}
	converted := map[string]bool{}
	for _, record := range records(out) {
		// A record reads "i/lf w/crlf attr/text=auto eol=crlf", then a tab and the path.
		info, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(info)
		stored, onDisk, attribute := fields[0], fields[1], fields[2]
		automatic := attribute == "attr/text=auto" || attribute == "attr/" && autoCRLF != "false"
		if onDisk == "w/crlf" || onDisk == "w/mixed" {
			converted[name] = attribute == "attr/text" || automatic && stored != "i/crlf" && stored != "i/mixed"
		}
	}
	return converted, nil
}
