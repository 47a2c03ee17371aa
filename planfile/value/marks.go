package value

import "slices"

// IsSensitive reports whether this value itself is marked.
func (v Value) IsSensitive() bool { return v.sensitive }

// HasSensitive reports whether the value or any part of it is marked.
func (v Value) HasSensitive() bool {
	for _, member := range v.Members() {
		if member.Value.HasSensitive() {
			return true
		}
	}
	return v.sensitive
}

// Mark returns v marked as sensitive.
func (v Value) Mark() Value {
	v.sensitive = true
	return v
}

// Unmark returns v with no mark at any depth.
func (v Value) Unmark() Value {
	v.sensitive = false
	return v.Rewrite(func(_ Step, member Value) Value { return member.Unmark() })
}

// MarkPaths returns v with the part at each path marked. Paths that lead nowhere are ignored.
func (v Value) MarkPaths(paths []Path) Value {
	type rest struct {
		member int
		path   Path
	}
	if len(paths) == 0 {
		return v
	}
	below := make([]rest, 0, 8)
	for _, path := range paths {
		if len(path) == 0 {
			v.sensitive = true
		} else if i, found := v.find(path[0]); found && (len(path) > 1 || !v.Members()[i].Value.sensitive) {
			below = append(below, rest{i, path[1:]})
		}
	}
	if len(below) == 0 {
		return v
	}
	// Each member is copied once, however many paths lead into it.
	slices.SortFunc(below, func(a, b rest) int { return a.member - b.member })
	members := slices.Clone(v.Members())
	var group []Path
	for i, r := range below {
		if member := &members[r.member].Value; len(r.path) == 0 {
			member.sensitive = true
		} else {
			group = append(group, r.path)
		}
		if group != nil && (i+1 == len(below) || below[i+1].member != r.member) {
			members[r.member].Value, group = members[r.member].Value.MarkPaths(group), nil
		}
	}
	return v.withMembers(members)
}

// SensitivePaths returns the path of each outermost marked part.
func (v Value) SensitivePaths() (paths []Path) {
	v.Walk(func(path Path, part Value) bool {
		if part.sensitive {
			paths = append(paths, slices.Clone(path))
		}
		return !part.sensitive
	})
	return paths
}

// Lazy is a value that is decoded only when asked for, since most values of a large plan are never read.
// The zero Lazy is null.
type Lazy struct {
	// Sensitive lists the parts that the plan marks. A missing path never proves that a part is safe.
	Sensitive []Path
	// Decode returns the value. It may be nil.
	Decode func() Value
}

// Ready wraps a value that is at hand.
func Ready(v Value) Lazy {
	return Lazy{Sensitive: v.SensitivePaths(), Decode: func() Value { return v }}
}

// Get decodes the value and marks its sensitive parts. It keeps no copy.
func (l Lazy) Get() Value {
	if l.Decode == nil {
		return Value{}
	}
	return l.Decode().MarkPaths(l.Sensitive)
}
