#define ROW get_global_id(0)

kernel void square(global const long* x, global long* y) { y[ROW] = x[ROW] * x[ROW]; }

kernel void every_type(global const char* b, global const short* s, global const int* i,
                       global const long* l, global const float* f, global const double* d, int add,
                       global char* bo, global short* so, global int* io, global long* lo,
                       global float* fo, global double* dout) {
  bo[ROW] = b[ROW] + add;
  so[ROW] = s[ROW] + add;
  io[ROW] = i[ROW] + add;
  lo[ROW] = l[ROW] + add;
  fo[ROW] = f[ROW] + add;
  dout[ROW] = d[ROW] + add;
}

// Adds into its outputs, which must therefore start as zeros in every batch.
kernel void arrays(global const int* x, global const int* starts, global const long* factor,
                   global long* scaled, global int* sumAndLength) {
  for (int i = starts[ROW]; i < starts[ROW + 1]; i++) {
    scaled[i] += x[i] * factor[ROW];
    sumAndLength[2 * ROW] += x[i];
    sumAndLength[2 * ROW + 1]++;
  }
}

kernel void translate(global const uchar* text, global const int* starts, constant uchar* table,
                      global uchar* out) {
  size_t row = get_global_id(1);
  for (int i = starts[row] + get_global_id(0); i < starts[row + 1]; i += 4) out[i] = table[text[i]];
}

// A zero in a spare lane would end the process on PoCL 3.
kernel void divide8(global const long8* x, long2 terms, global long8* y) {
  y[ROW] = terms.x / x[ROW] + terms.y;
}

kernel void uneven(global const long8* x, global long* y) { y[ROW] = x[ROW].s0; }

kernel void scribble(global const long* x, global long* table, global long* y) { table[0] = 1; }
