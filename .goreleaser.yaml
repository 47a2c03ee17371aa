version: 2
project_name: planinspect

before:
  hooks:
    - bash .github/scripts/completions.sh
    - go run ./web/build -o planinspect.html -version v{{ .Version }}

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
  extra_files:
    - glob: planinspect.html

release:
  github:
    owner: planinspect
    name: planinspect
  extra_files:
    - glob: planinspect.html
  # The workflow publishes the draft once it has checked the archives.
  draft: true
  replace_existing_draft: true
  prerelease: auto
