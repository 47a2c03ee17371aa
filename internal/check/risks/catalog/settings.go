package catalog

import (
	"slices"

	"github.com/planinspect/planinspect/internal/check"
)

// Setting is an attribute that has an effect if it moves in some way.
type Setting struct {
	Path   string
	Move   Move
	Effect Effect
}

// Way is a kind of Move.
type Way uint8

// The ways.
const (
	// Differs is any change.
	Differs Way = iota
	// Becomes is the arrival of a value that fits one of the patterns, and Leaves is the going of the last such.
	Becomes
	Leaves
	// Descends is a step towards the start of the patterns. The pattern "" stands for no value.
	Descends
	// Loses is the going of any one element.
	Loses
	// Fewer is a smaller number of elements, whichever they are.
	Fewer
	// Empties is the going of the whole value or block.
	Empties
	// Falls is a smaller number or duration. None at all counts as zero.
	Falls
	// Shortens is Falls for a limit, where zero and none at all stand for no limit. Lengthens is its reverse.
	Shortens
	Lengthens
	// Reaches is a fall to the Floor or below.
	Reaches
	// OlderTLS is a lower version of TLS, in any provider's spelling.
	OlderTLS
)

// Move is a change of a value.
type Move struct {
	Way      Way
	Patterns []string
	Floor    float64
	// Unless picks the objects in which the move means nothing.
	Unless []Match
}

var (
	differs   = Move{Way: Differs}
	loses     = Move{Way: Loses}
	fewer     = Move{Way: Fewer}
	empties   = Move{Way: Empties}
	falls     = Move{Way: Falls}
	shortens  = Move{Way: Shortens}
	lengthens = Move{Way: Lengthens}
	olderTLS  = Move{Way: OlderTLS}
	toZero    = Move{Way: Reaches}
	toOne     = Move{Way: Reaches, Floor: 1}
	on        = becomes("true")
	off       = leaves("true")
)

func becomes(patterns ...string) Move  { return Move{Way: Becomes, Patterns: patterns} }
func leaves(patterns ...string) Move   { return Move{Way: Leaves, Patterns: patterns} }
func descends(patterns ...string) Move { return Move{Way: Descends, Patterns: patterns} }

func (m Move) unless(matches ...Match) Move {
	m.Unless = slices.Concat(m.Unless, matches)
	return m
}

// Harm is the kind of an Effect.
type Harm uint8

// The harms.
const (
	Exposes Harm = iota
	Weakens
	Interrupts
	Grants
)

// Effect is what follows from a move.
type Effect struct {
	Harm  Harm
	Rank  check.Rank
	Words string
	// WhenNew is whether an object that is created in that state has the effect too.
	// Where a row Leaves a value, the open state is the default, and so it counts only if the source asks for it.
	WhenNew bool
}

var (
	public     = Effect{Exposes, check.Serious, "will be reachable from the internet", true}
	publicData = Effect{Exposes, check.Critical, "will be reachable from the internet", true}
	anonymous  = Effect{Exposes, check.Critical, "will be open to anyone, without signing in", true}
	// Most new APIs and machines are meant to be so.
	unsigned      = Effect{Exposes, check.Serious, "will no longer ask callers to sign in", false}
	publicAddress = Effect{Exposes, check.Notable, "will give out a public address", false}
	unblocked     = Effect{Exposes, check.Serious, "will no longer block public access", false}

	otherIdentity = Effect{
		Harm: Grants, Rank: check.Notable, Words: "will run with the permissions of another identity",
	}

	fewerBackups     = weakens(check.Serious, "backups are reduced")
	noLastBackup     = weakens(check.Notable, "no backup will be left when it is destroyed")
	lessVersioning   = weakens(check.Serious, "old versions are no longer kept")
	lessRecovery     = weakens(check.Serious, "what is deleted is harder to recover")
	lessImmutable    = weakens(check.Serious, "what it holds is easier to overwrite or delete")
	lessEncryption   = weakens(check.Serious, "encryption at rest is reduced")
	lessTLS          = weakens(check.Serious, "encryption in transit is reduced")
	lessRotation     = weakens(check.Notable, "rotation is reduced")
	lessAudit        = weakens(check.Serious, "audit logging is reduced")
	lessLogging      = weakens(check.Notable, "logging is reduced")
	lessRedundancy   = weakens(check.Serious, "redundancy is reduced")
	shorterRetention = weakens(check.Serious, "data is kept for less time")
	lessHardening    = weakens(check.Notable, "a defence is lowered")
	lessDefence      = weakens(check.Serious, "a defence is lowered")
	weakerSignIn     = weakens(check.Serious, "authentication is weakened")
	noDeadLetters    = weakens(check.Notable, "messages that fail are no longer kept")
	noRollback       = weakens(check.Notable, "a deployment that fails is no longer rolled back")
	unprotected      = weakens(check.Notable, "deletion protection is turned off")

	restarts   = interrupts(check.Notable, "will be restarted")
	newNodes   = interrupts(check.Notable, "its nodes will be replaced")
	scaledAway = interrupts(check.Serious, "will be scaled to zero")
	stopped    = interrupts(check.Serious, "will be stopped")
	disabled   = interrupts(check.Serious, "will be disabled")
	repointed  = interrupts(check.Notable, "traffic will go elsewhere")
	renamed    = interrupts(check.Serious, "its clients will need a new address")
	turnedOff  = interrupts(check.Notable, "something that others may use is turned off")
	dropped    = interrupts(check.Serious, "will stop carrying some traffic")
)

func weakens(rank check.Rank, words string) Effect {
	return Effect{Harm: Weakens, Rank: rank, Words: words}
}

func interrupts(rank check.Rank, words string) Effect {
	return Effect{Harm: Interrupts, Rank: rank, Words: words}
}

// runsAs is the row for the attribute that names the identity of a machine or a function.
func runsAs(path string) Setting { return Setting{path, differs.unless(is(path, "")), otherIdentity} }

// Waits reports whether the effect is put off to a maintenance window, unless apply_immediately is set.
func (e Effect) Waits() bool { return e == restarts }

// stopsDenying is the move of the default action of a service's own firewall.
var stopsDenying = leaves("Deny").unless(is("public_network_access_enabled", "false"))

// Common are the settings that mean the same on every type that has them.
var Common = []Setting{
	{"publicly_accessible", on, publicData},
	{"public_network_access_enabled", leaves("false"), public},
	{"public_network_access", leaves("Disabled", "SecuredByPerimeter"), public},
	{"public_network_enabled", leaves("false"), public},
	{"network_acls.default_action", stopsDenying, public},
	{"network_rules.default_action", stopsDenying, public},
	{"network_rule_set.default_action", stopsDenying, public},
	{"backup_retention_period", falls, fewerBackups},
	{"backup_retention_days", falls, fewerBackups},
	{"automatic_backup_retention_days", falls, fewerBackups},
	{"snapshot_retention_limit", falls, fewerBackups},
	{"geo_redundant_backup_enabled", off, fewerBackups},
	{"skip_final_snapshot", on, noLastBackup},
	{"skip_final_backup", on, noLastBackup},
	{"soft_delete_enabled", off, lessRecovery},
	{"soft_delete_retention_days", falls, lessRecovery},
	{"storage_encrypted", off, lessEncryption},
	{"infrastructure_encryption_enabled", off, lessEncryption},
	{"encryption_at_host_enabled", off, lessEncryption},
	{"transit_encryption_enabled", off, lessTLS},
	{"https_only", off, lessTLS},
	{"ssl_enforcement_enabled", off, lessTLS},
	{"min_tls_version", olderTLS, lessTLS},
	{"minimum_tls_version", olderTLS, lessTLS},
	{"minimal_tls_version", olderTLS, lessTLS},
	{"ssl_minimal_tls_version_enforced", olderTLS, lessTLS},
	{"site_config.min_tls_version", olderTLS, lessTLS},
	{"site_config.minimum_tls_version", olderTLS, lessTLS},
	{"enabled_cloudwatch_logs_exports", loses, lessLogging},
	{"multi_az", off, lessRedundancy},
	{"multi_az_enabled", off, lessRedundancy},
	{"zone_redundant", off, lessRedundancy},
	{"zone_redundant_enabled", off, lessRedundancy},
	{"zone_redundancy_enabled", off, lessRedundancy},
	{"iam_database_authentication_enabled", off, weakerSignIn},
	{"local_auth_enabled", leaves("false"), weakerSignIn},
}
