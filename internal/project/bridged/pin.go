package bridged

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	gitconfig "github.com/go-git/go-git/v6/config"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// pin is how a provider names the upstream code that it is built with.
type pin struct {
	// home is the folder of the module that requires the upstream: the provider's, or a shim's.
	home     string
	required module.Version
	// replacement is what a replace directive puts in its place. A folder has no Version.
	replacement module.Version
	// submodule is the path of the submodule that the replacement lies in, and commit its pin.
	submodule, commit string
	// source is the replacement's folder from the repository's top, when it lies in the submodule.
	source string
}

// findPin looks for the upstream among the requirements of the provider and its shims.
// names are what its repository may be called, the likeliest first.
func findPin(tree project.Tree, provider *modfile.File, names []string) (pin, error) {
	modules, err := readShims(tree, provider)
	if err != nil {
		return pin{}, err
	}
	modules = append(modules, provider)

	home, required := findRequirement(modules, names)
	if home == nil {
		return pin{}, fault.Input("%s requires no module called %s", provider.Syntax.Name, strings.Join(slices.Compact(names), " or ")).
			Hint("name the upstream's repository with upstream-provider-name in .upgrade-config.yml, or with upstream.github in %s", config.FileName)
	}
	if err := module.CheckImportPath(required.Path); err != nil {
		return pin{}, fault.Input("%s: %w", home.Syntax.Name, err).Hint("mend the file so that go mod tidy accepts it")
	}
	found := pin{home: moduleDir(home), required: required}
	// Go obeys only the main module's replace directives.
	found.replacement = replacementOf(provider, required)
	if found.replacement.Version != "" {
		if err := module.CheckPath(found.replacement.Path); err != nil {
			return pin{}, fault.Input("%s: %w", provider.Syntax.Name, err).Hint("mend the file so that go mod tidy accepts it")
		}
	}
	source := localDir(provider, found.replacement)
	for dir := source; dir != "" && dir != "."; dir = path.Dir(dir) {
		commit, err := tree.Submodule(dir)
		if err != nil {
			return pin{}, err
		}
		if commit != "" {
			found.submodule, found.commit, found.source = dir, commit, source
		}
	}
	return found, nil
}

// readShims reads the modules below the provider's folder that it puts in place of a requirement.
func readShims(tree project.Tree, provider *modfile.File) ([]*modfile.File, error) {
	var shims []*modfile.File
	for _, replace := range provider.Replace {
		dir := localDir(provider, replace.New)
		if !strings.HasPrefix(dir, moduleDir(provider)+"/") || !isFile(tree, path.Join(dir, "go.mod")) {
			continue
		}
		if commit, _ := tree.Submodule(dir); commit != "" {
			continue
		}
		shim, err := readGoMod(tree, path.Join(dir, "go.mod"))
		if err != nil {
			return nil, err
		}
		shims = append(shims, shim)
	}
	return shims, nil
}

// findRequirement returns the module that one of the names fits, a direct requirement before an
// indirect one. Failing that, it takes the only Terraform provider that is required directly.
func findRequirement(modules []*modfile.File, names []string) (*modfile.File, module.Version) {
	type candidate struct {
		home *modfile.File
		mod  module.Version
	}
	var direct, indirect []candidate
	for _, file := range modules {
		for _, require := range file.Require {
			if require.Indirect {
				indirect = append(indirect, candidate{file, require.Mod})
			} else {
				direct = append(direct, candidate{file, require.Mod})
			}
		}
	}
	for _, name := range names {
		for _, c := range slices.Concat(direct, indirect) {
			if last := lastElement(c.mod.Path); last == name || last == "terraform-provider-"+name {
				return c.home, c.mod
			}
		}
	}
	providers := slices.DeleteFunc(direct, func(c candidate) bool {
		return !strings.HasPrefix(lastElement(c.mod.Path), "terraform-provider-")
	})
	if len(providers) == 0 || slices.ContainsFunc(providers, func(c candidate) bool { return c.mod.Path != providers[0].mod.Path }) {
		return nil, module.Version{}
	}
	return providers[0].home, providers[0].mod
}

// repository returns the upstream's OWNER/NAME and its host, from the submodule's URL or the
// module path. What the settings say of the owner or the name wins.
func (p pin) repository(tree fs.FS, settings settings) (repository, host string, err error) {
	addresses := []string{p.required.Path, p.replacement.Path}
	if p.submodule != "" {
		url, err := submoduleURL(tree, p.submodule)
		if err != nil {
			return "", "", err
		}
		addresses = slices.Insert(addresses, 0, url)
	}
	// Any host will do for GitHub Enterprise Server, but only when no address is on github.com.
	for _, mark := range []string{"github.com", "."} {
		for _, address := range addresses {
			repository, host, err := config.ParseGitHub(address)
			if err != nil || !strings.Contains(address, mark) || modfile.IsDirectoryPath(address) {
				continue
			}
			org, name, _ := strings.Cut(repository, "/")
			if strings.HasPrefix(settings.name, "terraform-provider-") {
				name = settings.name
			}
			return cmp.Or(settings.org, org) + "/" + name, host, nil
		}
	}
	return "", "", fault.Input("%s/go.mod: the module path %s does not say where the upstream's repository is", p.home, p.required.Path).
		Hint("set upstream.github to OWNER/NAME in %s", config.FileName)
}

// submoduleURL returns the address that .gitmodules gives the submodule in dir, or "".
func submoduleURL(tree fs.FS, dir string) (string, error) {
	file, err := textfile.Read(tree, ".gitmodules")
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	modules := gitconfig.NewModules()
	if err := modules.Unmarshal([]byte(file.Text)); err != nil {
		return "", fault.Input("%s: %w", file.Name, err).Hint("mend the file so that git submodule status accepts it")
	}
	for _, submodule := range modules.Submodules {
		if path.Clean(submodule.Path) == dir {
			return submodule.URL, nil
		}
	}
	return "", nil
}
