#!/usr/bin/env bash
# Reads and writes plans from Git Bash. Run from the repository's root: paths.sh PROGRAM
set -Eeuo pipefail
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND" >&2' ERR
program=${1:?usage: paths.sh PROGRAM}
totals='Plan: 6 to add, 6 to change, 4 to destroy.'

# expect STATUS TEXT ARGUMENT...
expect() {
	local printed status=0
	printed=$("$program" "${@:3}" 2>&1) || status=$?
	[[ $status == "$1" && $printed == *"$2"* ]] && return
	printf 'FAILED: %s should give status %s and "%s", but gave %s:\n%s\n' "${*:3}" "$1" "$2" "$status" "$printed" >&2
	exit 1
}

for root in "${TEMP:?}" "${PLANINSPECT_TEST_DRIVE:?}" "${PLANINSPECT_TEST_SHARE:?}"; do
	dir=$(cygpath -u "$root")
	dir="${dir%/}/bash plans $$"
	mkdir "$dir"
	cp testdata/corpus/aws-stack/tf-1.15.5.plan "$dir/x.plan"

	expect 0 "$totals" "$dir/x.plan"
	expect 0 "$totals" "$(cygpath -w "$dir/x.plan")"
	expect 0 "$totals" - <"$dir/x.plan"
	expect 2 "$totals" -detailed-exitcode "$dir/x.plan"
	expect 1 '[not-found]' "$dir/missing.plan"
	# Only Git Bash knows where its /tmp is, but /c/... and //host/... need no help.
	[[ $dir == /tmp/* ]] || MSYS_NO_PATHCONV=1 expect 0 "$totals" "$dir/x.plan"
	"$program" testdata/large/aws-1000.plan | head -n 1 >/dev/null

	expect 0 '' "$dir/x.plan" -o "$dir/out.txt"
	grep -qF "$totals" "$dir/out.txt"

	# Git Bash shares its open files for deletion, so Windows may allow the rename. Either file must be whole.
	echo 'the old report' >"$dir/held.txt"
	exec 3<"$dir/held.txt" 4<"$dir/x.plan"
	if "$program" "$dir/x.plan" --force -o "$dir/held.txt" 2>"$dir/error.txt"; then
		cmp "$dir/out.txt" "$dir/held.txt"
	else
		grep -qF 'another program' "$dir/error.txt"
		grep -qF 'the old report' "$dir/held.txt"
	fi
	exec 3<&- 4<&-
	[ -z "$(find "$dir" -name '.planinspect-*')" ]

	rm -r "$dir"
	echo "ok: $dir"
done
