# shellcheck shell=sh disable=SC2154 # tools.sh sets tools
# Installs the JDK or Maven under .tools/, without root. Sourced by tools.sh when one is missing.

# install_tool jdk|maven TITLE CONDA_PACKAGE DEBIAN_PACKAGE
install_tool() {
  "locate_$1" && return 0 # another process installed it while this one waited for the lock
  say "$2 was not found; installing it in $tools/$1"
  # The final name is a link made last, so an interrupted installation is never taken for a whole one.
  prefix=$tools/$1.files
  rm -rf "$prefix" "${tools:?}/$1"
  if install_from_conda "$3" || unpack_from_debian "$4"; then
    trust_system_certificates
    ln -s "$1.files" "$tools/$1"
  else
    rm -rf "$prefix"
    return 1
  fi
}

# Like the system's own JDKs, so that Maven works wherever they do, such as behind a company's proxy.
trust_system_certificates() {
  [ -d "$prefix/lib/jvm/lib/security" ] || return 0
  for store in /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts; do
    [ ! -r "$store" ] || ln -sf "$store" "$prefix/lib/jvm/lib/security/cacerts"
  done
}

install_from_conda() {
  # Maven's only dependency is a JDK, and there is one by now.
  if [ "$1" = maven ]; then set -- --no-deps maven; fi
  for conda in micromamba mamba conda; do
    command -v "$conda" >/dev/null || continue
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" &&
      return 0
    rm -rf "$prefix"
  done
  return 1
}

unpack_from_debian() {
  command -v apt-get >/dev/null && plan=$(apt-get --simulate --no-install-recommends install "$1" 2>/dev/null) ||
    return 1
  # Debian's Java trusts the certificates that an installation script gathers, and unpacking runs none.
  [ "$1" = maven ] || [ -r /etc/ssl/certs/java/cacerts ] || return 1
  mkdir -p "$prefix/debs" || return
  # shellcheck disable=SC2046 # package names are single words
  (cd "$prefix/debs" && apt-get --quiet download "$1" $(echo "$plan" | awk '$1 == "Inst" { print $2 }')) || return
  for deb in "$prefix"/debs/*.deb; do
    dpkg-deb --extract "$deb" "$prefix" || return
  done
  rm -r "$prefix/debs"
  # Links expect to be installed at /. Point each at the unpacked file, or else at the system's.
  find "$prefix" -type l | while IFS= read -r link; do
    target=$(readlink "$link")
    case $target in
      /*) ;;
      *) inside=${link#"$prefix"} && target=$(realpath -ms "${inside%/*}/$target") ;;
    esac
    if [ -e "$prefix$target" ] || [ -L "$prefix$target" ]; then target=$prefix$target; fi
    ln -sfn "$target" "$link"
  done
}
