package report

// palette paints text for a terminal if it is true.
type palette bool

const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

func (p palette) paint(color, text string) string {
	if !p || text == "" {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

func (p palette) symbol(symbol string) string {
	switch symbol {
	case "+":
		return p.paint(green, symbol)
	case "~":
		return p.paint(yellow, symbol)
	case "<=", ".":
		return p.paint(cyan, symbol)
	}
	return p.paint(red, symbol)
}
