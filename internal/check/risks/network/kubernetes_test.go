package network

import "testing"

func TestKubernetes(t *testing.T) {
	const p = "kubernetes_network_policy_v1.p"
	policy := func(pods, ingress string) string {
		return `'metadata':[{'namespace':'shop'}],'spec':[{'policy_types':['Ingress'],
			'pod_selector':[{'match_labels':{` + pods + `}}],'ingress':[` + ingress + `]}]`
	}
	from := func(peer string) string {
		return policy(`'app':'api'`, `{'ports':[{'port':'8080'}],'from':[{`+peer+`}]}`)
	}
	const web = `'pod_selector':[{'match_labels':{'app':'web'}}]`
	const s = "kubernetes_service_v1.s"
	service := func(annotations, ranges string) string {
		return `'metadata':[{'annotations':{` + annotations + `}}],'spec':[{'type':'LoadBalancer',
			'load_balancer_source_ranges':[` + ranges + `]}]`
	}
	const internal = `'service.beta.kubernetes.io/azure-load-balancer-internal':'true'`
	runScenarios(t, map[string]scenario{
		"the default deny is destroyed": given(on(p, policy("", ""), none)).
			raises("access-gained kubernetes_network_policy_v1.p: all traffic opens to any address"),
		"an allow joins a default deny": given(kept(p+"0", policy("", "")), on(p, none, from(web))).
			raises("access-gained kubernetes_network_policy_v1.p: " +
				"TCP 8080 on pods with app=api opens to pods with app=web in this namespace"),
		"all namespaces narrow to some pods": given(
			on(p, from(`'namespace_selector':[{'match_labels':null}]`), from(web))).
			raises("access-lost kubernetes_network_policy_v1.p: " +
				"TCP 8080 on pods with app=api closes to all pods in all namespaces " +
				"(now pods with app=web in this namespace)"),
		"a label becomes an expression": given(on(p, from(web),
			from(`'pod_selector':[{'match_expressions':[{'key':'app','operator':'In','values':['web']}]}]`))),
		"a block for all": given(on(p, from(web), from(`'ip_block':[{'cidr':'0.0.0.0/0','except':['10.0.0.0/8']}]`))).
			raises("exposure kubernetes_network_policy_v1.p: " +
				"TCP 8080 on pods with app=api opens to 0.0.0.0/0 except 10.0.0.0/8 " +
				"(was pods with app=web in this namespace)"),
		"a new namespace": given(
			on("kubernetes_namespace_v1.n", none, `'metadata':[{'name':'shop'}]`), on(p, none, from(web))),
		"an unknown label": given(on(p, from(web), from(`'pod_selector':[{'match_labels':{'app':'?'}}]`))).
			raises("not-judged kubernetes_network_policy_v1.p: " +
				"spec.ingress.from.pod_selector.match_labels is unknown until apply, " +
				"so the rule is not judged"),
		"source ranges are dropped": given(on(s, service("", `'192.0.2.0/24'`), service("", ""))).
			raises("exposure kubernetes_service_v1.s: the load balancer opens to any address (was 192.0.2.0/24)"),
		"those of an internal one": given(on(s, service(internal, `'10.0.0.0/8'`), service(internal, ""))).
			raises("access-gained kubernetes_service_v1.s: the load balancer opens to any address (was 10.0.0.0/8)"),
		"the default is dropped": given(on(s, service("", `'0.0.0.0/0'`), service("", ""))),
	})
}
