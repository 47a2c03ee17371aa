package pathutil

import "strings"

// DeviceName returns the device that Windows opens for p in place of a file:
// "NUL" for `out\NUL.txt`, `pipe\x` for `\\.\pipe\x`. A path such as `\\.\C:\x`,
// which leads through a volume to a file, is no device.
func DeviceName(p string) (name string, ok bool) {
	if kind := Windows.Kind(p); kind != Device && kind != Verbatim {
		return reservedEnd(p)
	}
	_, rest := Windows.SplitRoot(backslashed(p))
	upper := strings.ToUpper(rest)
	if withoutPrefix(p) != p || strings.HasPrefix(upper, "VOLUME{") || strings.HasPrefix(upper, `GLOBALROOT\`) {
		return "", false
	}
	return rest, rest != ""
}

// reservedEnd returns the reserved name that p ends in, where that counts.
func reservedEnd(p string) (name string, ok bool) {
	if kind := Windows.Kind(p); kind == UNC || kind == Device || kind == Verbatim {
		return "", false
	}
	p = p[driveLen(p):]
	return reserved(p[strings.LastIndexAny(p, separators)+1:])
}

// reserved returns the device in one name. An extension, a colon and trailing
// spaces do not make it an ordinary name.
func reserved(name string) (device string, ok bool) {
	if i := strings.IndexAny(name, ".:"); i >= 0 {
		name = name[:i]
	}
	name = strings.TrimRight(name, " ")
	switch upper := Windows.Fold(name); {
	case upper == "CON", upper == "PRN", upper == "AUX", upper == "NUL", upper == "CONIN$", upper == "CONOUT$":
		return name, true
	case strings.HasPrefix(upper, "COM"), strings.HasPrefix(upper, "LPT"):
		if number := []rune(upper[3:]); len(number) == 1 && strings.ContainsRune("123456789¹²³", number[0]) {
			return name, true
		}
	}
	return "", false
}
