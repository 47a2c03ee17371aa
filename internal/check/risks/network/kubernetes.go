package network

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planinspect/planinspect/internal/check/risks/firewall"
	"github.com/planinspect/planinspect/internal/diff"
)

func kubernetes() []*family {
	const sourceRanges = "spec.load_balancer_source_ranges"
	return []*family{
		{
			holders: []row{{types: list("kubernetes_namespace", "kubernetes_namespace_v1"), key: "metadata.name"}},
			members: []row{{
				types: list("kubernetes_network_policy", "kubernetes_network_policy_v1"), key: "metadata.namespace",
				read: readNetworkPolicy, reads: list("spec"),
			}},
			defaults: allowRestBothWays(), isNews: never, isInternal: true,
		},
		switched("the load balancer", row{
			types: list("kubernetes_service", "kubernetes_service_v1"),
			rules: sources(sourceRanges), openWithout: sourceRanges,
			isMoot:    &condition{"spec.type", func(v diff.Value) bool { return v.Text() != "LoadBalancer" }},
			isPrivate: &condition{"metadata.annotations", asksForInternal},
		}),
	}
}

// asksForInternal reads the annotations by which the clouds are asked for an internal load balancer.
func asksForInternal(annotations diff.Value) bool {
	for name, v := range annotations.Members() {
		if strings.HasSuffix(name, "-internal") && v.Text() != "false" || strings.EqualFold(v.Text(), "internal") {
			return true
		}
	}
	return false
}

// readNetworkPolicy reads a policy as a deny of all for the pods that it selects, after its allows.
func readNetworkPolicy(r *reader) {
	for _, spec := range r.blocks(r.top, "spec") {
		pods := r.selector(spec, "pod_selector")
		var targets []firewall.Peer
		if len(pods) > 0 {
			targets = []firewall.Peer{firewall.Nested(podsText(pods), pods...)}
		}
		types := r.texts(spec, "policy_types")
		if r.unread != nil {
			r.settle(doubt{rest: fmt.Sprint(targets, types)})
			continue
		}
		if slices.Contains(types, "Ingress") {
			r.policyRules(firewall.Rule{Targets: targets}, spec, "ingress", "from")
		}
		if slices.Contains(types, "Egress") {
			r.policyRules(firewall.Rule{Targets: targets, Direction: firewall.Outbound}, spec, "egress", "to")
		}
	}
}

func (r *reader) policyRules(allow firewall.Rule, spec block, name, peerBlock string) {
	deny := allow
	deny.Denies, deny.Priority, deny.Services = true, 1, firewall.AllTraffic
	r.add(deny, firewall.Anywhere)
	rules := r.blocks(spec, name)
	r.settle(doubt{})
	for _, rule := range rules {
		allow.Services = r.policyPorts(rule)
		var peers []firewall.Peer
		for _, peer := range r.blocks(rule, peerBlock) {
			peers = append(peers, r.policyPeer(peer))
		}
		if peers == nil {
			peers = append(peers, firewall.Anywhere)
		}
		if r.unread == nil {
			r.add(allow, peers...)
		} else {
			r.settle(doubt{rest: fmt.Sprint(allow, peers)})
		}
	}
}

func (r *reader) policyPorts(rule block) firewall.Services {
	var sets []firewall.Services
	for _, b := range r.blocks(rule, "ports") {
		protocol, _ := firewall.ParseProtocol(cmp.Or(r.text(b, "protocol"), "TCP"))
		port := r.text(b, "port")
		switch number, err := strconv.Atoi(port); {
		case port == "":
			sets = append(sets, protocol.All())
		case err != nil:
			sets = append(sets, protocol.NamedPort(port))
		default:
			sets = append(sets, protocol.Range(number, max(number, r.number(b, "end_port", 0))))
		}
	}
	if sets == nil {
		return firewall.AllTraffic
	}
	return firewall.Union(sets...)
}

// policyPeer nests the selectors, so that all pods hold those of one namespace, and these hold those with a label.
func (r *reader) policyPeer(b block) firewall.Peer {
	if cidr := r.text(b, "ip_block.cidr"); cidr != "" {
		peer := firewall.ParsePeer(cidr)
		for _, exception := range r.texts(b, "ip_block.except") {
			peer = peer.Except(firewall.ParsePeer(exception))
		}
		return peer
	}
	pods, namespaces := r.selector(b, "pod_selector"), r.selector(b, "namespace_selector")
	where := "this namespace"
	switch {
	case len(namespaces) > 0:
		where = "namespaces with " + strings.Join(namespaces, ",")
	case b.Get("namespace_selector").IsEmpty():
	case len(pods) == 0:
		return firewall.Nested("all pods in all namespaces", "pods")
	default:
		where = "all namespaces"
	}
	return firewall.Nested(podsText(pods)+" in "+where, append([]string{"pods", where}, pods...)...)
}

func podsText(terms []string) string {
	if len(terms) == 0 {
		return "all pods"
	}
	return "pods with " + strings.Join(terms, ",")
}

// selector returns the terms of a label selector, sorted.
func (r *reader) selector(b block, name string) (terms []string) {
	for _, labels := range r.blocks(b, name+".match_labels") {
		for label, v := range labels.Members() {
			for _, text := range r.blocks(block{v, labels.path}, "") {
				terms = append(terms, label+"="+text.Text())
			}
		}
	}
	for _, e := range r.blocks(b, name+".match_expressions") {
		key, operator, values := r.text(e, "key"), r.text(e, "operator"), r.texts(e, "values")
		slices.Sort(values)
		switch {
		case operator == "In" && len(values) == 1:
			terms = append(terms, key+"="+values[0])
		case len(values) == 0:
			terms = append(terms, key+" "+operator)
		default:
			terms = append(terms, key+" "+operator+" ("+strings.Join(values, ",")+")")
		}
	}
	slices.Sort(terms)
	return terms
}
