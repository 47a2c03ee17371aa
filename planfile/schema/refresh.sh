#!/usr/bin/env bash
# Rebuilds table.bin from the providers in releases.txt. Needs micromamba and, for each provider, up to 1 GB.
#
#   planfile/schema/refresh.sh WORK_FOLDER
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:?usage: refresh.sh WORK_FOLDER}/schemas"
work=$(cd "$1" && pwd)

install() { [ -d "$work/$1" ] || micromamba create -q -y -p "$work/$1" -c conda-forge "${@:2}" </dev/null >/dev/null; }

# dump FILE CONFIGURATION writes the schemas of the providers that the configuration uses.
dump() {
	local folder
	folder=$(mktemp -d "$work/run.XXXXXX")
	echo "$2" >"$folder/main.tf"
	terraform=(unshare -rn env CHECKPOINT_DISABLE=1 TF_CLI_CONFIG_FILE=/dev/null "$work/terraform/bin/terraform" "-chdir=$folder")
	"${terraform[@]}" init "-plugin-dir=$work/mirror" >/dev/null
	"${terraform[@]}" providers schema -json >"$folder/schema.json"
	mv "$folder/schema.json" "$1"
	rm -r "$folder"
}

mkdir -p "$work/mirror"
install terraform terraform
cp "$here"/written/*.json "$work/schemas"
files=()
while read -r name version; do
	file=$work/schemas/$name-$version.json
	files+=("$file")
	if [ ! -e "$file" ]; then
		install "$name-$version" --no-deps "terraform-provider-$name=$version"
		plugin=$work/mirror/registry.terraform.io/hashicorp/$name/$version/linux_amd64
		mkdir -p "$plugin"
		find "$work/$name-$version" -type f -name "terraform-provider-${name}_v*" -exec ln -f {} "$plugin/" \;
		dump "$file" "$(printf 'terraform {\n required_providers {\n %s = { version = "%s" }\n }\n}' "$name" "$version")"
	fi
done <"$here/releases.txt"

cd "$here" && go run ./internal/generate table.bin "${files[@]}"
