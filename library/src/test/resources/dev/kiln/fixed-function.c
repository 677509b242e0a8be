// A driver for a custom device with no compiler and one built-in kernel, as an FPGA would have.
// Commands run as they are enqueued. MISCOUNT makes the kernel wrong, and LOST_AFTER=N loses the
// device at its Nth launch.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch table;

struct object {
  cl_icd_dispatch* dispatch;
  char* bytes;
  struct object* arguments[2];
};

// Only memory and kernels have state; one object stands for every other handle.
static struct object any = {&table};
static int launches, lost;

static cl_int answer(const void* value, size_t size, size_t room, void* out, size_t* size_out) {
  if (out && room < size) return CL_INVALID_VALUE;
  if (out) memcpy(out, value, size);
  if (size_out) *size_out = size;
  return CL_SUCCESS;
}

#define QUERY cl_uint name, size_t room, void *out, size_t *size_out
#define TEXT(text) return answer(text, sizeof text, room, out, size_out)
#define VALUES(type, ...) \
  return answer((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), room, out, size_out)
#define WAITS cl_uint waits, const void *wait_list, void **event

static cl_int platform_info(void* platform, QUERY) {
  switch (name) {
    case CL_PLATFORM_NAME: TEXT("Fixed Function");
    case CL_PLATFORM_VENDOR: TEXT("Kiln tests");
    case CL_PLATFORM_VERSION: TEXT("OpenCL 1.2 test");
    case CL_PLATFORM_PROFILE: TEXT("EMBEDDED_PROFILE");
    case CL_PLATFORM_EXTENSIONS: TEXT("cl_khr_icd");
    case CL_PLATFORM_ICD_SUFFIX_KHR: TEXT("FIXED");
  }
  return CL_INVALID_VALUE;
}

static cl_int device_info(void* device, QUERY) {
  switch (name) {
    case CL_DEVICE_NAME: TEXT("Red Counter");
    case CL_DEVICE_VENDOR: TEXT("Kiln tests");
    case CL_DEVICE_VERSION: TEXT("OpenCL 1.2 test");
    case CL_DRIVER_VERSION: TEXT("1");
    case CL_DEVICE_PROFILE: TEXT("EMBEDDED_PROFILE");
    case CL_DEVICE_EXTENSIONS: TEXT("");
    case CL_DEVICE_BUILT_IN_KERNELS: TEXT("pocl.countred.v2;pocl.countred;");
    case CL_DEVICE_TYPE: VALUES(cl_ulong, CL_DEVICE_TYPE_CUSTOM);
    case CL_DEVICE_AVAILABLE: case CL_DEVICE_ENDIAN_LITTLE: case CL_DEVICE_MAX_COMPUTE_UNITS:
      VALUES(cl_uint, 1);
    case CL_DEVICE_COMPILER_AVAILABLE: case CL_DEVICE_HOST_UNIFIED_MEMORY: VALUES(cl_uint, 0);
    case CL_DEVICE_ADDRESS_BITS: VALUES(cl_uint, 32);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: VALUES(size_t, 1);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: VALUES(size_t, 1, 1, 1);
    case CL_DEVICE_GLOBAL_MEM_SIZE: case CL_DEVICE_MAX_MEM_ALLOC_SIZE: VALUES(cl_ulong, 1 << 28);
  }
  return CL_INVALID_VALUE;
}

static cl_int kernel_info(void* kernel, QUERY) { VALUES(cl_uint, 2); }
static cl_int argument_info(void) { return CL_KERNEL_ARG_INFO_NOT_AVAILABLE; }

static cl_int group_info(void* kernel, void* device, QUERY) {
  if (name == CL_KERNEL_COMPILE_WORK_GROUP_SIZE) VALUES(size_t, 0, 0, 0);
  VALUES(size_t, name == CL_KERNEL_LOCAL_MEM_SIZE ? 0 : 1);
}

static cl_int event_info(void* event, QUERY) { VALUES(cl_int, lost ? -5 : CL_COMPLETE); }
static cl_int profiling_info(void) { return CL_PROFILING_INFO_NOT_AVAILABLE; }

static cl_int list_one(cl_uint room, void** out, cl_uint* count) {
  if (out && room) *out = &any;
  if (count) *count = 1;
  return CL_SUCCESS;
}

static cl_int devices(void* platform, cl_ulong type, cl_uint room, void** out, cl_uint* count) {
  if (type & CL_DEVICE_TYPE_CUSTOM) return list_one(room, out, count);
  if (count) *count = 0;
  return CL_DEVICE_NOT_FOUND;
}

static void* made(void* object, cl_int* status) {
  if (status) *status = CL_SUCCESS;
  return object;
}

static void* fresh(size_t bytes, cl_int* status) {
  struct object* object = calloc(1, sizeof *object + bytes);
  *object = (struct object){&table, (char*)(object + 1)};
  return made(object, status);
}

static void* context(void* a, cl_uint b, void* c, void* d, void* e, cl_int* s) { return made(&any, s); }
static void* queue(void* a, void* b, cl_ulong c, cl_int* s) { return made(&any, s); }
static void* program(void* a, cl_uint b, void* c, void* d, cl_int* s) { return made(&any, s); }
static void* kernel(void* program, const char* name, cl_int* s) { return fresh(0, s); }
static void* buffer(void* a, cl_ulong b, size_t size, void* c, cl_int* s) { return fresh(size, s); }
static cl_int release(void* object) { free(object); return CL_SUCCESS; }
static cl_int nothing(void) { return CL_SUCCESS; }
static cl_int refuse(void) { return CL_INVALID_OPERATION; }
static cl_int wait(void) { return lost ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS; }

static cl_int done(void** event) {
  if (event) *event = &any;
  return CL_SUCCESS;
}

static cl_int set_argument(struct object* kernel, cl_uint index, size_t size, struct object** value) {
  if (index > 1) return CL_INVALID_ARG_INDEX;
  if (size != sizeof *value) return CL_INVALID_ARG_SIZE;
  kernel->arguments[index] = *value;
  return CL_SUCCESS;
}

static cl_int read_buffer(void* q, struct object* m, cl_bool b, size_t at, size_t n, void* to, WAITS) {
  memcpy(to, m->bytes + at, n);
  return done(event);
}

static cl_int write_buffer(void* q, struct object* m, cl_bool b, size_t at, size_t n, void* from, WAITS) {
  memcpy(m->bytes + at, from, n);
  return done(event);
}

static cl_int fill(void* q, struct object* m, void* pattern, size_t width, size_t at, size_t n, WAITS) {
  for (size_t i = 0; i < n; i += width) memcpy(m->bytes + at + i, pattern, width);
  return done(event);
}

static void* map(void* q, struct object* m, cl_bool b, cl_ulong f, size_t at, size_t n, WAITS, cl_int* s) {
  done(event);
  return made(m->bytes + at, s);
}

static cl_int unmap(void* q, void* m, void* address, WAITS) { return done(event); }
static cl_int marker(void* q, WAITS) { return done(event); }

static cl_int launch(void* q, struct object* k, cl_uint dimensions, void* offset, const size_t* global,
                     void* local, WAITS) {
  if (dimensions != 2) return CL_INVALID_WORK_DIMENSION;
  cl_uint count = 0;
  for (size_t i = 0; i < global[0] * global[1]; i++) {
    count += (unsigned char)k->arguments[0]->bytes[4 * i] > 100;
  }
#ifdef MISCOUNT
  count++;
#endif
#ifdef LOST_AFTER
  if (++launches >= LOST_AFTER) lost = 1, count = 0xdead;
#endif
  memcpy(k->arguments[1]->bytes, &count, sizeof count);
  return done(event);
}

#define SET(function, to) table.function = (void*)to

cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id* out, cl_uint* count) {
  SET(clGetPlatformInfo, platform_info); SET(clGetDeviceIDs, devices); SET(clGetDeviceInfo, device_info);
  SET(clCreateContext, context); SET(clReleaseContext, nothing);
  SET(clCreateCommandQueue, queue); SET(clReleaseCommandQueue, nothing);
  SET(clCreateBuffer, buffer); SET(clReleaseMemObject, release);
  SET(clCreateProgramWithBuiltInKernels, program); SET(clBuildProgram, refuse); SET(clReleaseProgram, nothing);
  SET(clCreateKernel, kernel); SET(clReleaseKernel, release); SET(clSetKernelArg, set_argument);
  SET(clGetKernelInfo, kernel_info); SET(clGetKernelArgInfo, argument_info);
  SET(clGetKernelWorkGroupInfo, group_info);
  SET(clEnqueueReadBuffer, read_buffer); SET(clEnqueueWriteBuffer, write_buffer);
  SET(clEnqueueFillBuffer, fill); SET(clEnqueueMapBuffer, map); SET(clEnqueueUnmapMemObject, unmap);
  SET(clEnqueueNDRangeKernel, launch); SET(clEnqueueMarkerWithWaitList, marker);
  SET(clFlush, nothing); SET(clFinish, wait); SET(clWaitForEvents, wait);
  SET(clRetainEvent, nothing); SET(clReleaseEvent, nothing); SET(clGetEventInfo, event_info);
  SET(clGetEventProfilingInfo, profiling_info);
  return list_one(room, (void**)out, count);
}

void* clGetExtensionFunctionAddress(const char* name) {
  if (!strcmp(name, "clIcdGetPlatformIDsKHR")) return clIcdGetPlatformIDsKHR;
  return strcmp(name, "clGetPlatformInfo") ? NULL : platform_info;
}
