version: 2
project_name: planinspect

before:
  hooks:
    - bash .github/scripts/completions.sh

builds:
  - main: ./cmd/planinspect
    env: [CGO_ENABLED=0]
    goos: [darwin, linux, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    # With the v, as `go install` reports it.
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, LICENSE, docs/*, completions/*]

checksum:
  name_template: checksums.txt

release:
  github:
    owner: planinspect
    name: planinspect
  # The workflow publishes the draft once it has checked the archives.
  draft: true
  replace_existing_draft: true
  prerelease: auto
