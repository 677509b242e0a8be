// What all kernels may use, besides the emitter's operators.cl, which comes before this file.
//
// The generated text that follows this file defines, for one pass:
//   VALUE, SECOND   the types of the formula's results
//   PARAMS, ARGS    the inputs, tables and scalars, as a parameter list and as arguments
//   value_at        the results for one element
//   pack_at         the results for PACK elements, with one wide load for each input
//   fetch_tile      fetch_ahead for a tile of each input
//   combine         the associative operation, whose identity is IDENTITY

#define UNROLL _Pragma("unroll")
#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)
#define AS(type, x) JOIN(as_, type)(x)
#if PTX
#define GROUP_KERNEL kernel void  // A stated size would overrule the limit on registers.
#elif GROUP == 1
// The hint keeps Intel's compiler from vectorising across work-items, in vain, which can crash it.
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(int4))) void
#else
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#endif

// Has a work-group ask for memory that a later one will read. It keeps the memory busy while
// work-groups compute or wait, and the later loads then come from the cache.
INLINE void fetch_ahead(global const void* memory, uint bytes) {
#if PTX && AHEAD
  for (uint at = get_local_id(0) * 128; at < bytes; at += GROUP * 128) {
    __asm__ volatile("prefetch.global.L2 [%0];" : : "l"((global const uchar*)memory + at));
  }
#endif
}

// Ends a wait for another work-group that has gone on too long: a failed launch is better than a hung GPU.
INLINE void give_up_after(uint tries) {
#if PTX
  if (tries == PATIENCE) __asm__ volatile("trap;");
#endif
}

// Adds to a 64-bit total that many work-groups share, with only 32-bit atomics.
INLINE void add_to_total(volatile global uint* totals, uint index, uint count) {
  volatile global uint* halves = totals + 2 * (size_t)index;
#ifdef __ENDIAN_LITTLE__
  const int low = 0;
#else
  const int low = 1;
#endif
  if (count != 0 && atomic_add(halves + low, count) + count < count) atomic_inc(halves + 1 - low);
}
