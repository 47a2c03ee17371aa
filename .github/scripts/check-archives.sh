#!/usr/bin/env bash
# Checks what GoReleaser left in dist, and runs the Linux program outside the checkout.
# Run from the repository's root on linux/amd64: check-archives.sh vVERSION
set -Eeuo pipefail
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND" >&2' ERR
version=${1:?usage: check-archives.sh vVERSION}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cp planinspect.html dist/ # GoReleaser sums and uploads the page from where it was built
(cd dist && sha256sum --check --strict checksums.txt)
grep -q ' planinspect.html$' dist/checksums.txt
grep -qF "<p>planinspect $version</p>" planinspect.html
for target in {linux,darwin,windows}_{amd64,arm64}; do
	archive=dist/planinspect_${version#v}_$target program=planinspect
	mkdir "$scratch/$target"
	if [[ $target == windows* ]]; then
		program+=.exe
		unzip -q "$archive.zip" -d "$scratch/$target"
	else
		tar -xzf "$archive.tar.gz" -C "$scratch/$target"
	fi
	for file in "$program" README.md LICENSE completions/{planinspect.{bash,fish,ps1},_planinspect}; do
		[ -s "$scratch/$target/$file" ] || { echo "$archive lacks $file" >&2 && exit 1; }
	done
	go version -m "$scratch/$target/$program" | grep 'CGO_ENABLED=0' >/dev/null
done

cp testdata/corpus/aws-stack/tf-1.15.5.plan "$scratch/x.plan"
cd "$scratch"
[ "$(linux_amd64/planinspect --version)" = "planinspect $version" ]
linux_amd64/planinspect x.plan | grep -F 'Plan: 6 to add, 6 to change, 4 to destroy.'
