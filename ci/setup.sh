# Sourced by the scripts beside it. It installs what is missing, puts the tools on PATH and moves to
# the repository's root. PYTHON picks the interpreter.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

say() { printf '\n== %s\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }

install_packages() {
  command -v dpkg-query >/dev/null || return 0  # Elsewhere, CMake fetches what it does not find.
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *' ok installed' ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]} with apt-get"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Configures a preset in build/PRESET, and builds it or only the target that is named.
build() {
  say "Building the $1 preset (several minutes the first time)"
  cmake --preset "$1" -DPython_EXECUTABLE="$venv/bin/python" --log-level=WARNING
  cmake --build "build/$1" --target "${2:-all}"
}

PYTHON=${PYTHON:-python3}
"$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
  fail "Python 3.11 or later is needed; set PYTHON to one"
python_version=$("$PYTHON" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
cache=${XDG_CACHE_HOME:-$HOME/.cache}/oneflow-functional
venv=$cache/venv-$python_version

packages=(ccache g++ git iproute2 libabsl-dev libboost-context-dev libgloo-dev libgmock-dev libhwy-dev)
if [[ $("$PYTHON" -c 'import sys; print(sys.base_prefix)') == /usr ]]; then
  packages+=("python$python_version-dev" "python$python_version-venv")
fi
install_packages "${packages[@]}"

requirements=$(cat ci/requirements.txt ci/test-requirements.txt)
if [[ $requirements != "$(cat "$venv/installed" 2>/dev/null)" || ! -x $venv/bin/python ]]; then
  say "Installing the Python tools into $venv"
  "$PYTHON" -m venv "$venv"
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r ci/requirements.txt
  printf '%s\n' "$requirements" >"$venv/installed"
fi

export PATH=$venv/bin:$PATH
command -v nvcc >/dev/null || PATH=$PATH:/usr/local/cuda/bin
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(env -u OMP_NUM_THREADS nproc)}
# pip would call the compiler by another name than CMake does, and so miss the compiler cache.
export CXX=${CXX:-c++}
