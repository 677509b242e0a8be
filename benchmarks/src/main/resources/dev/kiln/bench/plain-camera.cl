#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void halve(global const uchar4* in, global uchar4* out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width / 2 || y >= height / 2) return;
  global const uchar4* at = in + 2 * y * width + 2 * x;
  uint4 sum = convert_uint4(at[0]) + convert_uint4(at[1]) + convert_uint4(at[width]) +
              convert_uint4(at[width + 1]);
  out[y * (width / 2) + x] = convert_uchar4(sum / 4);
}

kernel void count(global const uchar4* in, global ulong* total, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height && in[y * width + x].x > 100) atom_add(total, 1UL);
}
