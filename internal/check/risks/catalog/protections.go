package catalog

import (
	"sync"

	"github.com/planinspect/planinspect/planfile/value"
)

// Protections are the attributes that keep an object from being lost while they have one of the Protecting values.
// The rule data-loss watches them on what holds data.
var Protections = []string{
	"deletion_protection", "deletion_protection_enabled", "enable_deletion_protection", "delete_protection",
	"termination_protection", "termination_protection_enabled", purgeProtection, "enable_drop_protection",
	"delete_protection_state", "deletion_policy",
}

// Protecting are the values that turn a protection on.
var Protecting = []string{"true", "PROTECTED", "PREVENT", "DELETE_PROTECTION_ENABLED"}

// Overrides are the attributes that let an object be destroyed with all that it holds.
var Overrides = []string{"force_destroy", "force_delete", "delete_contents_on_destroy"}

// purgeProtection lets a deletion pass, and keeps the object recoverable.
const purgeProtection = "purge_protection_enabled"

// Lock is a setting that makes the cloud or the provider refuse to destroy an object.
type Lock struct {
	Match
	// Override, if set, is an attribute that breaks the lock.
	Override string
}

// Locks lists the locks of all types. The list must not be changed.
var Locks = sync.OnceValue(func() []Lock {
	locks := []Lock{
		{Match: is("settings.deletion_protection_enabled", "true")},
		{Match: is("deletion_protection", "ACTIVE", "ENABLED")},
		{Match: is("disable_api_termination", "true"), Override: "force_destroy"},
	}
	for _, name := range Protections {
		if name != purgeProtection {
			locks = append(locks, Lock{Match: is(name, Protecting...)})
		}
	}
	return locks
})

// ProtectionSettings returns the Protections as rows, for a type that holds no data.
var ProtectionSettings = sync.OnceValue(func() (settings []Setting) {
	for _, name := range Protections {
		settings = append(settings, Setting{name, leaves(Protecting...).unless(abandons), unprotected})
	}
	return settings
})

var abandons = is("deletion_policy", "ABANDON")

// OutlivesDelete reports whether the provider is told to leave an object alone when it is destroyed.
func OutlivesDelete(object value.Value) bool {
	return object.Get("skip_destroy").Reveal() == "true" || object.Get("deletion_policy").Reveal() == "ABANDON"
}
