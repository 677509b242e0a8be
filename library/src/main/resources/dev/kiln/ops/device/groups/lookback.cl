// A scan in one pass. A work-group posts its tile's total, reads the posts of the tiles before it
// back to one that has posted a whole prefix, and then posts its own prefix.
//
// It waits only for work-groups that have started, since tiles are handed out by ticket. That is
// safe only where a started work-group keeps running, which OpenCL does not promise. How terms are
// grouped depends on timing, so floating values do not come here.
//
// The board starts as zeros: the ticket, then for each tile a word for each 32 bits of ACC. A word
// has its state in the upper half, so that one load reads both.

#define POST_TOTAL 1u
#define POST_PREFIX 2u
#define WORDS (sizeof(ACC) > 4 ? 2 : 1)

INLINE void post(volatile global ulong* board, uint tile, uint state, ACC value) {
  ulong bits = AS(ACC_BITS, value);
  UNROLL for (uint w = 0; w < WORDS; w++) {
    board[1 + tile * WORDS + w] = (ulong)state << 32 | (uint)(bits >> 32 * w);
  }
}

// Waits for a tile's post, and returns its state.
INLINE uint await_post(volatile global ulong* board, uint tile, ACC* value) {
  ulong low, high;
  uint tries = 0;
  do {
    low = board[1 + tile * WORDS];
    high = WORDS == 1 ? low : board[2 + tile * WORDS];
    give_up_after(++tries);
  } while (low >> 32 == 0 || low >> 32 != high >> 32);
  *value = AS(ACC, (ACC_BITS)(high << 32 | (uint)low));
  return low >> 32;
}

// Returns what precedes a tile whose total is posted. WINDOW work-items each read one post at a time.
INLINE ACC look_back(PARAMS, volatile global ulong* board, uint tile, ACC total, ACC start,
                     local int* nearest, local ACC* scratch) {
  ACC before = NOTHING;
  int first = tile;
  int found;
  do {
    first -= WINDOW;
    int other = first + (int)ME;
    ACC value = NOTHING;
    if (ME < WINDOW && other >= -1) {
      value = start;
      if (other == -1 || await_post(board, other, &value) == POST_PREFIX) atomic_max(nearest, (int)ME);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    found = *nearest;
    ACC window = group_total(ARGS, (int)ME >= found ? value : NOTHING, scratch);
    before = COMBINE(window, before);
  } while (found < 0);
  if (ME == 0) post(board, tile, POST_PREFIX, COMBINE(before, total));
  return before;
}
