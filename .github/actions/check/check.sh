#!/usr/bin/env bash
# check.sh CUPORT: runs `CUPORT COMMAND` as the inputs of action.yml, in the environment, say.
set -euo pipefail
cuport=$1

if [[ $FAIL_ON_FINDINGS != true && $FAIL_ON_FINDINGS != false ]]; then
  echo "::error::fail-on-findings must be true or false"
  exit 2
fi
read -ra words <<<"${OPTIONS//$'\n'/ }"
mapfile -t places < <(grep . <<<"$PATHS")

# finish: reports `status`, which is 0 or 1.
finish() {
  local found=false
  ((status == 0)) || found=true
  echo "found=$found" >>"$GITHUB_OUTPUT"
  [[ $found == false || $FAIL_ON_FINDINGS == false ]]
  exit
}

if [[ ${COMMAND:-} == build || ${COMMAND:-} == test ]]; then
  if ((${#places[@]} != 1)) || [[ -n $SARIF_FILE ]]; then
    echo "::error::$COMMAND takes one path, and writes no SARIF"
    exit 2
  fi
  [[ -z ${OUTPUT_FOLDER:-} ]] || words=("--output=$OUTPUT_FOLDER" "${words[@]}")
  [[ -z ${JUNIT_FILE:-} ]] || words=("--junit=$JUNIT_FILE" "${words[@]}")
  # The path comes first, since the options may end in `--` and the tests' arguments.
  [[ ${places[0]} != -* ]] || places[0]=./${places[0]}
  status=0
  "$cuport" "$COMMAND" "${places[0]}" "${words[@]}" || status=$?
  ((status <= 1)) || exit "$status"
  finish
fi
if [[ -n ${OUTPUT_FOLDER:-}${JUNIT_FILE:-} ]]; then
  echo "::error::output-folder and junit-file are for the commands build and test"
  exit 2
fi

# check FORMAT: sets `status` to 0 or 1, and stops if the check itself fails.
check() {
  status=0
  "$cuport" "${COMMAND:-check}" --format "$1" "${words[@]}" -- "${places[@]}" || status=$?
  ((status <= 1)) || exit "$status"
}

[[ -z $SARIF_FILE ]] || check sarif >"$SARIF_FILE"
check github
finish
