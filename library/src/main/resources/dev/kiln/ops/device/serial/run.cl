// On a CPU a work-group is one work-item, which takes a run of `span` elements in plain loops.
// Inner loops have a fixed length and a private array, which compilers vectorise without doubts
// about aliasing.

#define RUN_START ((size_t)get_group_id(0) * span)
#define RUN_END min(RUN_START + span, (size_t)n)
#define BATCH 32

#define VALUE8 JOIN(VALUE, 8)

// Writes eight values at a multiple of eight. Output that is too large for the caches goes round
// them, which saves reading each line before it is written.
INLINE void store8(VALUE8 values, global VALUE* out, uint n) {
#ifdef __x86_64__
  if (sizeof(VALUE) >= 4 && n >= STREAM / sizeof(VALUE)) {
    __builtin_nontemporal_store(values, (global VALUE8*)out);
    return;
  }
#endif
  *(global VALUE8*)out = values;
}

// Makes the stores above visible before the work-group is reported done.
INLINE void finish_stores(void) {
#ifdef __x86_64__
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}
