// A scan in one pass. Tiles are the leaves of a tree in which each node has WINDOW children. A
// work-group posts its tile's total, and that of each node whose last tile it has. What precedes a tile
// is then the earlier siblings of it and of its ancestors, and a work-item reads each of them. How
// terms are grouped depends only on the tile's number, so a floating scan repeats bit for bit.
//
// It waits only for work-groups that have started, since tiles are handed out by ticket. That is
// safe only where a started work-group keeps running, which OpenCL does not promise.
//
// The board starts as zeros: the ticket, then for each node a word for each 32 bits of ACC. A word
// says in its upper half that it is posted, so that one load reads both.

#define WORDS (sizeof(ACC) > 4 ? 2 : 1)
#define POSTED (1UL << 32)

// Each level has half the room of the one below.
INLINE volatile global ulong* post_of(volatile global ulong* board, uint level, uint node) {
  const uint room = 2 * get_num_groups(0);
  return board + 1 + (room - (room >> level) + node) * WORDS;
}

INLINE void post(volatile global ulong* words, ACC value) {
  ulong bits = AS(ACC_BITS, value);
  UNROLL for (uint w = 0; w < WORDS; w++) words[w] = POSTED | (uint)(bits >> 32 * w);
}

// Waits for the total of the sibling with this work-item's number, if that is an earlier one.
INLINE ACC sibling(PARAMS, volatile global ulong* board, uint tile, uint level) {
  uint node = tile;
  UNROLL for (uint below = 0; below < LEVELS - 1; below++) node = below < level ? node / WINDOW : node;
  if (level >= LEVELS || ME % WINDOW >= node % WINDOW) return NOTHING;
  volatile global ulong* words = post_of(board, level, node - node % WINDOW + ME % WINDOW);
  ulong low, high;
  uint tries = 0;
  do {
    low = words[0];
    high = WORDS == 1 ? low : words[1];
    give_up_after(++tries);
  } while ((low & high) < POSTED);
  return AS(ACC, (ACC_BITS)(high << 32 | (uint)low));
}

// What the siblings of all work-items come to. Their waits end apart, and they meet before they trade.
INLINE ACC siblings(PARAMS, volatile global ulong* board, uint tile, uint level, local ACC* scratch) {
  ACC one = sibling(ARGS, board, tile, level);
  barrier(CLK_LOCAL_MEM_FENCE);
  return group_total(ARGS, one, scratch);
}

INLINE void post_totals(PARAMS, volatile global ulong* board, uint tile, ACC total, local ACC* scratch) {
  for (uint level = 0, node = tile;; level++, node /= WINDOW) {
    if (ME == 0) post(post_of(board, level, node), total);
    if (node % WINDOW < WINDOW - 1 || level == LEVELS - 1) break;
    ACC earlier = siblings(ARGS, board, tile, ME < WINDOW ? level : LEVELS, scratch);
    total = COMBINE(earlier, total);
  }
}

// Returns what the earlier tiles come to. The first work-items read the highest level.
INLINE ACC look_back(PARAMS, volatile global ulong* board, uint tile, local ACC* scratch) {
  return siblings(ARGS, board, tile, LEVELS - 1 - ME / WINDOW, scratch);
}
