// Counters in local memory, each in COPIES neighbouring words. A work-item uses the copy for its
// lane; with one for each bank, no pattern in the data can make lanes collide.

INLINE void clear_counters(local uint* counters, uint count) {
  for (uint i = ME; i < count * COPIES; i += GROUP) counters[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void count_one(local uint* counters, uint index) {
  atomic_inc(counters + index * COPIES + ME % COPIES);
}

INLINE uint sum_copies(local const uint* counters, uint index) {
  uint sum = 0;
  for (uint copy = 0; copy < COPIES; copy++) sum += counters[index * COPIES + (copy + ME) % COPIES];
  return sum;
}
