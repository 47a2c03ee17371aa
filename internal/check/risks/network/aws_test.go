package network

import (
	"fmt"
	"strings"
	"testing"
)

const (
	group       = "aws_security_group.g"
	ingressRule = "aws_vpc_security_group_ingress_rule.r"
)

func port(number int, cidrs ...string) string {
	return fmt.Sprintf(`{'protocol':'tcp','from_port':%d,'to_port':%[1]d,'cidr_blocks':['%s']}`,
		number, strings.Join(cidrs, "','"))
}

func inline(rules ...string) string {
	return `'id':'sg-1','ingress':[` + strings.Join(rules, ",") + `]`
}

func ingress(number int, cidr string) string {
	return fmt.Sprintf(`'security_group_id':'sg-1','ip_protocol':'tcp','from_port':%d,
		'to_port':%[1]d,'cidr_ipv4':'%s'`, number, cidr)
}

func TestSecurityGroups(t *testing.T) {
	const world, vpc = "0.0.0.0/0", "10.0.0.0/16"
	const everything = `{'protocol':'-1','from_port':0,'to_port':0,'cidr_blocks':['0.0.0.0/0']}`
	const fromOther = `{'protocol':'6','from_port':22,'to_port':22,'security_groups':['sg-2']}`
	runScenarios(t, map[string]scenario{
		"SSH opens": given(on(group, inline(port(22, vpc)), inline(port(22, world)))).
			raises("exposure aws_security_group.g: TCP 22 opens to 0.0.0.0/0 (was 10.0.0.0/16)"),
		"the most urgent comes first": given(
			on(group, inline(), inline(port(80, world), port(443, world), port(22, world)))).
			raises("exposure aws_security_group.g: TCP 22 opens to 0.0.0.0/0, and 1 more change; " +
				"TCP 80, 443 opens to 0.0.0.0/0"),
		"all narrows to one port": given(on(group, inline(everything), inline(port(443, world)))).
			raises("access-lost aws_security_group.g: all traffic but TCP 443 closes to 0.0.0.0/0"),
		"the world narrows to a group": given(
			on(group, inline(port(22, world)), inline(fromOther)), kept("aws_security_group.bastion", `'id':'sg-2'`),
		).raises("access-lost aws_security_group.g: TCP 22 closes to 0.0.0.0/0 (now aws_security_group.bastion)"),
		"a range is split": given(
			on(group, inline(port(22, vpc)), inline(port(22, "10.0.128.0/17"), port(22, "10.0.0.0/17")))),
		"a rule is covered": given(kept(group, inline(everything)), on(ingressRule, none, ingress(22, world))),
		"an inline rule moves out": given(
			on(group, inline(port(22, world)), inline()), on(ingressRule, none, ingress(22, world))),
		"the mirror does not keep a destroyed rule": given(
			kept(group, inline(port(22, vpc, "10.1.0.0/16"))), on(ingressRule, ingress(22, vpc), none)).
			raises("access-lost aws_vpc_security_group_ingress_rule.r: TCP 22 closes to 10.0.0.0/16"),
		"a rule moves to another group": given(
			on(ingressRule, ingress(22, vpc), strings.Replace(ingress(22, vpc), "sg-1", "sg-2", 1))).raises(
			"access-gained aws_vpc_security_group_ingress_rule.r: TCP 22 opens to 10.0.0.0/16",
			"access-lost aws_vpc_security_group_ingress_rule.r: TCP 22 closes to 10.0.0.0/16"),
		"a new group's egress": given(on(group, none, `'id':'?','ingress':'?','egress':[`+everything+`]`)),
		"a group is destroyed": given(on(group, inline(port(22, vpc)), none)),
		"a group gets a new label": given(
			on(group, inline(port(22, world)), none), on(group+"2", none, inline(port(22, world)))),
		"egress is removed": given(on(group, `'egress':[`+everything+`]`, `'egress':[]`)).
			raises("access-lost aws_security_group.g: all outbound traffic closes to 0.0.0.0/0"),
		"first rules are one risk": given(
			on(group, none, inline(port(22, vpc))), on(group+"2", none, inline(port(80, vpc)))).
			raises("access-gained aws_security_group.g: in a new firewall, TCP 22 opens to 10.0.0.0/16, " +
				"and new firewalls have 1 more such rule; " +
				"aws_security_group.g2: TCP 80 opens to 10.0.0.0/16"),
		"instances that are alike, and one that hides its rules": given(
			on(group+"[0]", none, inline(port(22, world))), on(group+"[1]", none, inline(port(22, world))),
			on(group+"[2]", none, inline(port(22, world)), "ingress"), on(group+"[3]", none, inline(port(23, world))),
		).raises(
			"exposure aws_security_group.g[0]: TCP 22 opens to 0.0.0.0/0",
			"exposure aws_security_group.g[1]: TCP 22 opens to 0.0.0.0/0",
			"exposure aws_security_group.g[3]: TCP 23 opens to 0.0.0.0/0",
			"not-judged aws_security_group.g[2]: ingress is hidden, so the rule is not judged"),
		"one group goes, and two like it come": given(on(group+"2", inline(port(22, world)), none),
			on(group+"[0]", none, inline(port(22, world))), on(group+"[1]", none, inline(port(22, world))),
		).raises("exposure aws_security_group.g[1]: TCP 22 opens to 0.0.0.0/0"),
		"ping": given(on(group, inline(),
			inline(`{'protocol':'icmp','from_port':8,'to_port':-1,'cidr_blocks':['0.0.0.0/0']}`))).
			raises("exposure aws_security_group.g: ICMP type 8 opens to 0.0.0.0/0"),

		"an unknown source": given(on(ingressRule, ingress(22, vpc), ingress(22, "?"))).raises(
			"not-judged aws_vpc_security_group_ingress_rule.r: cidr_ipv4 is unknown until apply, " +
				"so the rule for TCP 22 is not judged"),
		"an unknown beside the world": given(on(group, inline(), inline(port(22, "?", world)))).raises(
			"exposure aws_security_group.g: TCP 22 opens to 0.0.0.0/0",
			"not-judged aws_security_group.g: ingress.cidr_blocks is unknown until apply, "+
				"so the rule for TCP 22 is not judged"),
		"all rules become unknown": given(on(group, inline(port(22, vpc)), `'id':'sg-1','ingress':'?'`)).
			raises("not-judged aws_security_group.g: ingress is unknown until apply, so the rule is not judged"),
		"a hidden source changes": given(on(ingressRule, ingress(22, vpc), ingress(22, world), "cidr_ipv4")).
			raises("not-judged aws_vpc_security_group_ingress_rule.r: cidr_ipv4 is hidden, " +
				"so the rule for TCP 22 is not judged"),
		"the port of a hidden source changes": given(on(ingressRule, ingress(80, vpc), ingress(22, vpc), "cidr_ipv4")).
			raises("not-judged aws_vpc_security_group_ingress_rule.r: cidr_ipv4 is hidden, " +
				"so the rule for TCP 22 is not judged"),
		"a hidden rule stays": given(on(group, inline(port(22, vpc)), inline(port(22, vpc))+`,'egress':[]`, "ingress")),
		"a protocol that there is not": given(
			on(ingressRule, none, strings.Replace(ingress(22, vpc), "tcp", "tpc", 1))).
			raises("not-judged aws_vpc_security_group_ingress_rule.r: ip_protocol cannot be read, " +
				"so the rule is not judged"),
	})
}

func TestOtherAWSFirewalls(t *testing.T) {
	const acl = "aws_network_acl.a"
	entries := func(denyNumber int) string {
		return fmt.Sprintf(`'ingress':[{'rule_no':100,'action':'allow','protocol':'-1','cidr_block':'0.0.0.0/0'},
			{'rule_no':%d,'action':'deny','protocol':'6','from_port':22,'to_port':22,'cidr_block':'0.0.0.0/0'}]`,
			denyNumber)
	}
	eks := func(isPublic bool, cidr string) string {
		return fmt.Sprintf(`'vpc_config':[{'endpoint_public_access':%t,'public_access_cidrs':['%s']}]`, isPublic, cidr)
	}
	runScenarios(t, map[string]scenario{
		"a deny moves behind the allow": given(on(acl, entries(90), entries(110))).
			raises("exposure aws_network_acl.a: TCP 22 opens to 0.0.0.0/0"),
		"a deny is renumbered": given(on(acl, entries(90), entries(80))),
		"a new ACL allows all": given(on(acl, none, entries(110))),
		"a new ACL singles out SSH": given(on(acl, none,
			`'ingress':[{'rule_no':1,'action':'allow','protocol':'tcp','from_port':22,'to_port':22,
				'cidr_block':'0.0.0.0/0'}]`)).
			raises("exposure aws_network_acl.a: TCP 22 opens to 0.0.0.0/0"),
		"a cluster opens": given(on("aws_eks_cluster.c", eks(true, "192.0.2.0/24"), eks(true, "0.0.0.0/0"))).
			raises("exposure aws_eks_cluster.c: the API server opens to 0.0.0.0/0 (was 192.0.2.0/24)"),
		"a private cluster's list": given(on("aws_eks_cluster.c", eks(false, "192.0.2.0/24"), eks(false, "0.0.0.0/0"))),
		"Lightsail's default source": given(on("aws_lightsail_instance_public_ports.p", none,
			`'port_info':[{'protocol':'tcp','from_port':22,'to_port':22,'cidrs':'?','ipv6_cidrs':'?',
				'cidr_list_aliases':'?'}]`)).
			raises("exposure aws_lightsail_instance_public_ports.p: TCP 22 opens to 0.0.0.0/0"),
	})
}
