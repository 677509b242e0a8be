# shellcheck shell=sh disable=SC2154 # root is the caller's; jdk.sh sets jdk_home
# The JDK and Maven of a checkout. Set root to the checkout's absolute path, then source this file.

# shellcheck source=scripts/jdk.sh
. "$root/scripts/jdk.sh"

tools=$root/.tools

say() { printf 'kiln: %s\n' "$*" >&2; }

# with_lock NAME COMMAND...: runs the command in a subshell, one at a time for each name. The lock
# belongs to an open file, so a killed holder leaves nothing to clean up.
with_lock() (
  mkdir -p "$tools" || exit
  exec 9>"$tools/$1.lock"
  shift
  if command -v flock >/dev/null; then
    flock 9
  else
    perl -e 'open(my $lock, ">&=", 9) or die $!; flock($lock, 2) or die $!'
  fi || exit
  "$@"
)

locate_jdk() {
  find_jdk javac "$tools/jdk/lib/jvm" "$tools"/jdk/usr/lib/jvm/*
}

locate_maven() {
  for maven in "${MAVEN_HOME:-$tools/maven}/bin/mvn" "$tools/maven/bin/mvn" \
    "$tools/maven/usr/share/maven/bin/mvn"; do
    [ -x "$maven" ] && return 0
  done
  maven=$(command -v mvn)
}

# Exports JAVA_HOME as a JDK 25, installing one if need be, or ends the script.
require_jdk() {
  locate_jdk || provide jdk 'JDK 25' openjdk=25 openjdk-25-jdk-headless
  export JAVA_HOME="$jdk_home"
}

# Runs Maven on the checkout with JDK 25, installing either if need be.
run_maven() {
  require_jdk
  locate_maven || provide maven Maven maven maven
  (
    use_utf8_names
    export MAVEN_OPTS="-Djansi.noreset=true ${MAVEN_OPTS-}" # or it prints escape codes even into a log
    cd "$root" && exec "$maven" --batch-mode -Dstyle.color=never "$@" 9>&-
  )
}

# provide jdk|maven TITLE CONDA_PACKAGE DEBIAN_PACKAGE
provide() {
  # shellcheck source=scripts/install.sh
  . "$root/scripts/install.sh"
  with_lock install install_tool "$@" </dev/null >&2 || true
  "locate_$1" && return 0
  say "$2 is missing, and no package manager here could put it in $tools. Install it with:"
  printf '  %s\n' "$(install_command "$1")" >&2
  exit 1
}
