# shellcheck shell=bash
# Sourced by the other scripts. All that it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

library_packages=(
  glslang-tools libvulkan-dev mesa-vulkan-drivers
  libcli11-dev libfmt-dev libpugixml-dev libhwy-dev libvpx-dev nlohmann-json3-dev zlib1g-dev
  glslang-dev spirv-tools spirv-headers libtomlplusplus-dev libspng-dev
  libboost-math-dev libcereal-dev libfp16-dev libwebm-dev libspirv-cross-c-shared-dev
)
# shellcheck disable=SC2034
build_packages=(g++ cmake ninja-build "${library_packages[@]}")
# shellcheck disable=SC2034
test_packages=(
  git groff-base libgtest-dev librapidcheck-dev python3-pytest vulkan-validationlayers
  libbenchmark-tools patch python3-jsonschema python3-markdown-it python3-scipy
  glslc libdrm-dev python3-numpy python3-pil vpx-tools
)

# Ubuntu has Chromium only as a snap, so there the tests that need a browser are skipped.
grep -qs ubuntu /etc/os-release || test_packages+=(chromium chromium-sandbox)

project_version() { sed -n 's/^project(vkbench VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt"; }

install_missing() {
  local package missing=() sudo=()
  if ! command -v dpkg-query >/dev/null; then
    echo "Not a Debian-like system, so nothing is installed. Needed: $*" >&2
    return
  fi
  for package; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  require_new_enough  # Now, and again once apt's lists are fresh
  echo "Installing: ${missing[*]}" >&2
  ((EUID == 0)) || sudo=(sudo)
  # One unreachable third-party source must not stop the packages that can be had.
  "${sudo[@]}" apt-get update -qq >&2 || true
  require_new_enough
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# Stops if a package that is installed, or else that apt would install, is too old to build with.
require_new_enough() {
  local pair package least version
  command -v apt-cache >/dev/null || return 0
  for pair in g++=4:12 glslang-dev=12 libvulkan-dev=1.3.239; do
    package=${pair%=*} least=${pair#*=}
    version=$(LC_ALL=C apt-cache policy "$package" |
      awk '/^ *(Installed|Candidate): [0-9]/ && !found++ { print $2 }')
    if [[ -n $version ]] && dpkg --compare-versions "$version" lt "$least"; then
      echo "This system is too old for vkbench: it has $package ${version#*:}, and ${least#*:} is" \
        "needed. Use Debian 12, Raspberry Pi OS bookworm, Ubuntu 24.04, or a later release." >&2
      exit 2
    fi
  done
}

# The largest file takes about 0.9 GB to compile.
build_jobs() {
  awk -v cores="$(nproc)" '/^MemAvailable/ {
    jobs = int($2 / 900000); print (jobs < 1 ? 1 : jobs > cores ? cores : jobs) }' /proc/meminfo
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$1 generator=()
  shift
  if [[ ! -f $folder/CMakeCache.txt ]]; then
    require_new_enough
    generator=(-G Ninja)
  fi
  if (($#)) || [[ ! -f $folder/build.ninja && ! -f $folder/Makefile ]]; then
    cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING "$@" >&2
  fi
}

# build FOLDER TARGET [CMAKE_OPTION...]
build() {
  configure "$1" "${@:3}"
  cmake --build "$1" --target "$2" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(build_jobs)}" >&2
}

# from_conda_forge FOLDER PACKAGE...
# Installs them in that folder alone, unless it is there. It fails if there is no tool to do so.
from_conda_forge() {
  local tool
  [[ -f $1/complete ]] && return
  tool=$(type -P micromamba || type -P mamba || type -P conda) || return
  echo "Fetching packages from conda-forge into $1" >&2
  rm -rf "$1"
  "$tool" create -y -q -p "$1" --override-channels -c conda-forge "${@:2}" >&2 && touch "$1/complete"
}

has_current_tools() {
  from_conda_forge "$root/build/tools" glslang=16.6 spirv-tools=2026.4 libvulkan-headers=1.4
}

# build_with_current_tools TARGET [CMAKE_OPTION...]
# Builds in build/. No release of Debian has shader tools that know bfloat16, and Debian 12's lack
# KHR cooperative matrices too, so newer ones go in build/tools.
build_with_current_tools() {
  local folder=$root/build tools=$root/build/tools options=()
  [[ -f $folder/CMakeCache.txt ]] || require_new_enough
  if ! has_current_tools; then
    echo "Building with the system's shader tools, which may be too old for matrices and bfloat16." \
      "For current ones, install micromamba or conda, and run this again while online." >&2
  elif ! grep -qsF "glslang_DIR:PATH=$tools/" "$folder/CMakeCache.txt"; then
    # An earlier build remembers where it found the older ones.
    options=(-DCMAKE_PREFIX_PATH="$tools" -Wno-dev -U GLSLANG -U glslang_DIR -U 'SPIRV*' -U VULKAN_INCLUDE_DIR)
  fi
  rm -f "$tools"/lib/libgomp.so*  # It would take the place of the system's, under the CPU rows
  build "$folder" "$1" "${options[@]}" "${@:2}"
}

# prepare_sanitized_tests FOLDER [CMAKE_OPTION...]
# Builds with the sanitizers, and chooses the tests that are worth running under them.
prepare_sanitized_tests() {
  build "$1" all -DVKBENCH_TESTS=ON -DVKBENCH_SANITIZE=ON -DCMAKE_BUILD_TYPE=None "${@:2}"
  export PYTEST_ADDOPTS=${PYTEST_ADDOPTS-"-m 'not repeat' --one-of-each"}
}
