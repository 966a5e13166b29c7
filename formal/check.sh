#!/bin/bash
# Checks every model in this folder, or those given, with Spin. A model lists its own checks, one to a line:
#
#   // check: PROPERTY holds|fails [MACRO…]
#
# PROPERTY names an `ltl` formula, or is `assertions` for the model's assertions and deadlocks. Each MACRO is defined.
set -euo pipefail
export LC_ALL=C

for program in spin gcc; do
  command -v "$program" >/dev/null || { echo "$program is missing: apt-get install spin gcc" >&2 && exit 2; }
done
[ $# -gt 0 ] || set -- "$(dirname "$0")"/*.pml

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints "holds" only for a complete search, and "fails" only for a counterexample.
verdict() {
  if grep -Eq 'too small|depth reached 99999,|out of memory|invalid array index|truncated in assignment' "$1"; then echo inconclusive
  elif grep -Eq '^pan:1: (assertion violated|acceptance cycle|invalid end state)' "$1"; then echo fails
  elif grep -q 'errors: 0$' "$1" && ! grep -q 'Search not completed' "$1"; then echo holds
  else echo inconclusive; fi
}

check() {
  local model=$1 property=$2 expected=$3 macros=("${@:4}")
  local name=${model##*/} compile=() search=(-a -N "$property")
  if [ "$property" = assertions ]; then
    compile=(-DNOCLAIM) search=()
  elif grep -q "^ltl $property .*<>" "$model"; then
    search+=(-f) # "Eventually" assumes that a process which can always go on does.
  fi

  local folder="$work/$name ${macros[*]} ${compile[*]}"
  mkdir -p "$folder" && cp "$model" "$folder"
  (
    cd "$folder"
    [ -x pan ] || { spin -o2 "${macros[@]/#/-D}" -a "$name" && gcc -w -DNFAIR=4 "${compile[@]}" -o pan pan.c; } &&
      ./pan -n -m100000 -w20 "${search[@]}"
  ) >"$work/log" 2>&1 || true

  local actual states
  actual=$(verdict "$work/log")
  states=$(awk '/states, stored/ { print $1 }' "$work/log")
  printf '%-13s %-30s %-6s %8s states  %s\n' "$name" "$property" "$actual" "$states" "${macros[*]}"
  [ "$actual" = "$expected" ] || { echo "Expected: $expected" && cat "$work/log" && false; } >&2
}

status=0
for model in "$@"; do
  checks=$(sed -n 's|^// check: ||p' "$model")
  [ -n "$checks" ] || { echo "$model has no check lines" >&2 && exit 1; }
  # Spin's fair search finds no cycle while a `provided` clause is false, so any liveness would seem to hold.
  if grep -q 'proctype.*provided' "$model"; then echo "$model: use unless, not provided" >&2 && exit 1; fi
  while read -ra words; do check "$model" "${words[@]}" || status=1; done <<<"$checks"
done
exit $status
