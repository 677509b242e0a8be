// Edge detection on a float image, in three kernels.

#define AT(dx, dy) in[clamp(y + (dy), 0, height - 1) * width + clamp(x + (dx), 0, width - 1)]

kernel void blur(global const float* in, global float* out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  out[y * width + x] = (AT(-1, -1) + AT(1, -1) + AT(-1, 1) + AT(1, 1) +
                        2 * (AT(0, -1) + AT(-1, 0) + AT(1, 0) + AT(0, 1)) + 4 * AT(0, 0)) / 16;
}

kernel void gradient(global const float* in, global float* out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  out[y * width + x] = fabs(AT(1, 0) - AT(-1, 0)) + fabs(AT(0, 1) - AT(0, -1));
}

kernel void threshold(global const float* in, global float* out, int width, int height) {
  int at = get_global_id(1) * width + get_global_id(0);
  out[at] = in[at] > 0.2f ? in[at] : 0;
}
