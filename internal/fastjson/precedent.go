package fastjson

import "strings"

// Precedent holds the members of the object that was last skipped, each with the comma or brace after it.
// It serves only where the same depth is left.
type Precedent []string

// SkipLike is Skip for one of many objects that are much alike, as the instances of a resource are.
// A member that the last one had in the same place, byte for byte, is not checked again.
func (s *Scanner) SkipLike(precedent *Precedent) string {
	if s.Peek() != '{' || s.depthLeft == 0 {
		return s.Skip()
	}
	text, start, members := s.text, s.pos, *precedent
	end := start + 1
	for k := 0; text[end-1] != '}'; k++ {
		if k == len(members) {
			members = append(members, "")
		}
		if members[k] == "" || !strings.HasPrefix(text[end:], members[k]) {
			members[k] = memberAt(text, end, s.depthLeft-1)
		}
		if members[k] == "" {
			return s.Skip() // the object is empty, or Skip says what is wrong with it
		}
		end += len(members[k])
	}
	s.pos, *precedent = end, members
	return text[start:end]
}

// memberAt returns a member with the comma or brace after it, or "" if there is no sound one.
func memberAt(text string, start, depthLeft int) string {
	i := skipKey(text, skipSpace(text, start))
	if i >= 0 {
		i = skipValue(text, i, depthLeft)
	}
	if i < 0 {
		return ""
	}
	i = skipSpace(text, i)
	if c := at(text, i); c != ',' && c != '}' {
		return ""
	}
	return text[start : i+1]
}
