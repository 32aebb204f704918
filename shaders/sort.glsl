// What the passes of a radix sort share. Its keys have four digits of 8 bits.
//
// sort_count    reads the keys once, and counts the values of all their digits;
// sort_starts   turns those counts into the place at which the keys of each value start;
// sort_scatter  moves the keys to their places, once for each digit from the lowest.

const uint RADIX = 256u;
const uint DIGITS = 4u;

layout(binding = 0) coherent buffer Board {
  uint tickets;
  layout(offset = 128) uint counts[RADIX * DIGITS];  // Zero between runs
  uint starts[DIGITS * RADIX];
  uint posts[];  // A row of RADIX for each tile
};

uint digit_of(uint key, uint shift) { return key >> shift & RADIX - 1u; }
