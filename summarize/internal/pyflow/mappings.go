package pyflow

// eachMapping calls visit for a mapping and for all that was merged into it. It reports whether
// one of those is unknown.
func (p *pass) eachMapping(c *Container, key string, visit func(*Container)) (hasUnknownPart bool) {
	seen := map[*Container]bool{c: true}
	for queue := []*Container{c}; len(queue) > 0; queue = queue[1:] {
		visit(queue[0])
		if queue[0].Takes(key) {
			continue
		}
		for _, part := range p.read(&queue[0].parts) {
			values := unknown
			if part, isPart := part.(*cell); isPart {
				values = p.read(part)
			}
			for _, value := range values {
				inner, isContainer := value.(*Container)
				hasUnknownPart = hasUnknownPart || !isContainer && value != Value(None)
				if isContainer && !seen[inner] {
					seen[inner] = true
					queue = append(queue, inner)
				}
			}
		}
	}
	return hasUnknownPart
}

// entriesNamed returns the entries of a mapping for one key, and the values that it may have beside theirs.
func (p *pass) entriesNamed(c *Container, key string) (entries []*Entry, others Values) {
	hasUnknownPart := p.eachMapping(c, key, func(c *Container) {
		for _, entry := range p.read(&c.entries) {
			if entry := entry.(*Entry); entry.Key == key {
				entries = append(entries, entry)
			}
		}
		others = p.union(others, p.read(&c.rest))
	})
	if hasUnknownPart {
		others = p.union(others, unknown)
	}
	return entries, others
}

// valueAt does mapping[key] for a known key.
func (p *pass) valueAt(c *Container, key string) Values {
	entries, values := p.entriesNamed(c, key)
	for _, entry := range entries {
		entry.Fixed = true
		values = p.union(values, p.read(&entry.values))
	}
	return values
}

// lookUp does mapping[key] for any of the keys.
func (p *pass) lookUp(c *Container, keys Values) Values {
	var values Values
	for _, key := range keys {
		text, isText := key.(Text)
		if !isText {
			return p.allValues(c)
		}
		values = p.union(values, p.valueAt(c, text.Node.Value()))
	}
	return values
}

// allValues returns the elements of a sequence, or the values of a mapping.
func (p *pass) allValues(c *Container) Values {
	var all cell
	add := func(values Values) {
		for _, value := range values {
			all.add(value)
		}
	}
	hasUnknownPart := p.eachMapping(c, "", func(c *Container) {
		c.Inspected = true
		for _, entry := range p.read(&c.entries) {
			add(p.read(&entry.(*Entry).values))
		}
		for i := range c.elements {
			add(p.read(&c.elements[i]))
		}
		add(p.read(&c.rest))
	})
	if hasUnknownPart {
		add(unknown)
	}
	return all.values
}

// removeKey does del mapping[key].
func (p *pass) removeKey(mappings, keys Values) {
	text, isText := onlyText(keys)
	if !isText {
		return
	}
	for container := range mappings.Containers {
		entries, _ := p.entriesNamed(container, text.Node.Value())
		for _, entry := range entries {
			entry.Doubtful, entry.Fixed = true, true
		}
	}
}
