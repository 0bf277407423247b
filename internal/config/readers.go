package config

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// parser turns a scalar into a value. Its error needs no place.
type parser[T any] func(text string) (T, error)

func (parse parser[T]) node(node *textfile.Node) (value T, err error) {
	text, err := node.Text()
	if err != nil {
		return value, err
	}
	if value, err = parse(text); err != nil {
		return value, node.Errorf("%w", err)
	}
	return value, nil
}

func single[T any](target *T, parse parser[T]) reader {
	return func(node *textfile.Node) (err error) {
		*target, err = parse.node(node)
		return err
	}
}

func boolean(target *bool) reader {
	return func(node *textfile.Node) (err error) {
		*target, err = node.Bool()
		return err
	}
}

// negated reads a switch that is on by default into a field whose zero value says so.
func negated(target *bool) reader {
	return func(node *textfile.Node) error {
		on, err := node.Bool()
		*target = !on
		return err
	}
}

func optionalBoolean(target **bool) reader {
	return func(node *textfile.Node) error {
		*target = new(bool)
		return boolean(*target)(node)
	}
}

func list(target *[]string, parse parser[string]) reader {
	return func(node *textfile.Node) error {
		elements, err := node.Elements()
		problems := []error{err}
		*target = nil
		for _, element := range elements {
			value, err := parse.node(element)
			*target = appendNew(*target, value)
			problems = append(problems, err)
		}
		return errors.Join(problems...)
	}
}

func appendNew(values []string, more ...string) []string {
	for _, value := range more {
		if !slices.Contains(values, value) {
			values = append(slices.Clip(values), value)
		}
	}
	return values
}

// scripts reads one script or a list of them. Commas and line ends belong to the script.
func scripts(target *[]string) reader {
	return func(node *textfile.Node) (err error) {
		if node.Kind == textfile.Scalar {
			*target = []string{strings.TrimSpace(node.Value)}
			return nil
		}
		for _, item := range node.Items {
			if item.Kind == textfile.Map {
				return item.Errorf("expected a command, found a map").Hint("quote a command that holds a colon and a space")
			}
		}
		*target, err = node.Strings()
		return err
	}
}

// stringMap reads a map, or KEY=VALUE by comma or by line, on top of what target holds.
func stringMap(target *map[string]string, parseKey, parseValue parser[string]) reader {
	return func(node *textfile.Node) error {
		entries, err := entriesOf(node)
		problems := []error{err}
		merged := map[string]string{}
		maps.Copy(merged, *target)
		for _, entry := range entries {
			name, keyErr := parseKey.node(entry.Key)
			value, valueErr := parseValue.node(entry.Value)
			if value != "" {
				merged[name] = value
			}
			problems = append(problems, keyErr, valueErr)
		}
		*target = merged
		return errors.Join(problems...)
	}
}

// readAccept reads a map from a rule to names, or RULE=NAME by comma or by line, on top of what
// the config holds.
func readAccept(config *Config) reader {
	return func(node *textfile.Node) error {
		entries, err := entriesOf(node)
		problems := []error{err}
		accepted := map[string][]string{}
		maps.Copy(accepted, config.Accept)
		for _, entry := range entries {
			var names []string
			rule, err := parser[string](parseRuleID).node(entry.Key)
			problems = append(problems, err, list(&names, parseFindingName)(entry.Value))
			accepted[rule] = appendNew(accepted[rule], names...)
		}
		config.Accept = accepted
		return errors.Join(problems...)
	}
}

func entriesOf(node *textfile.Node) ([]textfile.Entry, error) {
	switch node.Kind {
	case textfile.Map:
		return node.Entries, nil
	case textfile.List:
		return nil, node.Errorf("expected keys with values, found a list").Hint("write KEY: VALUE on each line, with no dash")
	}
	elements, err := node.Elements()
	var entries []textfile.Entry
	for _, element := range elements {
		index := strings.IndexAny(element.Value, "=:")
		if index < 0 {
			return nil, element.Errorf("expected KEY=VALUE, found %s", element.Describe())
		}
		entries = append(entries, textfile.Entry{
			Key:   textfile.Literal(element.Place(), element.Value[:index]),
			Value: textfile.Literal(element.Place(), element.Value[index+1:]),
		})
	}
	return entries, err
}

func readReviewers(pr *PullRequest) reader {
	return func(node *textfile.Node) error {
		var names []string
		err := list(&names, parseReviewer)(node)
		pr.Reviewers = nil
		for _, name := range names {
			if _, team, isTeam := strings.Cut(name, "/"); isTeam {
				pr.TeamReviewers = appendNew(pr.TeamReviewers, team)
			} else {
				pr.Reviewers = append(pr.Reviewers, name)
			}
		}
		return err
	}
}

// readTeams adds to the teams that reviewers may have named already.
func readTeams(pr *PullRequest) reader {
	return func(node *textfile.Node) error {
		var names []string
		err := list(&names, parseReviewer)(node)
		for _, name := range names {
			pr.TeamReviewers = appendNew(pr.TeamReviewers, name[strings.Index(name, "/")+1:])
		}
		return err
	}
}

func readIgnore(upstream *Upstream) reader {
	return func(node *textfile.Node) error {
		for line := range strings.Lines(node.Value) {
			if strings.Contains(line, ",") && strings.Contains(line, "<") && strings.Contains(line, ">") {
				return node.Errorf("%q could be one range or several", strings.TrimSpace(line)).
					Hint("write one range with a space, as in \">=1.2 <1.4\", and several as a list")
			}
		}
		return list(&upstream.Ignore, parseRange)(node)
	}
}

// inBridge reads a key under bridge, which also switches the bridge's upgrades on.
func inBridge(entry *Package, read func(*Upstream) reader) reader {
	return func(node *textfile.Node) error {
		// A setting changes a copy, because the file's config is still in use.
		entry.Bridge = new(*cmp.Or(entry.Bridge, &Upstream{}))
		return read(entry.Bridge)(node)
	}
}

func readBridge(entry *Package) reader {
	return func(node *textfile.Node) error {
		on, err := node.Bool()
		entry.Bridge = cmp.Or(entry.Bridge, &Upstream{})
		if !on {
			entry.Bridge = nil
		}
		return err
	}
}
