// The shared header of a generated tree of image filters.

static float4 curve(float4 pixel, float gamma) {
  return pixel / (pixel + 1.0f) + pow(fabs(pixel), (float4)gamma);
}

static float weight(float4 a, float4 b, float sigma) {
  return exp(-dot(a - b, a - b) / (2.0f * sigma * sigma));
}

#define FILTER(name, seed)                                                          \
  kernel void name(global const float4* in, global float4* out, int width,          \
                   int height, float sigma) {                                       \
    int x = get_global_id(0), y = get_global_id(1), radius = 1 + (seed) % 3;        \
    if (x >= width || y >= height) return;                                          \
    float4 centre = in[y * width + x], sum = 0.0f;                                  \
    float total = 0.0f;                                                             \
    for (int dy = -radius; dy <= radius; dy++) {                                    \
      for (int dx = -radius; dx <= radius; dx++) {                                  \
        int at = clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1); \
        float w = weight(centre, in[at], sigma);                                    \
        sum += w * in[at];                                                          \
        total += w;                                                                 \
      }                                                                             \
    }                                                                               \
    out[y * width + x] = curve(sum / total, 1.0f + (seed) / 512.0f);                \
  }
