package pyflow

// cell is a growing set of values that passes between units.
type cell struct {
	values  Values
	members map[Value]bool
	readers []*unit
}

// grow adds values to a cell, and has its readers gone through again.
func (f *follower) grow(c *cell, values Values, site Site) {
	f.workLeft -= len(values)
	size := len(c.values)
	var dropped Values
	for _, value := range values {
		_, isEntry := value.(*Entry)
		_, isText := value.(Text)
		switch {
		case isEntry || len(c.values) < maxTexts || c.has(value):
		case isText:
			value = Str
		case len(c.values) >= maxCellSize:
			dropped, value = append(dropped, value), Unknown{}
		}
		c.add(value)
	}
	if len(dropped) > 0 {
		f.overflow = append(f.overflow, Escape{Site: site, values: dropped})
	}
	if len(c.values) > size {
		for _, reader := range c.readers {
			f.enqueue(reader)
		}
		c.readers = c.readers[:0]
	}
}

func (c *cell) add(value Value) {
	if c.has(value) {
		return
	}
	c.values = append(c.values, value)
	if c.members != nil {
		c.members[value] = true
	}
}

func (c *cell) has(value Value) bool {
	if len(c.values) <= smallSet {
		return c.values.has(value)
	}
	if c.members == nil {
		c.members = setOf(c.values)
	}
	return c.members[value]
}

func newCell() *cell { return &cell{} }
