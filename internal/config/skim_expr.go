package config

import "strings"

// expression passes over an expression. Precedence does not matter, since no tree is built.
func (s *skimmer) expression() {
	s.operand()
	for s.operator() != "" {
		s.deepen()
		s.advance(len(s.operator()))
		s.operand()
	}
	if s.sees("?") {
		s.deepen()
		s.take("?")
		s.expression()
		s.take(":")
		s.expression()
	}
}

// operator returns the binary operator that comes next, or "".
func (s *skimmer) operator() string {
	next := s.ahead(2)
	switch next {
	case "", "==", "!=", "<=", ">=", "&&", "||":
		return next
	}
	switch next[0] {
	case '<', '>', '+', '-', '*', '/', '%':
		return next[:1]
	}
	return ""
}

func (s *skimmer) operand() {
	for s.sees("!") || s.sees("-") {
		s.deepen()
		s.advance(1)
	}
	s.term()
	for hasSplat := false; ; {
		switch {
		case s.sees("[*]"):
			s.deepen()
			s.deepen()
			s.take("[*]")
		case s.sees("["):
			s.deepen()
			s.enclosed("[", "]", s.expression)
		case s.sees(".*"):
			s.require(!hasSplat)
			hasSplat = true
			s.deepen()
			s.take(".*")
		case s.sees(".") && !s.sees("..."):
			s.take(".")
			s.member()
		default:
			return
		}
	}
}

func (s *skimmer) member() {
	if s.word() != "" {
		s.takeWord()
		return
	}
	s.digits()
	s.endNumber()
}

func (s *skimmer) term() {
	switch {
	case s.sees(`"`):
		s.quoted()
	case s.word() != "":
		s.nameOrCall()
	case s.sees("("):
		s.enclosed("(", ")", s.expression)
	case s.sees("["):
		s.deepen()
		s.enclosed("[", "]", s.tuple)
	case s.sees("{"):
		s.enclosed("{", "}", s.object)
	case s.sees("<<"):
		s.heredoc()
	default:
		s.number()
	}
}

// enclosed passes over brackets, within which the ends of lines do not count.
func (s *skimmer) enclosed(opening, closing string, content func()) {
	linewise, depth := s.linewise, s.depth
	s.linewise = false
	s.deepen()
	s.take(opening)
	content()
	s.linewise, s.depth = linewise, depth
	s.take(closing)
}

func (s *skimmer) number() {
	s.digits()
	if rest := s.rest(); len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) {
		s.step(1)
		s.digits()
	}
	s.endNumber()
}

func (s *skimmer) digits() {
	start := s.at
	for s.at < len(s.text) && isDigit(s.text[s.at]) {
		s.at++
	}
	s.require(s.at > start)
}

// endNumber gives up where the lexer may read on, as in 1.2.3 and 1.e5.
func (s *skimmer) endNumber() {
	rest := s.rest()
	s.require(len(rest) < 2 || rest[0] != '.' || !strings.ContainsAny(rest[1:2], "0123456789.eE"))
	s.advance(0)
}

func (s *skimmer) nameOrCall() {
	s.takeWord()
	hasNamespace := s.sees("::")
	for s.sees("::") {
		s.take("::")
		s.takeWord()
	}
	if hasNamespace || s.sees("(") {
		s.enclosed("(", ")", s.arguments)
	}
}

func (s *skimmer) arguments() {
	for depth := s.depth; !s.sees(")"); s.depth = depth {
		s.expression()
		if s.sees("...") {
			s.take("...")
			return
		}
		if !s.sees(",") {
			return
		}
		s.take(",")
	}
}

func (s *skimmer) tuple() {
	if s.word() == "for" {
		s.loop(s.expression)
		return
	}
	for depth := s.depth; !s.sees("]"); s.depth = depth {
		start, isText := s.at, s.sees(`"`) || s.sees("<<")
		s.expression()
		if isText {
			s.current.items.add(s.since(start))
		}
		if !s.sees(",") {
			return
		}
		s.take(",")
	}
}

func (s *skimmer) object() {
	if s.word() == "for" {
		s.loop(s.loopPair)
		return
	}
	s.linewise = true
	for depth := s.depth; !s.sees("}"); s.depth = depth {
		start := s.at
		s.expression()
		s.current.keys.add(s.since(start))
		s.require(s.sees("=") || s.sees(":"))
		s.advance(1)
		s.expression()
		if !s.sees(",") && !s.sees("\n") {
			return
		}
		s.advance(1)
		s.skipLines()
	}
}

func (s *skimmer) loop(result func()) {
	s.take("for")
	s.takeWord()
	if s.sees(",") {
		s.take(",")
		s.takeWord()
	}
	s.require(s.word() == "in")
	s.take("in")
	s.expression()
	s.take(":")
	result()
	if s.word() == "if" {
		s.take("if")
		s.expression()
	}
}

func (s *skimmer) loopPair() {
	s.expression()
	s.take("=>")
	s.expression()
	if s.sees("...") {
		s.take("...")
	}
}

func (s *skimmer) quoted() {
	s.step(1)
	for {
		s.stepTo("\"\\$%\n")
		switch {
		case s.sees(`\`):
			s.step(1)
			s.require(strings.IndexAny(s.rest(), `nrt"\`) == 0)
			s.step(1)
		case s.sees("$"), s.sees("%"):
			s.sequence()
		default:
			s.take(`"`)
			return
		}
	}
}

func (s *skimmer) heredoc() {
	s.step(len("<<"))
	if s.sees("-") {
		s.step(1)
	}
	marker := s.word()
	s.step(len(marker))
	s.require(marker != "" && (s.sees("\n") || s.sees("\r\n")))
	for s.at < len(s.text) {
		start := s.at
		s.stepTo("$%\n")
		if s.sees("\n") && strings.TrimSpace(s.text[start:s.at]) == marker {
			end := s.at + 1 // the parser needs the marker's line whole
			s.advance(0)
			s.end = end
			return
		}
		for s.sees("$") || s.sees("%") {
			// The lexer reads past a lone sign and backs up, with odd results near the end of a line.
			s.require(s.sees("${") || !strings.ContainsAny(s.ahead(3), "\r\n"))
			s.sequence()
			s.stepTo("$%\n")
		}
		s.step(1)
	}
	s.require(false)
}

// stepTo moves on to the first of some characters.
func (s *skimmer) stepTo(characters string) {
	size := strings.IndexAny(s.rest(), characters)
	s.require(size >= 0)
	s.step(max(size, 0))
}

// sequence passes over what starts with $ or % in a template. It gives up at a directive such as %{if}.
func (s *skimmer) sequence() {
	switch {
	case s.sees("${"):
		s.interpolation()
	case s.sees("$${"), s.sees("%%{"):
		s.step(len("$${"))
	default:
		s.require(!s.sees("%{"))
		s.step(1)
	}
}

func (s *skimmer) interpolation() {
	linewise, depth := s.linewise, s.depth
	s.linewise = false
	s.deepen()
	s.step(len("${"))
	if s.sees("~") {
		s.step(1)
	}
	s.advance(0)
	s.expression()
	if s.sees("~") {
		s.step(1)
	}
	s.require(s.sees("}"))
	s.step(1)
	s.linewise, s.depth = linewise, depth
}
