# shellcheck shell=sh
# Runs a program that the build has made, with the project's DLLs in its reach.
if [ -n "${CUPORT_BUILD_WORK:-}" ]; then
  : >>"$CUPORT_BUILD_WORK/ran"
  # A test that was written for Windows may have replaced the PATH, to find its DLLs.
  PATH=$PATH:$CUPORT_BUILD_PATH
fi
exec "$CUPORT_WINDOWS_RUN" "$@"
