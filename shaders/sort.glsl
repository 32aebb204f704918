// What the passes of a radix sort share. Each 8-bit digit, from the lowest, takes three:
//
// sort_count    counts the digit's values in each tile of keys, and in each band of tiles;
// sort_starts   adds those counts up across the bands;
// sort_scatter  moves each tile's keys to their places.
//
// No workgroup waits for another. Every table has a row of RADIX counts for each tile or band.

const uint RADIX = 256u;

uint digit_of(uint key, uint shift) { return key >> shift & RADIX - 1u; }
