@echo off
rem Runs Kiln. It needs Java 25 or later, and writes nothing to the folder that it is installed in.
rem Paths and arguments stay in quotes, and out of brackets and CALL, where cmd would parse them again.
setlocal EnableExtensions DisableDelayedExpansion
set "ERRORLEVEL="
set "_KILN_BIN=%~dp0"
set "_KILN_COMMAND=%~1"
if "%_KILN_COMMAND%" == "--verbose" set "_KILN_COMMAND=%~2"

set "_KILN_JAVA="
set "_KILN_TRY="
if defined JAVA_HOME set "_KILN_TRY=%JAVA_HOME:"=%"
call :try_java
for %%J in (java.exe) do set "_KILN_TRY=%%~dp$PATH:J.."
call :try_java
for %%V in ("Eclipse Adoptium" Java Microsoft Zulu "Amazon Corretto") do call :try_vendor %%V
if defined _KILN_JAVA goto found
echo kiln: Java 25 or later was not found. Install it, or set JAVA_HOME. 1>&2
exit /b 1

:found
rem Without allowAmbiguousCommands=false, Java would leave an ampersand unquoted when it starts this file.
set _KILN_OPTIONS=-Xlog:disable -XX:+DisplayVMOutputToStderr -XX:-UsePerfData -XX:+UseSerialGC -Xmn32m
set _KILN_OPTIONS=%_KILN_OPTIONS% -XX:MaxRAMPercentage=60 -Djava.awt.headless=true --enable-native-access=ALL-UNNAMED
set _KILN_OPTIONS=%_KILN_OPTIONS% -Djdk.lang.Process.allowAmbiguousCommands=false
for %%C in (build run tune) do if "%_KILN_COMMAND%" == "%%C" goto supervise
"%_KILN_JAVA%" %_KILN_OPTIONS% %KILN_JAVA_OPTS% "-Dkiln.launcher=%_KILN_BIN%kiln.cmd" -cp "%_KILN_BIN%..\lib\kiln-cli.jar" dev.kiln.cli.Main %*
exit /b %ERRORLEVEL%

:supervise
rem On Windows a crashed JVM exits with 1, as a failed job does. Only its report tells the two apart.
set "_KILN_REPORT=%TEMP%\kiln-crash-%RANDOM%-%TIME:~-2%-%RANDOM%.log"
"%_KILN_JAVA%" %_KILN_OPTIONS% %KILN_JAVA_OPTS% -XX:-CreateCoredumpOnCrash "-XX:ErrorFile=%_KILN_REPORT%" "-Dkiln.launcher=%_KILN_BIN%kiln.cmd" -cp "%_KILN_BIN%..\lib\kiln-cli.jar" dev.kiln.cli.Main %*
set "_KILN_STATUS=%ERRORLEVEL%"
if exist "%_KILN_REPORT%" set "_KILN_STATUS=-1"
if exist "%_KILN_REPORT%" del "%_KILN_REPORT%"
if %_KILN_STATUS% GEQ 0 exit /b %_KILN_STATUS%
rem Where kiln itself is the supervisor, it does the explaining.
if defined KILN_PARENT exit /b %_KILN_STATUS%
"%_KILN_JAVA%" %_KILN_OPTIONS% -cp "%_KILN_BIN%..\lib\kiln-cli.jar" dev.kiln.cli.Crash %_KILN_STATUS%
exit /b %ERRORLEVEL%

:try_vendor
if defined _KILN_JAVA exit /b 0
if not exist "%ProgramFiles%\%~1" exit /b 0
pushd "%ProgramFiles%\%~1"
for /d %%D in (*) do (
  set "_KILN_TRY=%%~fD"
  call :try_java
)
popd
exit /b 0

:try_java
if defined _KILN_JAVA exit /b 0
if not defined _KILN_TRY exit /b 0
if not exist "%_KILN_TRY%\bin\java.exe" exit /b 0
if not exist "%_KILN_TRY%\release" exit /b 0
set "_KILN_VERSION=0"
for /f "usebackq tokens=1,2 delims==.-+" %%A in ("%_KILN_TRY%\release") do if "%%A" == "JAVA_VERSION" set "_KILN_VERSION=%%B"
set "_KILN_VERSION=%_KILN_VERSION:"=%"
if %_KILN_VERSION% GEQ 25 set "_KILN_JAVA=%_KILN_TRY%\bin\java.exe"
exit /b 0
