// Stands in for java.exe: prints its path and its arguments, one a line, as Windows splits them.
// STUB_STATUS is its exit code. With STUB_CRASH, it leaves a report as a crashed JVM does.
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

int wmain(int count, wchar_t **arguments) {
  static char text[32768];
  const wchar_t *flag = L"-XX:ErrorFile=";
  _setmode(1, _O_BINARY);
  for (int i = 0; i < count; i++) {
    WideCharToMultiByte(CP_UTF8, 0, arguments[i], -1, text, sizeof text, NULL, NULL);
    printf("[%s]\n", text);
    if (getenv("STUB_CRASH") && wcsncmp(arguments[i], flag, wcslen(flag)) == 0) {
      fclose(_wfopen(arguments[i] + wcslen(flag), L"w"));
    }
  }
  return getenv("STUB_STATUS") ? atoi(getenv("STUB_STATUS")) : 0;
}
