#!/usr/bin/env bash
# The steps of action.yml. It needs no more than bash 3.2, which is what macOS has.
set -euo pipefail

# A job summary holds 1 MiB. A character takes up to 4 bytes, and the rest is left for a failed check.
summary_characters=250000

fail() {
  echo "::error title=planinspect::$1"
  exit 1
}

set_output() { printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"; }

# Forward slashes suit both bash and Windows programs.
new_folder() {
  local folder="${RUNNER_TEMP//\\//}/planinspect-$$-$RANDOM"
  mkdir "$folder" && echo "$folder"
}

# Any Go from 1.21 on fetches the toolchain that go.mod asks for, so the job's own is replaced only if it is older.
find_go() {
  if ! [[ $(go version 2>/dev/null) =~ go1\.([0-9]+) ]] || ((BASH_REMATCH[1] < 21)); then
    set_output install stable
  fi
}

build() {
  local program
  program="$(new_folder)/planinspect"
  if [[ ${RUNNER_OS-} == Windows ]]; then program+=.exe; fi
  cd "$GITHUB_ACTION_PATH"
  # What the job has set for its own Go builds must not reach this one.
  GOOS='' GOARCH='' GOFLAGS='' GOWORK=off GOTOOLCHAIN=auto CGO_ENABLED=0 go build -trimpath -buildvcs=false -o "$program" ./cmd/planinspect
  set_output program "$program"
}

# add_lines appends each line of $2 that holds more than spaces to args, trimmed and with $1 before it.
add_lines() {
  local line
  while read -r line; do
    if [[ -n $line ]]; then args+=("$1$line"); fi
  done <<<"${2//$'\r'/}"
}

# inspect runs the program with its arguments, the gates and the plans, so that every report agrees with the check.
inspect() { MSYS2_ARG_CONV_EXCL='--deny=' "$PLANINSPECT" "$@" "${shared[@]}"; }

# The first line of the Markdown has the totals of all plans, and no text from any.
set_counts() {
  local totals name count
  read -r totals <"$1"
  for name in add change destroy; do
    count=0
    if [[ $totals =~ ([0-9]+)\ to\ $name ]]; then count=${BASH_REMATCH[1]}; fi
    set_output "$name" "$count"
  done
}

# The last line of the check has its totals, and no text from any plan either.
set_risks() {
  local count=0
  if [[ $1 =~ \ and\ ([0-9]+)\ risk ]]; then count=${BASH_REMATCH[1]}; fi
  set_output risks "$count"
}

has_text() { [[ $1 =~ [^[:space:]] ]]; }

check_inputs() {
  has_text "${INPUT_PLANS-}" || fail 'The input "plans" is empty.'
  [[ $1 =~ ^(note|warning|error|never)?$ ]] || fail 'The input "fail-on" must be note, warning, error or never.'
  [[ $1 == never ]] || return 0
  if has_text "${INPUT_DENY-}"; then fail 'With "fail-on: never", the input "deny" would deny nothing.'; fi
  if has_text "${INPUT_FAIL_ON_RISK-}"; then fail 'With "fail-on: never", the input "fail-on-risk" would fail nothing.'; fi
}

report() {
  local args=() shared fail_on=${INPUT_FAIL_ON-} folder totals shown=0 checked=0
  check_inputs "$fail_on"
  add_lines --deny= "${INPUT_DENY-}"
  add_lines --fail-on-risk= "${INPUT_FAIL_ON_RISK-}"
  add_lines --config= "${INPUT_CONFIG-}"
  add_lines --expect= "${INPUT_EXPECT-}"
  add_lines --max-age= "${INPUT_MAX_AGE-}"
  add_lines --schema= "${INPUT_SCHEMA-}"
  args+=(--)
  add_lines '' "$INPUT_PLANS"
  shared=("${args[@]}")
  folder=$(new_folder)

  # Every run meets the same problems with the plans, so only the check, which comes last, prints them.
  inspect show --format=markdown --detailed-exitcode --output="$folder/comment.md" 2>"$folder/log" || shown=$?
  if [[ -f $folder/comment.md ]]; then
    inspect show --format=markdown --max-size="$summary_characters" >>"$GITHUB_STEP_SUMMARY" 2>>"$folder/log" || shown=1
    inspect show --format=html --output="$folder/report.html" 2>>"$folder/log" || shown=1
    set_output markdown "$folder/comment.md"
    if [[ -f $folder/report.html ]]; then set_output html "$folder/report.html"; fi
  else
    echo '## No report: see the log of this step.' >>"$GITHUB_STEP_SUMMARY"
  fi

  args=(check --format=github)
  add_lines --source-root= "${INPUT_SOURCE_ROOT-}"
  add_lines --fail-on= "${fail_on/never/error}"
  inspect "${args[@]}" >"$folder/annotations" || checked=$?
  cat "$folder/annotations"
  totals=$(tail -n 1 "$folder/annotations")

  if ((shown == 0 || shown == 2)); then
    set_counts "$folder/comment.md"
    set_output has-changes "$( ((shown == 2)) && echo true || echo false)"
    if ((checked == 0 || checked == 3)); then set_risks "$totals"; fi
  fi
  if [[ $fail_on == never ]] && ((checked == 3)); then checked=0; fi
  if ((checked != 0)); then
    printf '\n## The check failed\n\n%s\n' "${totals:+$totals }See the log of this step." >>"$GITHUB_STEP_SUMMARY"
    exit "$checked"
  fi
  if ((shown != 0 && shown != 2)); then
    awk '!seen[$0]++' "$folder/log" >&2
    fail 'The report failed, or a plan is not whole.'
  fi
}

case ${1-} in
find-go) find_go ;;
build) build ;;
report) report ;;
*) fail 'Usage: run.sh find-go|build|report' ;;
esac
