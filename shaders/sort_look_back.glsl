// How sort_scatter finds where a tile's keys go. For each digit value, it posts the tile's own count,
// adds up the posts of earlier tiles until it meets a running total, and posts its own running total.

const uint FIRST_TILE = 0u;
#include "look_back.glsl"
layout(constant_id = 9) const uint WINDOW = 4u;  // Posts that are read at once; at most 8

// Each invocation looks after one or two digit values, of which some may be past the last.
#define EACH_DIGIT(index, statement) \
  EACH_OF_2(index, if (index * SIZE < RADIX) { uint digit = index * SIZE + invocation(); statement; })
bool is_digit(uint digit) { return RADIX % SIZE == 0u || digit < RADIX; }

// The tile's keys that have one digit value.
struct Run {
  uint first_slot;
  uint count;
};

uint tile;
Run runs[2];
shared uint slot_to_output[RADIX];  // For each digit value, what to add to a slot
shared uint missing;                // One past the nearest tile that has not posted; 0 for none

// A post has its kind in the top two bits. Nothing clears the posts: every other pass inverts them,
// and so reads the last pass's RUNNING as NOTHING.
const uint NOTHING = 0u, OWN = 1u, RUNNING = 3u;
const uint SUM_BITS = 0x3fffffffu;
uint inversion() { return (shift & 8u) != 0u ? ~0u : 0u; }

void post(uint digit, uint kind, uint sum) {
  atomicStore(posts[tile * RADIX + digit], (kind << 30 | sum & SUM_BITS) ^ inversion(), RELAXED);
}

uint read_post(uint of_tile, uint digit) {
  if (is_made_to_stall(of_tile)) return NOTHING;
  return atomicLoad(posts[of_tile * RADIX + digit], RELAXED) ^ inversion();
}

void start_tile() {
  tile = choose_tile();
  if (invocation() == 0u) missing = 0u;
}

// Adds the counts of the first `unread` tiles to `sum`, from the last, until one is too long in coming.
void look_back(uint digit, inout uint unread, inout uint sum) {
  [[dont_unroll]] for (uint waits = 0u; unread > 0u && waits < PATIENCE;) {
    uint seen[8];
    EACH_OF_8(i, if (i < WINDOW) seen[i] = read_post(max(unread, i + 1u) - (i + 1u), digit))
    bool goes_on = true;
    EACH_OF_8(i, if (i < WINDOW) {
      goes_on = goes_on && unread > 0u && seen[i] >> 30 != NOTHING;
      if (goes_on) sum += seen[i] & SUM_BITS;
      if (goes_on) unread = seen[i] >> 30 == RUNNING ? 0u : unread - 1u;
    })
    if (!goes_on) ++waits;
  }
}

// Leaves another tile's counts in slot_to_output.
void count_again(uint of_tile) {
  EACH_DIGIT(i, if (is_digit(digit)) slot_to_output[digit] = 0u)
  barrier();
  if (invocation() == 0u) missing = 0u;
  [[dont_unroll]] for (uint at = invocation(); at < TILE; at += afresh(SIZE, of_tile))
    atomicAdd(slot_to_output[digit_of(item_at(of_tile * TILE + at).x, shift)], 1u);
  barrier();
}

// Fills slot_to_output. It ends with a barrier.
void find_places_of_runs() {
  uint unread[2], earlier[2];
  EACH_DIGIT(i, unread[i] = is_digit(digit) ? tile : 0u; earlier[i] = 0u)
  [[dont_unroll]] while (true) {
    EACH_DIGIT(i, if (is_digit(digit)) {
      uint start = starts[shift / 8u * RADIX + digit];
      look_back(digit, unread[i], earlier[i]);
      if (unread[i] > 0u) atomicMax(missing, unread[i]);
      else post(digit, RUNNING, earlier[i] + runs[i].count);
      slot_to_output[digit] = start + earlier[i] - runs[i].first_slot;
    })
    barrier();
    uint end = missing;
    if (end == 0u) return;
    count_again(end - 1u);
    EACH_DIGIT(i, if (unread[i] == end) {
      earlier[i] += slot_to_output[digit];
      --unread[i];
    })
  }
}
