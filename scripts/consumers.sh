#!/bin/sh
# Uses Kiln as people outside the checkout do. Each way runs the camera job in an empty folder, with
# an empty cache, and must print the right counts. Arguments are passed on to ./package.
set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=scripts/tools.sh
. "$root/scripts/tools.sh"
require_jdk
run_maven --version >/dev/null && locate_maven
PATH=$JAVA_HOME/bin:${maven%/*}:$PATH # so that the clone installs neither again

work=$(mktemp -d)
trap 'chmod -R u+w "$work" && rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
clone=$work/clone
unset CLASSPATH KILN_DEVICE KILN_JAVA_OPTS KILN_OPENCL
export POCL_CACHE_DIR="$work/pocl"
cp -R "$root/samples" "$work/samples"
printf 'frame %s: %s\n' 0 70 1 183 2 303 3 413 4 466 5 463 >"$work/expected"

fail() {
  say "FAILED: $*"
  exit 1
}

# counts WHAT COMMAND...: runs the command on the sample frames.
counts() {
  what=$1
  shift
  export KILN_CACHE_DIR="$work/caches/$what"
  cd "$(mktemp -d "$work/empty.XXXXXX")"
  "$@" "$work"/samples/*.png >"$work/out" 2>"$work/err" || fail "$what: $(cat "$work/err")"
  grep '^frame ' "$work/out" | diff "$work/expected" - || fail "$what: wrong counts"
  ! grep -i warning "$work/err" || fail "$what: it warned"
  [ -z "$(ls -A)" ] || fail "$what: it left $(ls -A)"
  say "ok: $what"
}

# A Maven repository of links to the user's jars and poms, which Maven reads but never writes.
make_repository() {
  mkdir "$work/repository"
  if [ -d "$HOME/.m2/repository" ]; then
    cp -Rs "$HOME/.m2/repository/." "$work/repository"
    rm -rf "$work/repository/dev/kiln"
    find "$work/repository" -type l \( -path '*-SNAPSHOT/*' -o ! -name '*.jar' ! -name '*.pom' \) -delete
  fi
  # shellcheck disable=SC2031 # run_maven adds to it only for itself
  export MAVEN_OPTS="${MAVEN_OPTS-} -Dmaven.repo.local=$work/repository"
}

# The origin holds the working tree, so that what is not yet committed is tested too.
check_clone() {
  unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
  git init --quiet --bare "$work/origin.git"
  set -- git -C "$root" --git-dir="$work/origin.git" --work-tree="$root" -c core.safecrlf=false
  "$@" add --all
  "$@" -c user.name=Kiln -c user.email=kiln@invalid -c commit.gpgsign=false commit --quiet --no-verify -m Snapshot
  git clone --quiet "file://$work/origin.git" "$clone"
  counts 'a clone' "$clone/kiln" frames
}

check_packages() {
  "$clone/package" "$@" install >/dev/null
  mv "$clone/target/packages" "$work/packages"
  mv "$clone/examples" "$work/examples"
  rm -rf "$clone" # Nothing that follows may lean on it.
  version=$(basename "$work"/packages/kiln-cli-*.zip .zip) && version=${version#kiln-cli-}
  jar=$work/packages/kiln-$version.jar
  for library in "$work"/packages/*-sources.jar; do
    jar --list --file "$library" | grep -q '\.java$' || fail "no sources in $library"
    jar --list --file "${library%sources.jar}javadoc.jar" | grep -q package-summary || fail "no Javadoc for $library"
  done
  say 'ok: sources and Javadoc'
}

check_archives() {
  mkdir "$work/zip" "$work/my programs" "$work/links"
  unzip -q "$work/packages/kiln-cli-$version.zip" -d "$work/zip"
  counts 'the zip archive' "$work/zip/kiln-cli-$version/bin/kiln" frames

  tar -xzf "$work/packages/kiln-cli-$version.tar.gz" -C "$work/my programs"
  dist="$work/my programs/kiln-cli-$version"
  diff -r "$work/zip/kiln-cli-$version" "$dist" || fail 'the archives differ'
  chmod -R a-w "$work/my programs"
  touch "$work/unpacked"
  counts 'the tar archive, read-only in a path with spaces' without_override "$dist/bin/kiln" frames --device cpu
  ln -s "../my programs/kiln-cli-$version/bin/kiln" "$work/links/first"
  ln -s first "$work/links/kiln"
  counts 'links to it on the PATH' without_override env PATH="$work/links:$PATH" kiln frames
  "$dist/bin/kiln" image "$dist/samples/microscope/cells.tif" --gaussian 2 --threshold otsu --label --json |
    grep -q '"labels":21' || fail 'kiln image from the archive'
  [ -z "$(find "$dist" -cnewer "$work/unpacked")" ] || fail 'kiln wrote to its own folder'
}

# Root can write to read-only folders, unless it gives that power up.
without_override() {
  if [ "$(id -u)" = 0 ] && setpriv --bounding-set -dac_override true 2>/dev/null; then
    set -- setpriv --bounding-set -dac_override "$@"
  fi
  "$@"
}

check_manuals() {
  # shellcheck disable=SC2016 # for Bash to expand
  offered=$(bash -c '. "$0"; COMP_LINE="kiln " COMP_WORDS=(kiln "") COMP_CWORD=1; _complete_kiln; echo "${COMPREPLY[*]}"' \
    "$dist/share/bash-completion/completions/kiln")
  commands=$("$dist/bin/kiln" --help | sed -n '/^Commands/,$s/^  \([a-z][a-z]*\) .*/\1/p')
  [ -n "$commands" ] || fail 'the help lists no commands'
  for command in $commands; do
    grep -qx ".SS kiln $command" "$dist/share/man/man1/kiln.1" || fail "the man page lacks $command"
    case " $offered " in *" $command "*) ;; *) fail "completion lacks $command" ;; esac
  done
  say 'ok: the man page and completion'
}

check_maven_project() {
  app=$work/examples/src/it/consumer/target
  MAVEN_OPTS="$MAVEN_OPTS -XX:TieredStopAtLevel=1 --sun-misc-unsafe-memory-access=allow" \
    run_maven --quiet --file "${app%/*}/pom.xml" "-Dkiln.version=$version" package >&2
  javac -d "$work/classes" -p "$jar" --module-source-path "app=${app%/*}/src/main/java" -m app ||
    fail 'a module does not compile with the one jar'
  jars=$app/app.jar:$work/repository/dev/kiln/kiln/$version/kiln-$version.jar
  counts 'the class path' java --enable-native-access=ALL-UNNAMED -cp "$jars" app.Main
  counts 'the module path' java --enable-native-access=dev.kiln -p "$jars" -m app/app.Main
  counts 'a shaded jar' java -jar "$app/shaded.jar"
  counts 'a shaded jar with Kiln relocated' java -jar "$app/relocated.jar"
}

check_single_file() {
  example=$dist/examples/CountRed.java
  counts 'one file and one jar' java --enable-native-access=ALL-UNNAMED -cp "$jar" "$example"
  counts 'one file and one module' java --enable-native-access=dev.kiln -p "$jar" --add-modules dev.kiln "$example"
  counts 'one file and no driver' env KILN_OPENCL=off java -cp "$jar" "$example"
}

# Kiln reads the classes and fields of these kernels, which a named module has to allow.
check_imaging() {
  cat >"$work/Filter.java" <<'JAVA'
import dev.kiln.Devices;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.imaging.Filters;

void main() {
  var picture = NdArray.of(new float[] {1, 9, 2, 3}, 1, 4).on(Devices.preferred().getFirst());
  IO.println(Arrays.toString(Filters.median(picture, 1, 3).toArray(Type.INT)));
}
JAVA
  printed=$(java --enable-native-access=dev.kiln -p "$jar:$work/packages/kiln-imaging-$version.jar" \
    --add-modules dev.kiln.imaging "$work/Filter.java" 2>&1) || fail "imaging as a module: $printed"
  [ "$printed" = '[1, 2, 3, 3]' ] || fail "imaging as a module: $printed"
  say 'ok: imaging as a module'
}

make_repository
check_clone
check_packages "$@"
check_archives
check_manuals
check_maven_project
check_single_file
check_imaging
