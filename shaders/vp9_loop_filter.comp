#version 450
#extension GL_GOOGLE_include_directive : require
// Filters edges of eight lines each, with filters up to WIDTH wide. An invocation takes four lines,
// as two pairs. Horizontal edges lie side by side, 16 to a tile, so that their rows fill cache lines.
//
// VERTICAL  Vertical edges, which lie one after another, each by rows.

layout(local_size_x = 128) in;
layout(binding = 0) restrict readonly buffer Limits { uint limits[]; };  // Edge, inner and variance
#ifdef VERTICAL
layout(binding = 1) restrict buffer Pixels { uvec4 pixels[]; };
#else
layout(binding = 1) restrict buffer Pixels { uint pixels[]; };
#endif
layout(push_constant) uniform Push {
  uint first;
  uint end;
};

#include "group.glsl"
#include "unroll.glsl"
#include "vp9_pairs.glsl"

#if WIDTH == 16
const int ACROSS = 16;
#define EACH(index, statement) EACH_OF_16(index, statement)
#define EACH_WORD(index, statement) EACH_OF_4(index, statement)
#else
const int ACROSS = 8;
#define EACH(index, statement) EACH_OF_8(index, statement)
#define EACH_WORD(index, statement) EACH_OF_2(index, statement)
#endif

// The pairs before and after the edge, counting away from it, as the specification names them.
#define P(distance) x[ACROSS / 2 - 1 - (distance)]
#define Q(distance) x[ACROSS / 2 + (distance)]

uint bound_of(uint limit) { return (0x8000u + limit) * ONES; }
// Bit 15 of each half says whether a and b differ by no more than the limit.
uint within(uint a, uint b, uint bound) { return bound + a - b & bound - a + b; }
#define WITHIN(far, near, bound) (within(P(far), P(near), bound) & within(Q(far), Q(near), bound))

uint choose(uint mask, uint chosen, uint otherwise) { return chosen & mask | otherwise & ~mask; }

// min(step + amount, 127) >> 3, plus 16.
uint eighth(uint step, uint amount) {
  uint quotient = step + amount * ONES >> 3 & 63u * ONES;
  return quotient - (quotient >> 5 & ONES);
}

// A signed byte is held plus 128. The step stays within what `clipped` takes, since VP9's edge
// limit is at most 193.
void filter_narrowly(inout uint x[ACROSS], uint chosen, uint variance_limit) {
  uint calm = where_bit(WITHIN(1, 0, bound_of(variance_limit)), 15);
  uint outer = choose(chosen & ~calm, clipped(P(1) - Q(1) + 384u * ONES), 128u * ONES);
  uint step = clipped(outer + 3u * ((Q(0) & chosen) - (P(0) & chosen)) + 256u * ONES);
  uint after = eighth(step, 4u);
  uint beyond = choose(calm, after + ONES >> 1, 8u * ONES);
  Q(0) = clipped(Q(0) - after + 272u * ONES);
  P(0) = clipped(P(0) + eighth(step, 3u) + 240u * ONES);
  Q(1) = clipped(Q(1) - beyond + 264u * ONES);
  P(1) = clipped(P(1) + beyond + 248u * ONES);
}

// A running sum over the `count` pairs about the edge, whose two ends stand in for all beyond them.
#define FILTER_WIDELY(count, EACH_PAIR, EACH_BEFORE, chosen) { \
  const int start = (ACROSS - count) / 2, reach = count / 2 - 1; \
  uint y[count]; \
  EACH_PAIR(i, y[i] = x[start + i]) \
  uint sum = reach * y[0] + count / 2 * ONES; \
  EACH_BEFORE(i, sum += y[i + 1]) \
  EACH_PAIR(i, if (i > 0 && i < count - 1) { \
    x[start + i] = choose(chosen, (sum + y[i]) / count, y[i]); \
    sum += y[min(i + reach + 1, count - 1)] - y[max(i - reach, 0)]; \
  }) }

void filter_pair(inout uint x[ACROSS], uint limit) {
  uint inner = bound_of(limit >> 8 & 255u);
  // 2 |p0 - q0| + |p1 - q1| / 2 <= limit, with neither an absolute value nor a division.
  uint edge = bound_of(2u * (limit & 255u) + 1u);
  uint wanted = WITHIN(3, 2, inner) & WITHIN(2, 1, inner) & WITHIN(1, 0, inner) &
                within(4u * P(0) + P(1), 4u * Q(0) + Q(1), edge) &
                within(4u * P(0) + Q(1), 4u * Q(0) + P(1), edge);
  uint narrow = where_bit(wanted, 15);
#if WIDTH >= 8
  uint one = bound_of(1u);
  uint wide = where_bit(wanted & WITHIN(1, 0, one) & WITHIN(2, 0, one) & WITHIN(3, 0, one), 15);
  narrow &= ~wide;
#if WIDTH == 16
  if (wide != 0u) {
    uint widest = wide & where_bit(WITHIN(4, 0, one) & WITHIN(5, 0, one) & WITHIN(6, 0, one) & WITHIN(7, 0, one), 15);
    wide &= ~widest;
    if (widest != 0u) FILTER_WIDELY(16, EACH_OF_16, EACH_OF_8, widest)
  }
#endif
  if (wide != 0u) FILTER_WIDELY(8, EACH_OF_8, EACH_OF_4, wide)
#endif
  if (narrow != 0u) filter_narrowly(x, narrow, limit >> 16);
}

#ifdef VERTICAL

uvec2 swap_halves(uint a, uint b) { return uvec2(a & 0xffffu | b << 16, a >> 16 | b & 0xffff0000u); }

void filter_rows(inout uvec4 upper, inout uvec4 lower, uint limit) {
  uint x[ACROSS];
  EACH_WORD(word,
    uvec2 halves = swap_halves(upper[word], lower[word]);
    EACH_OF_4(i, x[4 * word + i] = split(halves[i / 2])[i % 2]))
  filter_pair(x, limit);
  EACH_WORD(word,
    uvec2 rows = swap_halves(joined(uvec2(x[4 * word], x[4 * word + 1])), joined(uvec2(x[4 * word + 2], x[4 * word + 3])));
    upper[word] = rows.x;
    lower[word] = rows.y)
}

void filter_short_rows(inout uvec4 both, uint limit) {
  uvec4 lower = both.zwzw;
  filter_rows(both, lower, limit);
  both.zw = lower.xy;
}

// An edge's two invocations take its 16-byte pieces by turns.
void main() {
  uint edge = first + invocation_index() / 2u;
  if (edge >= end) return;
  uint at = edge * (ACROSS / 2) + gl_LocalInvocationID.x % 2u;
  uint limit = limits[edge];
  uvec4 pieces[ACROSS / 4];
  EACH_WORD(i, pieces[i] = pixels[at + 2 * i])
#if WIDTH == 16
  EACH_OF_2(i, filter_rows(pieces[2 * i], pieces[2 * i + 1], limit))
#else
  EACH_OF_2(i, filter_short_rows(pieces[i], limit))
#endif
  EACH_WORD(i, pixels[at + 2 * i] = pieces[i])
}

#else

void main() {
  const uint pitch = 32u;
  uint column = 2u * first + invocation_index();
  if (column >= 2u * end) return;
  uint at = column / pitch * (pitch * ACROSS) + column % pitch;
  uint limit = limits[column / 2u];
  uint words[ACROSS], x[ACROSS];
  EACH(row, words[row] = pixels[at + row * pitch])
  EACH(row, x[row] = split(words[row]).x)
  filter_pair(x, limit);
  // The pair that is done waits in the place of the one that is next.
  EACH(row, uint next = split(words[row]).y; words[row] = x[row]; x[row] = next)
  filter_pair(x, limit);
  const int kept = WIDTH == 4 ? 2 : 1;  // At each end
  at = afresh(at, end);
  EACH(row, if (row >= kept && row < ACROSS - kept) pixels[at + row * pitch] = joined(uvec2(words[row], x[row])))
}

#endif
