package catalog

// LocalProviders manage nothing but values in the state, so that their types carry no risk by themselves.
var LocalProviders = []string{"archive", "cloudinit", "null", "random", "template", "terraform", "time", "tls"}

var others = provider{
	objects: map[string]Object{
		"cloudflare_record":        serves("DNS record").except(proofOfOwnership...),
		"cloudflare_zone":          serves("DNS zone"),
		"digitalocean_droplet":     serves("machine"),
		"docker_container":         serves("container"),
		"github_branch_protection": guards("branch protection").of("repository_id"),
		"gitlab_branch_protection": guards("branch protection").of("project"),
	},
	settings: map[string][]Setting{
		"github_repository": {{"visibility", becomes("public"), anonymous}},
		"gitlab_project":    {{"visibility_level", becomes("public"), anonymous}},
	},
}
