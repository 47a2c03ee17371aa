#!/usr/bin/env bash
# Writes the completion scripts for the archives, under the names that each shell looks for.
set -euo pipefail
mkdir -p completions
go run ./cmd/planinspect completion bash >completions/planinspect.bash
go run ./cmd/planinspect completion fish >completions/planinspect.fish
go run ./cmd/planinspect completion powershell >completions/planinspect.ps1
go run ./cmd/planinspect completion zsh >completions/_planinspect
