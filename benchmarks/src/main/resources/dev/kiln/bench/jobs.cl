// Jobs that the selector's own workloads know nothing of. Each fills out[0..n) from in.
#define JOB(name) kernel void name(global const float* in, global float* out, int n)
#define EACH(i) int i = (int)get_global_id(0); if (i < n)

JOB(gain) { EACH(i) out[i] = 1.5f * in[i] + 2; }

JOB(smooth) { EACH(i) out[i] = 0.25f * in[max(i - 1, 0)] + 0.5f * in[i] + 0.25f * in[min(i + 1, n - 1)]; }

JOB(polynomial) {
  EACH(i) {
    float sum = 0;
    for (int k = 1; k <= 16; k++) sum = sum * in[i] + k;
    out[i] = sum;
  }
}

JOB(softplus) { EACH(i) out[i] = log(1 + exp(in[i])) * sqrt(1 + in[i]); }

JOB(mandelbrot) {
  EACH(i) {
    float cx = (i % 512) / 256.0f - 1.5f, cy = (i / 512) / 256.0f - 1, x = 0, y = 0;
    int turns = 0;
    for (; turns < 100 && x * x + y * y < 4; turns++) {
      float next = x * x - y * y + cx;
      y = 2 * x * y + cy;
      x = next;
    }
    out[i] = turns;
  }
}

JOB(potential) {
  EACH(i) {
    float sum = 0;
    for (int j = 0; j < n; j++) sum += 1 / sqrt((in[i] - in[j]) * (in[i] - in[j]) + 0.01f);
    out[i] = sum;
  }
}

JOB(square_matrix) {
  EACH(i) {
    float sum = 0;
    for (int k = 0; k < 384; k++) sum += in[i / 384 * 384 + k] * in[k * 384 + i % 384];
    out[i] = sum;
  }
}
