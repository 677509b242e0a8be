// Lets a sort's tile learn from the tiles before it how many keys precede its own, which saves
// reading all keys to count them in each pass. It is safe only where lookback.cl is.
//
// The board starts as zeros. Its rows have a word for each digit: the totals of each pass, a row with
// the ticket of each pass, and the posts of each tile. A post is a count of 30 bits below a state of
// two. The state goes up by one for the tile's own count, and again for that of all tiles up to it,
// so no pass has to clear the posts of the last.

#define TICKETS (PASSES * RADIX)
#define POSTS (TICKETS + RADIX)
#define STEP (1u << 30)

// What a post of this pass is counted from.
INLINE uint unposted(uint shift) { return shift / DIGIT * 2 * STEP; }

INLINE void post_own(volatile global uint* board, uint tile, uint shift, uint count) {
  board[POSTS + tile * RADIX + ME] = unposted(shift) + STEP + count;
}

// Returns the count of this work-item's digit in all earlier tiles. It reads WINDOW posts at a time.
INLINE uint look_back(volatile global uint* board, uint tile, uint shift, uint count) {
  volatile global uint* posts = board + POSTS + ME;
  uint before = 0;
  for (uint left = tile, tries = 0; left > 0; tries++) {
    uint seen[WINDOW];
    UNROLL for (int j = 0; j < WINDOW; j++) seen[j] = posts[max((int)left - 1 - j, 0) * RADIX];
    bool going = true;
    UNROLL for (int j = 0; j < WINDOW; j++) {
      uint post = seen[j] - unposted(shift);
      going = going && left > 0 && post >= STEP;
      if (going) {
        before += post % STEP;
        left = post >= 2 * STEP ? 0 : left - 1;
      }
    }
    give_up_after(tries);
  }
  posts[tile * RADIX] = unposted(shift) + 2 * STEP + before + count;
  return before;
}
