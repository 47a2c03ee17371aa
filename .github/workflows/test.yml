name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - name: Add a second drive and a share
        if: runner.os == 'Windows'
        shell: pwsh
        run: .github/scripts/add-drive-and-share.ps1
      - run: go test ./...
      - run: go -C browsertest test ./...
      - run: go test -race -timeout 20m ./...
        if: runner.os == 'Linux'
        env:
          GORACE: atexit_sleep_ms=0

  windows-shells:
    runs-on: windows-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - name: Add a second drive and a share
        shell: pwsh
        run: .github/scripts/add-drive-and-share.ps1
      - id: build
        run: go build ./cmd/planinspect
      - name: cmd
        shell: cmd
        run: call .github\scripts\paths.cmd .\planinspect.exe
      - name: PowerShell 5.1
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        shell: powershell
        run: .github/scripts/paths.ps1 ./planinspect.exe
      - name: PowerShell 7
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        shell: pwsh
        run: .github/scripts/paths.ps1 ./planinspect.exe
      - name: Git Bash
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        shell: bash
        run: bash .github/scripts/paths.sh ./planinspect.exe

  action:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: review
        uses: ./
        with:
          plans: testdata/corpus/aws-stack/tf-1.15.5.plan
          fail-on: error
      - name: Check the outputs
        shell: bash
        env:
          TOTALS: ${{ steps.review.outputs.add }} ${{ steps.review.outputs.change }} ${{ steps.review.outputs.destroy }}
          RISKS: ${{ steps.review.outputs.risks }}
        run: diff <(echo '6 6 4') <(echo "$TOTALS") && test "$RISKS" -gt 0

  lint-go:
    strategy:
      fail-fast: false
      matrix:
        goos: [linux, windows]
        module: [., browsertest]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - run: go mod tidy -diff
        working-directory: ${{ matrix.module }}
      - run: go vet ./...
        working-directory: ${{ matrix.module }}
        env:
          GOOS: ${{ matrix.goos }}
      - uses: golangci/golangci-lint-action@v9
        with:
          version: v2.12.2
          working-directory: ${{ matrix.module }}
        env:
          GOOS: ${{ matrix.goos }}

  library:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # the API is compared with that of a released commit
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - run: go install golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5
      - run: .ci/api
      - run: GOOS=js GOARCH=wasm go build ./inspect ./planfile/... ./pathutil ./diag
      - run: GOOS=js GOARCH=wasm go vet ./web/worker
      - run: go run ./web/build -o "$RUNNER_TEMP/planinspect.html"

  lint-scripts:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: 1.26.x
      - run: go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
      - run: git ls-files -z '.ci/*' '*.sh' ':!:*testdata/*' | xargs -0 shellcheck
        shell: bash
      - uses: goreleaser/goreleaser-action@v7
        with:
          version: v2.11.2
          args: check
