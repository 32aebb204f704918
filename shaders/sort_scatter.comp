#version 450
#extension GL_GOOGLE_include_directive : require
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
layout(constant_id = 5) const uint BAND_TILES = 1u;
layout(constant_id = 6) const uint BANDS = 1u;
layout(constant_id = 7) const bool LATE_VALUES = false;  // Saves registers, but waits for memory
layout(push_constant) uniform Push { uint shift; };
layout(binding = 0) restrict readonly buffer KeysIn { uint keys_in[]; };
layout(binding = 1) restrict writeonly buffer KeysOut { uint keys_out[]; };
layout(binding = 2) restrict readonly buffer EarlierInBand { uint earlier_in_band[]; };
layout(binding = 3) restrict readonly buffer EarlierBands { uint earlier_bands[]; };
#ifdef PAIRS
layout(binding = 4) restrict readonly buffer ValuesIn { uint values_in[]; };
layout(binding = 5) restrict writeonly buffer ValuesOut { uint values_out[]; };
#endif

const uint TILE = SIZE * KEYS;
const uint TEAMS = SIZE / TEAM;
const uint STRIDE = RADIX + 1u;  // So that two teams' counters for a digit are in different banks
const uint COUNTERS = TEAMS * STRIDE;

shared uint words[TILE > COUNTERS ? TILE : COUNTERS];  // The counters, and later the sorted tile
shared uint slot_to_output[RADIX];                     // For each digit, what to add to a slot

#define EACH_KEY(index, statement) EACH_OF_32(index, if (index < KEYS) { statement; })

uint items[32];  // This invocation's keys, and later their values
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

uint counter_of(uint digit) { return invocation() / TEAM * STRIDE + digit; }

bool exists(uint in_tile) { return COUNT % TILE == 0u || in_tile < COUNT - group_index() * TILE; }

// Where this invocation's first key is in the tile. The others are TEAM apart.
uint first_key() { return invocation() / TEAM * TEAM * KEYS + invocation() % TEAM; }

// Past the end, it gives all ones. Those keys sort last, and are never stored.
#define LOAD_ITEMS(from, first) \
  EACH_KEY(i, items[i] = exists(first + i * TEAM) ? from[group_index() * TILE + first + i * TEAM] : ~0u)

// A workgroup takes SIZE digit values at a time, and so may run past the last one.
bool is_digit(uint digit) { return RADIX % SIZE == 0u || digit < RADIX; }

// Scans one count for each digit, SIZE digits at a call. `earlier` carries on to the next call.
uint sum_of_lower_digits(uint count, inout uint earlier) {
  uint total;
  uint lower = earlier + sum_of_earlier_subgroups(count, total) + running_sum_of_lanes(count) - count;
  earlier += total;
  return lower;
}

// Finds where this tile's first key of each digit belongs in the output.
void find_output_starts() {
  uint tile = group_index();
  uint earlier = 0u;
  for (uint first = 0u; first < RADIX; first += SIZE) {
    uint digit = first + invocation();
    uint earlier_tiles = 0u;
    uint in_all_tiles = 0u;
    if (is_digit(digit)) {
      earlier_tiles =
          earlier_bands[tile / BAND_TILES * RADIX + digit] + earlier_in_band[tile * RADIX + digit];
      in_all_tiles = earlier_bands[BANDS * RADIX + digit];
    }
    uint start = earlier_tiles + sum_of_lower_digits(in_all_tiles, earlier);
    if (is_digit(digit)) slot_to_output[digit] = start;
    barrier();
  }
}

// Turns each team's count of each digit into the slot of its first such key.
void find_first_slots() {
  uint earlier = 0u;
  for (uint first = 0u; first < RADIX; first += SIZE) {
    uint digit = first + invocation();
    uint count = 0u;
    if (is_digit(digit))
      [[unroll]] for (uint team = 0u; team < TEAMS; ++team) count += words[team * STRIDE + digit];
    uint slot = sum_of_lower_digits(count, earlier);
    if (is_digit(digit)) {
      slot_to_output[digit] -= slot;
      [[unroll]] for (uint team = 0u; team < TEAMS; ++team) {
        uint teams_count = words[team * STRIDE + digit];
        words[team * STRIDE + digit] = slot;
        slot += teams_count;
      }
    }
    barrier();
  }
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
    uint slot = take_slot(counter_of(digit_of(items[i], shift + zero)));
    slots[i / 2] = i % 2 == 0 ? slot : slots[i / 2] + (slot << 16);
    finish(slots[i / 2]))
}

// `half_bits` is 16.
void put_items_in_slots(uint half_bits) {
  barrier();
  EACH_KEY(i, words[slots[i / 2] >> i % 2 * half_bits & 0xffffu] = items[i])
}

void main() {
  zero = shift >> 16;
  LOAD_ITEMS(keys_in, first_key())
  for (uint counter = invocation(); counter < COUNTERS; counter += SIZE) words[counter] = 0u;
  find_output_starts();
  EACH_KEY(i, atomicAdd(words[counter_of(digit_of(items[i], shift))], 1u))
  barrier();
  find_first_slots();
  take_slots();

  put_items_in_slots(16u);
#ifdef PAIRS
  if (!LATE_VALUES) { LOAD_ITEMS(values_in, first_key() + zero) }
#endif
  barrier();
  uint digits[8];  // Four in each
  EACH_KEY(i,
    uint slot = invocation() + zero + i * SIZE;
    uint digit = digit_of(words[slot], shift);
    if (exists(slot)) keys_out[slot_to_output[digit] + slot] = words[slot];
    digits[i / 4] = i % 4 == 0 ? digit : digits[i / 4] + (digit << i % 4 * 8u + zero);
    if (i % 4 == 3) finish(digits[i / 4]))

#ifdef PAIRS
  if (LATE_VALUES) { LOAD_ITEMS(values_in, first_key() + zero) }
  put_items_in_slots(16u + zero);
  barrier();
  EACH_KEY(i,
    uint slot = invocation() + zero + i * SIZE;
    uint digit = digit_of(digits[i / 4], 8 * (i % 4));
    if (exists(slot)) values_out[slot_to_output[digit] + slot] = words[slot])
#endif
}
