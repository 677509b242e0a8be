#!/bin/sh
# Fuzzes Kiln's parsers and steps with Jazzer: scripts/fuzz.sh [SECONDS] [TARGET...]
# The seconds are shared among the targets, and what they learn is kept in fuzz/target/corpus. With
# none named it takes all, or in a short run as many, at random, as can have four seconds each.
set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
# shellcheck source=scripts/build.sh
. "$root/scripts/build.sh"

seconds=600
case ${1-} in '' | *[!0-9]*) ;; *) seconds=$1 && shift ;; esac

require_jdk
built=$root/fuzz/target
[ ! -e "$built/built" ] ||
  find "$root/cli/pom.xml" "$root/cli/src/main" -newer "$built/built" -exec rm "$built/built" ';' -quit
build_if_changed fuzz "$built/lib" --activate-profiles fuzz

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
export KILN_CACHE_DIR="$scratch/cache" POCL_CACHE_DIR="$scratch/pocl"
use_utf8_names

run_java() {
  "$JAVA_HOME/bin/java" -Xmx512m -XX:+UseSerialGC -XX:-OmitStackTraceInFastThrow -XX:+EnableDynamicAgentLoading \
    --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Djava.awt.headless=true \
    "-Djava.io.tmpdir=$scratch" -cp "$built/classes:$built/lib/*" "$@"
}

targets=$(run_java dev.kiln.fuzz.Fuzzer "$built/corpus" "$((seconds < 4 ? 1 : seconds / 4))" "$@")
# shellcheck disable=SC2086 # the names have no spaces
set -- $targets
each=$((seconds > $# ? seconds / $# : 1))
mkdir -p "$built/findings"
status=0
for target; do
  log=$built/findings/$target.log
  # A device rule is a regular expression on purpose. Instrumented code needs many seconds to reach
  # the limits of a source.
  if run_java com.code_intelligence.jazzer.Jazzer --target_class=dev.kiln.fuzz.Fuzzer "--target_args=$target" \
    '--instrumentation_includes=dev.kiln.**:com.twelvemonkeys.**' "--reproducer_path=$scratch" \
    --disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexInjection \
    "-max_total_time=$each" -timeout=60 -max_len=8192 -rss_limit_mb=4096 -print_final_stats=1 \
    "-artifact_prefix=$built/findings/$target-" "$built/corpus/$target" >"$log" 2>&1; then
    echo "$target: $(LC_ALL=C sed -n 's/^stat::number_of_executed_units: *//p' "$log") inputs, no finding"
  else
    status=1
    echo "$target: FAILED; see $log"
    grep -a -E -m 4 '^(== Java Exception|Caused by|SUMMARY)|Test unit written' "$log" | cut -c 1-300
  fi
done
exit "$status"
