// Package catalog holds what is known about resource types, as tables: which hold data, which carry traffic or guard
// others, and which of their settings matter. The rule data-loss and the judge of objects read it.
//
// A row of settings names an attribute, a way in which it can move, and what follows from that:
//
//	"aws_sqs_queue": {{"message_retention_seconds", falls, shorterRetention}}
//
// A path is dotted, and runs through every element of a list or a set. It also runs into a string that holds JSON.
// It may end with a key in brackets, of a map or of pairs of name and value.
// A pattern is a value's text, with an optional * at either end.
// The pattern "*" fits any value or block that is set, even if it is unknown, and "" fits where there is none.
package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Type is what the tables say of one resource type. It must not be changed.
type Type struct {
	Object
	Settings []Setting
	Expiries []Expiry
}

// Role says what follows when an object is destroyed.
type Role uint8

// The roles.
const (
	// Passive objects interrupt nothing by going.
	Passive Role = iota
	// Serves is for what carries traffic or runs work.
	Serves
	// Swaps is Serves for an object that its users let go of unnoticed, if its successor is created first.
	Swaps
	// Links is for what joins one object to another. It is back within seconds, so only its end matters.
	Links
	// Guards is for an object that is itself a safeguard.
	Guards
)

// Object says what a type is for.
type Object struct {
	Role Role
	Noun string
	// Of is the attribute that names what the object belongs to. If that goes too, the object's loss is no news.
	Of string
	// Except picks the objects that do not have the role.
	Except []Match
}

func serves(noun string) Object { return Object{Role: Serves, Noun: noun} }
func swaps(noun string) Object  { return Object{Role: Swaps, Noun: noun} }
func links(noun string) Object  { return Object{Role: Links, Noun: noun} }
func guards(noun string) Object { return Object{Role: Guards, Noun: noun} }

func (o Object) of(attribute string) Object {
	o.Of = attribute
	return o
}

func (o Object) except(matches ...Match) Object {
	o.Except = matches
	return o
}

// Match picks the objects that have one of some values at a path.
type Match struct {
	Path     string
	Patterns []string
}

func is(path string, patterns ...string) Match { return Match{Path: path, Patterns: patterns} }

// Expiry describes rules that delete data when it reaches an age.
type Expiry struct {
	// Rules is the path of the rules. The paths below start at one rule.
	Rules string
	// Limits are ages or counts, of which a lower one keeps less.
	Limits []string
	// A rule applies to the names that start with any of its Prefixes, and that pass all of its Filters.
	Prefixes, Filters []string
	// Except picks the rules that delete nothing of worth.
	Except []Match
	// Of is the attribute that names what holds the data. It is empty if the object holds it itself.
	Of string
}

// provider is the tables of one provider.
type provider struct {
	objects  map[string]Object
	settings map[string][]Setting
	expiries map[string][]Expiry
	// aliases gives other names of a type.
	aliases map[string][]string
	// passive are types that carry no risk of their own.
	passive []string
}

// clouds has the large tables, by the first word of their types. Each is built only for a plan that needs it.
var clouds = map[string]func() *provider{
	"aws": sync.OnceValue(aws), "azurerm": sync.OnceValue(azure), "google": sync.OnceValue(google),
}

var smallProviders = []*provider{&kubernetes, &others}

func providerName(resourceType string) string {
	name, _, _ := strings.Cut(resourceType, "_")
	return name
}

// find searches the tables as they are, since a plan has few types, and an index would take longer to build.
func find(resourceType string) (rows Type, isNamed bool) {
	providers := smallProviders
	if cloud := clouds[providerName(resourceType)]; cloud != nil {
		providers = []*provider{cloud()}
	}
	for _, p := range providers {
		name := p.ownName(resourceType)
		rows = Type{p.objects[name], p.settings[name], p.expiries[name]}
		if rows.Role != Passive || rows.Settings != nil || rows.Expiries != nil || slices.Contains(p.passive, name) {
			return rows, true
		}
	}
	return Type{}, false
}

// ownName returns the name under which an alias has its rows.
func (p *provider) ownName(resourceType string) string {
	for name, aliases := range p.aliases {
		if slices.Contains(aliases, resourceType) {
			return name
		}
	}
	return resourceType
}

// Lookup returns the rows of a type, without the Common ones.
func Lookup(resourceType string) Type {
	rows, _ := find(resourceType)
	return rows
}

// Names lists the types that the tables name, sorted.
func Names() (names []string) {
	providers := slices.Clone(smallProviders)
	for _, cloud := range clouds {
		providers = append(providers, cloud())
	}
	for _, p := range providers {
		names = slices.Concat(names, keys(p.objects), keys(p.settings), keys(p.expiries), p.passive)
		for _, aliases := range p.aliases {
			names = append(names, aliases...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func keys[V any](m map[string]V) []string { return slices.Collect(maps.Keys(m)) }

// Knows reports whether the tables name a type, or its provider manages nothing outside the state.
func Knows(resourceType string) bool {
	_, isNamed := find(resourceType)
	return isNamed || slices.Contains(LocalProviders, providerName(resourceType))
}
