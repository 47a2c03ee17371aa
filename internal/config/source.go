package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/planfile/value"
)

// Packages returns, by key, the modules that are called from a registry, a repository or an archive.
func (c *Config) Packages() []*Module {
	isLocal := func(m *Module) bool { return m.Source == "" || strings.HasPrefix(m.Source, ".") }
	return slices.DeleteFunc(c.Sorted(), isLocal)
}

var (
	// A token can stand in the place of the user's name, with no password.
	sourceUser      = regexp.MustCompile(`://[^?]*@`)
	sourceParameter = regexp.MustCompile(`[?&][^=&]*=[^&]*`)
	// Any other parameter, such as sshkey or a signature, may be a credential.
	plainParameters = []string{"archive", "checksum", "depth", "digest", "ref", "region", "rev", "tag", "version"}
)

// WithoutCredentials hides what can authenticate in the source of a module.
func WithoutCredentials(source string) string {
	source = sourceUser.ReplaceAllStringFunc(source, func(user string) string {
		if user == "://git@" {
			return user
		}
		return "://" + value.Hidden + "@"
	})
	return sourceParameter.ReplaceAllStringFunc(source, func(parameter string) string {
		name, _, _ := strings.Cut(parameter, "=")
		if slices.Contains(plainParameters, name[1:]) {
			return parameter
		}
		return name + "=" + value.Hidden
	})
}
