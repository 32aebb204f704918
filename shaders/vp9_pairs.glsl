// A pair is two pixels, one in each half of a word. So each instruction works on two, on any device.

const uint ONES = 0x00010001u;
const uint BYTES = 255u * ONES;

// Of a word's four pixels, 0 and 2, and then 1 and 3.
uvec2 split(uint word) { return uvec2(word, word >> 8) & BYTES; }
uint joined(uvec2 pairs) { return pairs.x + (pairs.y << 8); }

// BYTES in each half that has that bit set.
uint where_bit(uint flags, int bit) { return (flags >> bit & ONES) * 255u; }

// Each half holds a value from -256 to 511, plus 256.
uint clipped(uint raised) { return raised & where_bit(raised, 8) | where_bit(raised, 9); }
