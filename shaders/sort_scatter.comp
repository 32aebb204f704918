#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
// A workgroup sorts one tile by one digit in shared memory, so that the keys of each digit value
// reach the output in one run. See sort.glsl.
//
// The workgroup is split into teams. Each has a run of the tile, at which its members take turns,
// and a counter for each digit value. A key's place in the sorted tile is its slot.
//
// SUBGROUP  A team lies within one subgroup, so it need not wait for the others.
// PAIRS     A value goes with each key.

#include "subgroup.glsl"
#include "group.glsl"
#include "sort.glsl"
#include "unroll.glsl"

layout(constant_id = 2) const uint TEAM = 16u;  // At most 16: see take_slot
layout(constant_id = 3) const uint KEYS = 16u;  // For each invocation; at most 32
layout(constant_id = 4) const uint COUNT = 1u;
layout(push_constant) uniform Push { uint shift; };

const uint TILE = SIZE * KEYS;
const uint STRIDE = RADIX + 1u;  // So that two teams' counters for a digit are in different banks
const uint COUNTERS = SIZE / TEAM * STRIDE;

// An item is a key, with any value after it.
layout(binding = 1) readonly buffer KeysIn { uint keys_in[]; };
layout(binding = 2) writeonly buffer KeysOut { uint keys_out[]; };
#ifdef PAIRS
// Between passes a pair may be joined, which halves the number of runs that a tile writes.
layout(constant_id = 10) const bool READS_JOINED = false;
layout(constant_id = 11) const bool WRITES_JOINED = false;
layout(binding = 1) readonly buffer PairsIn { uvec2 pairs_in[]; };
layout(binding = 2) writeonly buffer PairsOut { uvec2 pairs_out[]; };
layout(binding = 3) readonly buffer ValuesIn { uint values_in[]; };
layout(binding = 4) writeonly buffer ValuesOut { uint values_out[]; };

#define Item uvec2
Item item_at(uint index) { return READS_JOINED ? pairs_in[index] : Item(keys_in[index], values_in[index]); }
Item ending_with(Item item, uint word) { return Item(item.x, word); }
void store_item(uint index, Item item) {
  if (WRITES_JOINED) {
    pairs_out[index] = item;
  } else {
    keys_out[index] = item.x;
    values_out[index] = item.y;
  }
}
#else
#define Item uint
Item item_at(uint index) { return keys_in[index]; }
Item ending_with(Item item, uint word) { return word; }
void store_item(uint index, Item item) { keys_out[index] = item; }
#endif

#include "sort_look_back.glsl"

shared uint words[TILE > COUNTERS ? TILE : COUNTERS];  // The counters, and later the sorted tile

#define EACH_KEY(index, statement) EACH_OF_32(index, if (index < KEYS) { statement; })

Item items[32];
uint slots[16];  // Two in each

// Always 0, though no compiler can tell. Work that adds it in cannot begin until the last value
// given to finish() is known. Otherwise compilers start on every key at once, in too many registers.
uint zero;
void finish(uint value) { zero &= value; }

#ifdef SUBGROUP
void team_barrier() { subgroupBarrier(); }
#else
void team_barrier() { barrier(); }
#endif

uint counter_of(uint key) { return invocation() / TEAM * STRIDE + digit_of(key, shift + zero); }

bool exists(uint in_tile) { return COUNT % TILE == 0u || in_tile < COUNT - tile * TILE; }

// Past the end, it gives all ones. Those keys sort last, and are never stored.
void load_items() {
  uint first = invocation() / TEAM * TEAM * KEYS + invocation() % TEAM;
  if (exists(TILE - 1u)) {
    EACH_KEY(i, items[i] = item_at(tile * TILE + first + i * TEAM))
  } else {
    EACH_KEY(i, items[i] = exists(first + i * TEAM) ? item_at(tile * TILE + first + i * TEAM) : Item(~0u))
  }
#ifdef PAIRS
  // NVIDIA would put off loading the values, and keep their addresses instead.
  if (!READS_JOINED) EACH_KEY(i, finish(items[i].y))
#endif
}

void count_digits() {
  [[unroll]] for (uint first = 0u; first < COUNTERS; first += SIZE)
    if (first + SIZE <= COUNTERS || invocation() < COUNTERS % SIZE) words[first + invocation()] = 0u;
  barrier();
  EACH_KEY(i, atomicAdd(words[counter_of(items[i].x)], 1u))
  barrier();
}

// Each team's counter for `digit`. There is a multiple of 8 teams.
#define EACH_COUNTER(counter, statement)                                                    \
  [[dont_unroll]] for (uint first = digit; first < COUNTERS; first += 8u * STRIDE + zero) { \
    EACH_OF_8(team, uint counter = first + team * STRIDE; statement)                        \
  }

// Turns each team's count of each digit into the slot of its first such key.
void find_first_slots() {
  uint earlier = 0u;
  EACH_DIGIT(i,
    uint count = 0u;
    if (is_digit(digit)) {
      EACH_COUNTER(counter, count += words[counter])
      post(digit, OWN, count);
    }
    uint total;
    uint slot = earlier + sum_of_earlier_subgroups(count, total) + running_sum_of_lanes(count) - count;
    earlier += total;
    runs[i] = Run(slot, count);
    if (is_digit(digit))
      EACH_COUNTER(counter, uint teams_count = words[counter]; words[counter] = slot; slot += teams_count)
    barrier())
}

// The whole team calls it together. Members with the same digit get their slots in order, which
// keeps the sort stable. Each adds 1 to the counter's low half and a bit of its own to the high
// half, so the counter's change tells who else has that digit.
uint take_slot(uint counter) {
  uint my_bit = 0x10000u << invocation() % TEAM;
  uint before = words[counter];
  team_barrier();
  atomicAdd(words[counter], my_bit + 1u);
  team_barrier();
  uint earlier_members = words[counter] - before & my_bit - 0x10000u;
  return (before & 0xffffu) + bitCount(earlier_members);
}

void take_slots() {
  EACH_KEY(i,
    uint slot = take_slot(counter_of(items[i].x));
    slots[i / 2] = i % 2 == 0 ? slot : slots[i / 2] + (slot << 16) ^ zero;
    if (i % 2 == 1) finish(slots[i / 2]))
}

#define PUT_IN_SLOTS(part) \
  barrier();               \
  EACH_KEY(i, words[(slots[i / 2] ^ zero) >> i % 2 * 16 & 0xffffu] = items[i].part)

// A GPU with the registers for a large tile has them for all its stores at once.
#define STORE_ITEMS(condition)                                   \
  EACH_KEY(i,                                                    \
    uint slot = invocation() + zero + i * SIZE;                  \
    Item item = ending_with(items[i], words[slot]);              \
    uint place = slot_to_output[digit_of(item.x, shift)] + slot; \
    if (condition) store_item(place, item);                      \
    if (KEYS <= 16u && i % 4 == 3) finish(place))

void main() {
  zero = shift >> 16;
  start_tile();
  load_items();
  count_digits();
  find_first_slots();
  take_slots();
  PUT_IN_SLOTS(x)
#ifdef PAIRS
  barrier();
  EACH_KEY(i, items[i].x = words[invocation() + i * SIZE])
  finish(items[0].x);
  PUT_IN_SLOTS(y)
#endif
  find_places_of_runs();  // As late as it can be, so that earlier tiles have posted
  if (exists(TILE - 1u)) {
    STORE_ITEMS(true)
  } else {
    STORE_ITEMS(exists(slot))
  }
}
