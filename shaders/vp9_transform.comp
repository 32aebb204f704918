#version 450
#extension GL_GOOGLE_include_directive : require
// Adds the inverse transforms of blocks of SIDE x SIDE coefficients to their pixels. In both buffers
// the blocks lie one after another, each by rows. A dispatch's blocks are in order of their types.
//
// LOSSLESS  The Walsh-Hadamard transform, for a SIDE of 4.

layout(local_size_x = 128) in;
layout(binding = 0) restrict readonly buffer Coefficients { ivec4 coefficients[]; };
#if SIDE == 8
#define Run uint
#elif SIDE == 16
#define Run uvec2
#else
#define Run uvec4
#endif
layout(binding = 1) restrict buffer Pixels { Run pixels[]; };
layout(push_constant) uniform Push {
  uint first;
  uint adst_dct;  // The first block of each type but dct_dct, named as columns_rows
  uint dct_adst;
  uint adst_adst;
  uint end;
};

#include "group.glsl"
#include "residuals.glsl"
#include "vp9_lines.glsl"

void transform(inout int t[SIDE], bool by_adst) {
#if defined(LOSSLESS)
  walsh_hadamard(t);
#elif SIDE == 32
  dct(t);
#else
  if (by_adst) adst(t); else dct(t);
#endif
}

bool rows_take_adst(uint block) { return block >= dct_adst; }
bool columns_take_adst(uint block) { return block >= (block < dct_adst ? adst_dct : adst_adst); }

int low_half(int word) { return bitfieldExtract(word, 0, 16); }

int residual(int value) {
#ifdef LOSSLESS
  return value;
#else
  const int shift = SIDE == 4 ? 4 : SIDE == 8 ? 5 : 6;
  return value + (1 << shift - 1) >> shift;
#endif
}

#if SIDE == 4

ivec4 transformed(ivec4 line, bool by_adst) {
  int t[4] = {line.x, line.y, line.z, line.w};
  transform(t, by_adst);
  return ivec4(t[0], t[1], t[2], t[3]);
}

ivec4 unpacked(ivec2 words) {
  ivec4 row = ivec4(low_half(words.x), words.x >> 16, low_half(words.y), words.y >> 16);
#ifdef LOSSLESS
  row >>= 2;
#endif
  return row;
}

// One invocation for each block.
void main() {
  uint block = first + invocation_index();
  if (block >= end) return;
  ivec4 top = coefficients[2u * block], bottom = coefficients[2u * block + 1u];
  uvec4 words = pixels[block];
  ivec4 rows[4] = {unpacked(top.xy), unpacked(top.zw), unpacked(bottom.xy), unpacked(bottom.zw)};
  // One branch for all four lines costs less than one for each.
  if (rows_take_adst(block)) { EACH(y, rows[y] = transformed(rows[y], true)) }
  else { EACH(y, rows[y] = transformed(rows[y], false)) }
  ivec4 columns[4];
  EACH(x, columns[x] = ivec4(rows[0][x], rows[1][x], rows[2][x], rows[3][x]))
  if (columns_take_adst(block)) { EACH(x, columns[x] = transformed(columns[x], true)) }
  else { EACH(x, columns[x] = transformed(columns[x], false)) }
  EACH(y, EACH_OF_4(x, rows[y][x] = residual(columns[x][y])))
  EACH(y, words[y] = add_residuals(words[y], rows[y]))
  pixels[block] = words;
}

#else

// Two 16-bit values to a word, and a slot of them for each invocation.
const uint HALF = SIDE / 2;
const uint SLOT = HALF + 1u;  // Odd, to keep invocations out of each other's banks
shared int words[gl_WorkGroupSize.x * SLOT];

#if SIDE == 8
#define WORD_OF(run, i) run
#else
#define WORD_OF(run, i) run[i]
#endif

// One invocation for each line. It transforms a row, then a column, and then adds the residuals to
// two runs of half a row, half a block apart. So all its neighbours' accesses lie beside its own.
void main() {
  uint lane = gl_LocalInvocationID.x, line = lane % SIDE;
  // Invocations past the end repeat the last block and store nothing, so that all reach the barriers.
  uint wanted = first + invocation_index() / SIDE;
  uint block = min(wanted, end - 1u);
  int t[SIDE];
  EACH_OF_EIGHTH(quad,
    ivec4 loaded = coefficients[(block * SIDE + line) * (SIDE / 8) + quad];
    EACH_OF_4(i, t[8 * quad + 2 * i] = low_half(loaded[i]); t[8 * quad + 2 * i + 1] = loaded[i] >> 16))
  transform(t, rows_take_adst(block));
  EACH_OF_HALF(i, words[lane * SLOT + i] = t[i] & 0xffff | t[i + HALF] << 16)
  barrier();

  uint column = (lane - line) * SLOT + line % HALF;
  int shift = line < HALF ? 16 : 0;
  EACH(row, t[row] = words[column + row * SLOT] << shift >> 16)
  barrier();
  transform(t, columns_take_adst(block));
  column += line / HALF * SLOT;
  EACH_OF_HALF(row, words[column + 2 * row * SLOT] = residual(t[row]) & 0xffff | residual(t[row + HALF]) << 16)
  uint run = 2 * SIDE * block + line;
  Run top = pixels[run], bottom = pixels[run + SIDE];
  barrier();

  if (wanted >= end) return;
  uint slot = afresh(lane * SLOT, end);
  EACH_OF_EIGHTH(word,
    ivec4 both;
    EACH_OF_4(i, both[i] = words[slot + 4 * word + i])
    WORD_OF(top, word) = add_residuals(WORD_OF(top, word), bitfieldExtract(both, 0, 16));
    WORD_OF(bottom, word) = add_residuals(WORD_OF(bottom, word), both >> 16))
  pixels[run] = top;
  pixels[run + SIDE] = bottom;
}

#endif
