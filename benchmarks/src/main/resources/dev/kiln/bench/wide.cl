// The kernels of the groups that time whole jobs. The peers round their ranges up, hence the guards.

#define STEP(name, T)                                               \
  kernel void name(global const T* in, global T* out, int length) { \
    int i = get_global_id(0);                                       \
    if (i < length) out[i] = in[i] * (T)3 + (T)1;                   \
  }
STEP(step_char, char)
STEP(step_short, short)
STEP(step_int, int)
STEP(step_long, long)
STEP(step_float, float)
STEP(step_float4, float4)
#ifdef cl_khr_fp64
STEP(step_double, double)
#endif

kernel void step_half(global const half* in, global half* out, int length) {
  int i = get_global_id(0);
  if (i < length) vstore_half(vload_half(i, in) * 3 + 1, i, out);
}

typedef struct {
  float x, y, dx, dy;
  int age;
} Particle;

kernel void advance(global const Particle* in, global Particle* out, int length) {
  int i = get_global_id(0);
  if (i >= length) return;
  Particle p = in[i];
  p.x += p.dx;
  p.y += p.dy;
  p.age++;
  out[i] = p;
}
