package rules

import (
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/pathutil"
	"github.com/planinspect/planinspect/planfile/value"
)

var machinePath = check.Rule{
	Name: "machine-path", Severity: check.Warning,
	Summary: "A value is a path of the planning machine",
	Help:    "Another machine will not have the path, and will plan a change. Use a relative one.",
	Run: func(p *check.Pass) error {
		for _, change := range p.Changes {
			if !setsValues(change) {
				continue
			}
			if path, found := check.FindText(change.After.Get(), isMachinePath); found {
				shown, name := p.Shown(change, path)
				h := p.About(change.Address,
					name+" is a path of the planning machine, which another machine will not have",
					"use a relative path, such as \"${path.module}/...\", without abspath, pathexpand or path.cwd")
				h.Details = []string{"its value is " + brief(shown)}
				p.Report(p.Blame(h, path, isMachinePath))
			}
		}
		return nil
	},
}

func isMachinePath(at value.Path, text string) bool {
	const longest = 4096
	hasRoot := len(text) >= 4 && (text[0] == '/' || text[0] == '\\' || text[1] == ':')
	if !hasRoot || len(text) > longest || strings.ContainsAny(text, "\n*{<|\"") {
		return false
	}
	name := ""
	for _, step := range at {
		if step.Kind != value.Index {
			name = strings.ToLower(step.Name)
		}
	}
	if namesRemotePath(name) {
		return false
	}
	if text[0] == '/' {
		return isPOSIXMachinePath(name, text)
	}
	root, rest := pathutil.Windows.SplitRoot(text)
	top, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(rest, `\`, "/")), "/")
	if text[0] == '\\' {
		host, share, _ := strings.Cut(strings.Trim(root, `\`), `\`)
		isAzure, isPattern := strings.HasSuffix(host, ".windows.net"), strings.ContainsAny(host, "+([")
		return pathutil.Windows.IsAbs(text) && share != "" && !isAzure && !isPattern
	}
	isLetter := 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z'
	return isLetter && pathutil.Windows.IsAbs(text) && top != "" && !slices.Contains(serverFolders, top)
}

// namesRemotePath reports whether an attribute is, by its name, about the machine or container that is deployed.
func namesRemotePath(name string) bool {
	name = strings.ReplaceAll(name, "_", "")
	return slices.ContainsFunc(remoteWords, func(word string) bool { return strings.Contains(name, word) })
}

func isPOSIXMachinePath(name, text string) bool {
	starts := func(workspace string) bool { return strings.HasPrefix(text, workspace) }
	holds := func(folder string) bool { return strings.Contains(text, folder) }
	if slices.ContainsFunc(workspaces, starts) || slices.ContainsFunc(toolFolders, holds) {
		return true
	}
	parts := strings.Split(text[1:], "/")
	isLocalFile := slices.Contains(localFileAttributes, name)
	switch {
	case parts[0] == "root":
		return isLocalFile
	case len(parts) < 3 || parts[0] != "home" && parts[0] != "Users" || strings.HasSuffix(text, "/authorized_keys"):
		return false
	}
	return isLocalFile || !slices.Contains(imageUsers, parts[1])
}

var (
	// workspaces are where CI systems, WSL and Git Bash keep a checkout.
	workspaces = []string{
		"/github/workspace/", "/__w/", "/builds/", "/var/lib/jenkins/workspace/", "/var/jenkins_home/workspace/",
		"/codebuild/output/", "/opt/atlassian/pipelines/", "/var/lib/buildkite-agent/", "/drone/src/", "/workspaces/",
		"/mnt/c/", "/cygdrive/", "/c/Users/",
	}
	toolFolders         = []string{"/_work/", "/.terragrunt-cache/", "/.terraform/modules/", "/.atlantis/"}
	localFileAttributes = []string{"filename", "source", "source_dir", "source_file", "output_path", "chart", "context"}

	remoteWords = []string{
		"mount", "container", "home", "workingdir", "workdir", "destination", "remote", "hostpath", "route", "uri",
		"url",
	}
	// serverFolders are those at the top of a drive that every Windows server has, or that applications run in.
	serverFolders = []string{"windows", "program files", "program files (x86)", "programdata", "inetpub", "app", "home"}
	// imageUsers, of machine images and containers, are far more often the target than the planner.
	imageUsers = []string{
		"ec2-user", "ubuntu", "azureuser", "adminuser", "centos", "core", "site", "app", "node", "hadoop", "jovyan",
		"sagemaker-user",
	}
)
