// A driver whose devices can only store a buffer, with faults and oddities chosen by defines.
//
//   NAME="..."      the platform's and the devices' name     DEVICES=N  how many; 1 by default
//   VERSION="..."   the version string                       TYPE=N     the device type's bits
//   EXTENSIONS=".." with UUID=N or BUS=N, their identities; TWIN_UUID makes the UUIDs equal
//   GARBAGE         answers unknown queries with noise       COMPILER   claims one, and runs nothing
//   ON_LOAD=..., ON_LIST=..., ON_CONTEXT=...                 statements such as CRASH or HANG
//   LOG="file"      appends "load PID" and "context PID"     GATE="file" no device until it exists

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef NAME
#define NAME "Stub"
#endif
#ifndef VERSION
#define VERSION "OpenCL 1.2 stub"
#endif
#ifndef DEVICES
#define DEVICES 1
#endif
#ifndef TYPE
#define TYPE CL_DEVICE_TYPE_ACCELERATOR
#endif
#ifndef EXTENSIONS
#define EXTENSIONS ""
#endif

#define CRASH *(volatile int*)8 = 0
#define HANG for (;;) pause()
#define CHATTER for (int i = 0; i < 100000; i++) printf("chatter "), fflush(stdout)
// Crashes only in a process that has loaded another driver built with it.
#define CLASH if (getenv("STUB_RIVAL") && strcmp(getenv("STUB_RIVAL"), NAME)) CRASH; setenv("STUB_RIVAL", NAME, 1)

static cl_icd_dispatch table;
static struct handle { cl_icd_dispatch* dispatch; } handles[1 + 4];
static char memory[1 << 16];

static void record(const char* event) {
#ifdef LOG
  FILE* log = fopen(LOG, "a");
  fprintf(log, "%s %d\n", event, getpid());
  fclose(log);
#endif
}

static cl_int give(const void* value, size_t size, size_t room, void* out, size_t* size_out) {
  if (size_out) *size_out = size;
  if (out) memcpy(out, value, size < room ? size : room);
  return out && room < size ? CL_INVALID_VALUE : CL_SUCCESS;
}

#define GIVE(type, ...) { type v[] = {__VA_ARGS__}; return give(v, sizeof v, room, out, size_out); }

static cl_int info(struct handle* subject, cl_uint name, size_t room, void* out, size_t* size_out) {
  int index = subject - handles - 1;
  switch (name) {
    case CL_PLATFORM_NAME: case CL_DEVICE_NAME: GIVE(char, NAME)
    case CL_PLATFORM_VENDOR: case CL_DEVICE_VENDOR: GIVE(char, "Stub Works")
    case CL_PLATFORM_VERSION: case CL_DEVICE_VERSION: GIVE(char, VERSION)
    case CL_PLATFORM_EXTENSIONS: GIVE(char, "cl_khr_icd")
    case CL_PLATFORM_ICD_SUFFIX_KHR: case CL_DRIVER_VERSION: GIVE(char, "7")
    case CL_DEVICE_EXTENSIONS: GIVE(char, EXTENSIONS)
    case CL_DEVICE_TYPE: GIVE(cl_ulong, TYPE)
    case CL_DEVICE_AVAILABLE: case CL_DEVICE_ENDIAN_LITTLE: GIVE(cl_uint, 1)
    case CL_DEVICE_IMAGE_SUPPORT: GIVE(cl_uint, 0)
#ifdef COMPILER
    case CL_DEVICE_COMPILER_AVAILABLE: GIVE(cl_uint, 1)
#else
    case CL_DEVICE_COMPILER_AVAILABLE: GIVE(cl_uint, 0)
#endif
#if defined TWIN_UUID
    case CL_DEVICE_UUID_KHR: GIVE(char, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#elif defined UUID
    case CL_DEVICE_UUID_KHR: GIVE(char, UUID, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, index)
#endif
#ifdef BUS
    case CL_DEVICE_PCI_BUS_INFO_KHR: GIVE(cl_uint, 0, BUS + index, 0, 1)
#endif
  }
#ifdef GARBAGE
  GIVE(char, 'g', 'a', 'r', 'b')
#endif
  return CL_INVALID_VALUE;
}

static cl_int list(struct handle* first, cl_uint length, cl_uint room, void** out, cl_uint* count) {
  for (cl_uint i = 0; out && i < room && i < length; i++) out[i] = first + i;
  if (count) *count = length;
  return length ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int devices(void* platform, cl_ulong type, cl_uint room, void** out, cl_uint* count) {
#ifdef ON_LIST
  ON_LIST;
#endif
#ifdef GATE
  if (access(GATE, F_OK)) type = 0;
#endif
  return list(handles + 1, type & TYPE ? DEVICES : 0, room, out, count);
}

// The status of each is already 0, which is success.
static void* create(void) { return handles; }
static cl_int succeed(void) { return CL_SUCCESS; }

static void* context(void* a, cl_uint b, void* c, void* d, void* e, cl_int* status) {
  record("context");
#ifdef ON_CONTEXT
  ON_CONTEXT;
#endif
  return handles;
}

static cl_int store(void* q, void* m, cl_bool b, size_t at, size_t size, void* from) {
  return give(from, size, sizeof memory, memory, NULL);
}

static cl_int fetch(void* q, void* m, cl_bool b, size_t at, size_t size, void* to) {
  return give(memory, size, size, to, NULL);
}

static cl_int platforms(cl_uint room, void** out, cl_uint* count) {
  return list(handles, 1, room, out, count);
}

void* clGetExtensionFunctionAddress(const char* name) {
  if (!strcmp(name, "clGetPlatformInfo")) return info;
  return strcmp(name, "clIcdGetPlatformIDsKHR") ? NULL : platforms;
}

__attribute__((constructor)) static void load(void) {
  record("load");
  for (int i = 0; i < 5; i++) handles[i].dispatch = &table;
  table = (cl_icd_dispatch){
      .clGetPlatformInfo = (void*)info, .clGetDeviceInfo = (void*)info, .clGetDeviceIDs = (void*)devices,
      .clCreateContext = (void*)context, .clCreateCommandQueue = (void*)create,
      .clCreateBuffer = (void*)create, .clCreateProgramWithSource = (void*)create,
      .clCreateKernel = (void*)create, .clBuildProgram = (void*)succeed,
      .clSetKernelArg = (void*)succeed, .clEnqueueNDRangeKernel = (void*)succeed,
      .clEnqueueWriteBuffer = (void*)store, .clEnqueueReadBuffer = (void*)fetch};
#ifdef ON_LOAD
  ON_LOAD;
#endif
}
