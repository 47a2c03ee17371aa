// Package firewall compares firewalls by the traffic that they allow. It knows no plan and no provider.
//
// A firewall is a list of rules. Of those that match a packet, the one with the lowest priority decides, and a
// deny wins a tie. What no rule matches is dropped. Given
//
//	old   allow TCP 22 from 10.0.0.0/8
//	now   allow TCP 20-23 from 0.0.0.0/0, after a deny of TCP 20-21 from 0.0.0.0/0
//
// Opened(old, now) gives TCP 22-23 from 0.0.0.0/0, which is public and was open to 10.0.0.0/8.
// Opened(now, old) gives what closes, which is nothing.
package firewall

import (
	"strconv"
	"strings"
)

// Direction says who opens a connection.
type Direction uint8

// The directions.
const (
	Inbound Direction = iota
	Outbound
)

// Rule allows or denies some traffic.
type Rule struct {
	Direction Direction
	Denies    bool
	Priority  int
	// Peer is the far end: the source of inbound traffic, or the destination of outbound traffic.
	Peer Peer
	// Targets are the near end. None means all that the firewall guards.
	Targets  []Peer
	Services Services
}

// String is the same for rules that are written alike.
func (r Rule) String() string {
	words := make([]string, 0, 5+len(r.Targets))
	words = append(words, [...]string{"in", "out"}[r.Direction], "allow", strconv.Itoa(r.Priority))
	if r.Denies {
		words[1] = "deny"
	}
	words = append(words, r.Services.String(), r.Peer.text)
	for _, target := range r.Targets {
		words = append(words, target.text)
	}
	return strings.Join(words, "|")
}

// precedes reports whether r decides a packet that both rules match. The other rule may be nil.
func (r *Rule) precedes(other *Rule) bool {
	return other == nil || r.Priority < other.Priority || r.Priority == other.Priority && r.Denies && !other.Denies
}
