# shellcheck shell=bash
# Takes packages from Debian's archive into a folder. The system's own apt is left as it is.

# debian_apt FOLDER ARCHITECTURE SUITE...
# Later apt commands in this shell see those suites alone, with nothing installed.
debian_apt() {
  local state=$1 architecture=$2 archive suite
  shift 2
  # shellcheck disable=SC2016
  archive=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  if [[ -z $archive ]]; then
    echo "This needs a Debian system whose package lists are present; run apt-get update." >&2
    return 1
  fi
  mkdir -p "$state"/{lists/partial,archives/partial,empty}
  : >"$state/status"
  for suite; do
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive $suite main"
  done >"$state/sources.list"
  cat >"$state/apt.conf" <<END
Dir::State "$state";
Dir::State::status "$state/status";
Dir::Cache "$state";
Dir::Etc::SourceList "$state/sources.list";
Dir::Etc::SourceParts "$state/empty";
Dir::Etc::Parts "$state/empty";
APT::Architecture "$architecture";
APT::Architectures { "$architecture"; };
APT::Install-Recommends "false";
APT::Sandbox::User "$(id -un)";
Acquire::Languages "none";
END
  export APT_CONFIG=$state/apt.conf
  apt-get -qq update >&2
}

# unpack_package FILE FOLDER
unpack_package() { dpkg-deb --fsys-tarfile "$1" | tar -x --keep-directory-symlink -C "$2"; }

# make_sysroot FOLDER ARCHITECTURE SUITE[,SUITE] PACKAGE...
# Unpacks those packages and all that they need, by preference from the last suite. It does nothing
# if they are there.
make_sysroot() (
  local sysroot=$1 architecture=$2 wanted="${*:2}" sources file
  IFS=, read -ra sources <<<"$3"
  shift 3
  [[ -f $sysroot/packages && $(<"$sysroot/packages") == "$wanted" ]] && return
  echo "Unpacking for $wanted" >&2
  debian_apt "$sysroot/apt" "$architecture" "${sources[@]}"
  apt-get -qq --download-only --target-release "${sources[-1]}" install "$@" >&2

  mkdir -p "$sysroot"/usr/{lib,lib64}
  ln -sfn usr/lib "$sysroot/lib"
  ln -sfn usr/lib64 "$sysroot/lib64"
  for file in "$sysroot"/apt/archives/*.deb; do unpack_package "$file" "$sysroot"; done
  rm -r "$sysroot/apt"
  # An absolute link would lead out of the folder.
  find "$sysroot"/usr/{lib,lib64} -lname '/*' | while read -r file; do
    ln -sfnr "$sysroot$(readlink "$file")" "$file"
  done
  echo "$wanted" >"$sysroot/packages"
)

# Fills build-pi with the aarch64 system on which tests/pi/emulate runs a program.
# shellcheck disable=SC2154  # common.sh sets root and library_packages
prepare_pi_emulator() {
  local suites preload
  install_missing g++-aarch64-linux-gnu qemu-user
  # The libraries must suit the cross compiler, and Mesa must be 25.0 or later, as on a Pi 5.
  suites=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  [[ $suites != bookworm ]] || suites+=,bookworm-backports
  make_sysroot "$root/build-pi/sysroot" arm64 "$suites" "${library_packages[@]}" \
    libgomp1 mesa-drm-shim vulkan-validationlayers
  for preload in fake_kernel spawn_in_emulator; do
    aarch64-linux-gnu-gcc -O2 -Wall -Werror -shared -fPIC "$root/tests/pi/$preload.c" \
      -o "$root/build-pi/$preload.so"
  done
}
