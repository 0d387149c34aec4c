# shellcheck shell=bash
# Sourced by the scripts: installs what they lack, and says so.

# shellcheck disable=SC2034 # Read by the scripts that source this.
cuport_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Toolchains that Debian does not have are kept here, outside the checkout.
cuport_tools=${CUPORT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cuport}

say() { printf 'cuport: %s\n' "$*" >&2; }
fail() {
  say "$*"
  exit 2
}

# need_packages PACKAGE...: installs the Debian packages that are missing.
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian; make sure that the equivalents of these are installed: $*"
    return
  fi
  local package missing=() sudo=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "as root, run: apt-get install ${missing[*]}"
    sudo=(sudo)
  fi
  say "installing ${missing[*]}"
  mkdir -p "$cuport_tools"
  (
    flock 9 # Two scripts may run at once, and `apt-get update` does not wait for its turn.
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
      -o DPkg::Lock::Timeout=600 --no-install-recommends "${missing[@]}"
  ) >&2 9>"$cuport_tools/apt.lock"
}

# provide_once NAME INSTALLER ARGUMENT...: runs `INSTALLER $cuport_tools/NAME ARGUMENT...`, unless
# that has been done with the same arguments.
provide_once() {
  local prefix=$cuport_tools/$1 installer=$2
  shift 2
  mkdir -p "$cuport_tools"
  (
    flock 9
    [[ -f $prefix/.ready && $(<"$prefix/.ready") == "$*" ]] && exit
    say "installing $* into $prefix"
    rm -rf "$prefix"
    "$installer" "$prefix" "$@" >&2 || exit
    printf '%s' "$*" >"$prefix/.ready"
  ) 9>"$prefix.lock"
}

# need_conda NAME ARGUMENT...: makes the conda-forge environment $cuport_tools/NAME, once.
# The arguments go to `micromamba create`.
need_conda() { provide_once "$1" install_with_micromamba "${@:2}"; }

install_with_micromamba() {
  command -v micromamba >/dev/null ||
    fail "this step needs micromamba on the PATH; see https://mamba.readthedocs.io"
  micromamba create -y -q -p "$1" --override-channels -c conda-forge "${@:2}"
}

# need_python_tools NAME REQUIREMENT...: makes the virtual environment $cuport_tools/NAME, once.
need_python_tools() {
  need_packages python3 python3-venv
  provide_once "$1" install_with_pip "${@:2}"
}

install_with_pip() {
  /usr/bin/python3 -m venv "$1" && "$1/bin/pip" install --quiet "${@:2}"
}

# What the library, its tests and its examples are built with.
need_build_packages() {
  need_packages g++ cmake ninja-build python3 libfmt-dev libgtest-dev libgmock-dev libmpfr-dev \
    nlohmann-json3-dev libcli11-dev libtomlplusplus-dev libutfcpp-dev \
    libonnx-testdata libonnx-dev \
    libprotobuf-dev
}

# What the tests drive: clang as a CUDA compiler, and libclang for `cuport check`.
need_test_packages() {
  need_packages clang-22 libclang-22-dev libomp-22-dev make git
}

# What tools/windows cannot download by itself.
need_windows_toolchain() {
  need_packages wine wine64 clang-22 lld-22 llvm-22 python3 python3-pip python3-dev \
    python3-setuptools
}
