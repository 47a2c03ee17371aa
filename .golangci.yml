version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  exclusions:
    presets:
      - std-error-handling
    rules:
      - linters: [forbidigo]
        path-except: ^internal/(check|why|report|review)/
      - linters: [forbidigo]
        path: _test\.go$
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^planfile\.(Address|Key)\.String$
          msg: an instance key can be a secret, so use Mask.Name
    misspell:
      ignore-rules:
        - shwo
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
