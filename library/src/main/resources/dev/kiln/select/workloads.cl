// One program for all of the array workloads, so that a device builds it once.

// Turns the point (start, 0) by a small angle, again and again.
kernel void rotate_points(global const float* starts, global float* ends, int n, float c, float s) {
  int i = (int)get_global_id(0);
  if (i >= n) return;
  float x = starts[i], y = 0;
  for (int turn = 0; turn < TURNS; turn++) {
    float next = c * x - s * y;
    y = s * x + c * y;
    x = next;
  }
  ends[i] = x;
}

kernel void combine(global const int* a, global const int* b, global int* out, int n) {
  int i = (int)get_global_id(0);
  if (i < n) out[i] = 3 * a[i] + b[i];
}
