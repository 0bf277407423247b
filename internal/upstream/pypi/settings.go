package pypi

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/ini.v1"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// userSettings are the indexes that the user's variables and config files name.
type userSettings struct {
	uvVariables, pipVariables, uvFiles, pipFiles toolSettings
}

type toolSettings struct {
	defaultIndex *Index
	extra        []Index
	// explicit are used only for the packages that name them.
	explicit []Index
}

func (u userSettings) all() []Index {
	var all []Index
	for _, tool := range []toolSettings{u.uvVariables, u.pipVariables, u.uvFiles, u.pipFiles} {
		if tool.defaultIndex != nil {
			all = append(all, *tool.defaultIndex)
		}
		all = slices.Concat(all, tool.extra, tool.explicit)
	}
	return all
}

func readSettings(getenv func(string) string) (userSettings, error) {
	user := userSettings{
		uvVariables:  listed(cmp.Or(getenv("UV_DEFAULT_INDEX"), getenv("UV_INDEX_URL")), getenv("UV_INDEX")+" "+getenv("UV_EXTRA_INDEX_URL")),
		pipVariables: listed(getenv("PIP_INDEX_URL"), getenv("PIP_EXTRA_INDEX_URL")),
	}
	var uvErr, pipErr error
	user.uvFiles, uvErr = readUVFiles(getenv)
	user.pipFiles, pipErr = readPipFiles(getenv)
	if len(user.pipVariables.extra) > 0 {
		user.pipFiles.extra = nil // pip's variable replaces the key
	}
	return user, errors.Join(uvErr, pipErr)
}

// listed reads a default index and a list of further ones. Each is URL or NAME=URL.
func listed(defaultIndex, extra string) toolSettings {
	parse := func(text string) Index {
		name, address, found := strings.Cut(text, "=")
		if !found || !IsName(name) {
			return Index{URL: text}
		}
		return Index{Name: name, URL: address}
	}
	var settings toolSettings
	if text := strings.TrimSpace(defaultIndex); text != "" {
		settings.defaultIndex = new(parse(text))
	}
	for text := range strings.FieldsSeq(extra) {
		settings.extra = append(settings.extra, parse(text))
	}
	return settings
}

// readPipFiles reads pip's config files from the least to the most specific, as later ones win.
func readPipFiles(getenv func(string) string) (toolSettings, error) {
	chosen := getenv("PIP_CONFIG_FILE")
	if chosen == os.DevNull {
		return toolSettings{}, nil
	}
	names := slices.Concat(systemFiles(getenv, "pip/pip.conf"), []string{"/etc/pip.conf", below(getenv("PROGRAMDATA"), "pip/pip.ini")})
	if _, err := os.Stat(chosen); err != nil {
		names = append(names, below(home(getenv), ".pip/pip.conf"), below(configHome(getenv), "pip/pip.conf"),
			below(home(getenv), "Library/Application Support/pip/pip.conf"), below(getenv("APPDATA"), "pip/pip.ini"))
	}
	names = append(names, below(getenv("VIRTUAL_ENV"), "pip.conf"), below(getenv("VIRTUAL_ENV"), "pip.ini"), chosen)

	values := map[string]string{}
	for _, name := range names {
		text, err := readUserFile(name)
		if err != nil {
			return toolSettings{}, err
		}
		file, err := ini.LoadSources(ini.LoadOptions{AllowPythonMultilineValues: true, IgnoreInlineComment: true, InsensitiveKeys: true}, []byte(text))
		if err != nil {
			// The library's error quotes the line, which may hold a password.
			return toolSettings{}, fault.Input("%s is not a valid config file for pip", name).Hint("`pip config list` says what is wrong")
		}
		for _, section := range file.Sections() {
			for _, key := range section.Keys() {
				values[section.Name()+"."+strings.ReplaceAll(key.Name(), "_", "-")] = key.Value()
			}
		}
	}
	value := func(key string) string { return cmp.Or(values["install."+key], values["global."+key]) }
	return listed(value("index-url"), value("extra-index-url")), nil
}

// UVIndexes are the keys of uv.toml, or of [tool.uv], that name indexes.
type UVIndexes struct {
	Index []struct {
		Name, URL         string
		Default, Explicit bool
	}
	IndexURL      string   `toml:"index-url"`
	ExtraIndexURL []string `toml:"extra-index-url"`
}

// ProjectSources returns the indexes as a project's sources.
func (u UVIndexes) ProjectSources() Sources {
	settings := u.settings()
	return Sources{Installer: UV, Default: settings.defaultIndex, Extra: settings.extra, Named: userSettings{uvFiles: settings}.all()}
}

func (u UVIndexes) settings() toolSettings {
	var settings toolSettings
	for _, entry := range u.Index {
		switch index := (Index{Name: entry.Name, URL: entry.URL}); {
		case entry.Explicit:
			settings.explicit = append(settings.explicit, index)
		case entry.Default:
			settings.defaultIndex = cmp.Or(settings.defaultIndex, &index)
		default:
			settings.extra = append(settings.extra, index)
		}
	}
	return settings.over(listed(u.IndexURL, strings.Join(u.ExtraIndexURL, " ")))
}

// over lays settings over weaker ones. uv joins the lists.
func (t toolSettings) over(weaker toolSettings) toolSettings {
	return toolSettings{
		defaultIndex: cmp.Or(t.defaultIndex, weaker.defaultIndex),
		extra:        slices.Concat(t.extra, weaker.extra),
		explicit:     slices.Concat(t.explicit, weaker.explicit),
	}
}

func readUVFiles(getenv func(string) string) (toolSettings, error) {
	names := slices.Concat([]string{below(configHome(getenv), "uv/uv.toml"), below(getenv("APPDATA"), "uv/uv.toml")},
		systemFiles(getenv, "uv/uv.toml"), []string{"/etc/uv/uv.toml", below(getenv("PROGRAMDATA"), "uv/uv.toml")})
	if chosen := getenv("UV_CONFIG_FILE"); chosen != "" {
		names = []string{chosen}
	} else if slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(getenv("UV_NO_CONFIG"))) {
		names = nil
	}
	var settings toolSettings
	for _, name := range names {
		text, err := readUserFile(name)
		if err != nil {
			return settings, err
		}
		var general UVIndexes
		var forPip struct{ Pip UVIndexes }
		if err := errors.Join(toml.Unmarshal([]byte(text), &general), toml.Unmarshal([]byte(text), &forPip)); err != nil {
			return settings, fault.Input("%s is not a valid config file for uv", name).Hint("`uv lock --dry-run` says what is wrong")
		}
		settings = settings.over(general.settings()).over(forPip.Pip.settings())
	}
	return settings, nil
}

// readUserFile returns "" for a file that is not there, or that belongs to another user.
func readUserFile(name string) (string, error) {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
		return "", nil
	}
	if err != nil {
		return "", fault.Input("%w", err)
	}
	file, err := textfile.Decode(name, data)
	if err != nil {
		return "", err
	}
	return file.Text, nil
}

func systemFiles(getenv func(string) string, name string) []string {
	var names []string
	for _, folder := range filepath.SplitList(cmp.Or(getenv("XDG_CONFIG_DIRS"), "/etc/xdg")) {
		names = append(names, below(folder, name))
	}
	return names
}

func home(getenv func(string) string) string { return cmp.Or(getenv("HOME"), getenv("USERPROFILE")) }

func configHome(getenv func(string) string) string {
	return cmp.Or(getenv("XDG_CONFIG_HOME"), below(home(getenv), ".config"))
}

// below returns "" where the folder's variable is not set.
func below(folder, name string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, filepath.FromSlash(name))
}
