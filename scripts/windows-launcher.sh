#!/bin/sh
# Checks what kiln.cmd gives Java, under Wine's cmd and with a stub for java.exe. No JVM runs.
# It needs Debian's wine, wine64 and gcc-mingw-w64-x86-64-win32, and is not part of ./test.
set -eu

root=$(dirname "$(dirname "$(readlink -f "$0")")")
work=$(mktemp -d)
export WINEPREFIX="$work/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
trap 'wineserver --kill; wineserver --wait; rm -rf "$work"' EXIT
unset JAVA_HOME KILN_JAVA_OPTS
wine wineboot --init >/dev/null 2>&1
wineserver --persistent=60 2>/dev/null || true
cd "$WINEPREFIX/drive_c"

x86_64-w64-mingw32-gcc -municode -o stub.exe "$root/cli/src/test/windows/java.c"
home='my tools (x86) & more!'
mkdir -p "$home/bin"
cp "$root/cli/src/windows/kiln.cmd" "$home/bin"

jdk() {
  mkdir -p "$1/bin"
  cp stub.exe "$1/bin/java.exe"
  printf 'IMPLEMENTOR="A Vendor"\r\nJAVA_VERSION="%s"\r\nJAVA_VERSION_DATE="2026-01-20"\r\n' "$2" >"$1/release"
}

# kiln ARGUMENTS [SETTING...]: types the settings and then the command at cmd.
kiln() {
  arguments=$1
  shift
  {
    printf '@echo off\r\n'
    for setting; do printf 'set %s\r\n' "$setting"; done
    printf '"C:\\%s\\bin\\kiln.cmd" %s\r\n' "$home" "$arguments"
  } >typed.cmd
  status=0
  wine cmd /c typed.cmd >out 2>&1 </dev/null || status=$?
  echo "[status $status]" >>out
}

expect() {
  what=$1
  shift
  for line; do
    grep -qF -e "$line" out || { printf 'FAILED: %s: no %s in:\n' "$what" "$line" && cat out && exit 1; }
  done
  echo "ok: $what"
}

kiln --version
expect 'no Java' 'Java 25 or later was not found' '[status 1]'

jdk 'new (jdk) & co' 25.0.3
jdk old 17.0.15
jdk 'on path' 26-ea
new='"JAVA_HOME=C:\new (jdk) & co"'
kiln 'frames "a b.png" "x&y" "(1)" "A<4" a!b! x=[1,2] "" --json' "$new" 'KILN_JAVA_OPTS=-Xmx1g -Da=b' STUB_STATUS=2
tr -d '\n' <out >joined && mv joined out
expect 'paths, arguments and the exit code' '[C:\new (jdk) & co\bin\java.exe]' '[-Xmx1g][-Da=b]' \
  "[-Dkiln.launcher=C:\\$home\\bin\\kiln.cmd][-cp][C:\\$home\\bin\\..\\lib\\kiln-cli.jar]" \
  '[dev.kiln.cli.Main][frames][a b.png][x&y][(1)][A<4][a!b!][x=[1,2]][][--json][status 2]'
kiln '' 'JAVA_HOME="C:\on path"'
expect 'a quoted JAVA_HOME, and no arguments' '[C:\on path\bin\java.exe]' '[status 0]'
kiln --version 'JAVA_HOME=C:\old' 'PATH=C:\on path\bin;%PATH%'
expect 'the PATH, past an old JAVA_HOME' '[C:\on path\bin\..\bin\java.exe]'
jdk 'Program Files/Eclipse Adoptium/jdk-25' 25
kiln --version
expect "a vendor's folder" 'Eclipse Adoptium\jdk-25\bin\java.exe]'

kiln 'run "a&b.cl" k' "$new" STUB_STATUS=1
expect 'a failed run' '[a&b.cl]' '[status 1]'
! grep -F cli.Crash out || exit 1
kiln '--verbose run a.cl k' "$new" STUB_STATUS=1 STUB_CRASH=1
expect 'a crashed run' '[dev.kiln.cli.Crash]' '[-1]'
[ -z "$(find . -name 'kiln-crash-*')" ]
