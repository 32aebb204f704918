// VP9's one-dimensional inverse transforms, on SIDE values, in wrapping 32-bit arithmetic. They
// follow src/probes/vp9/decoder/reference/transform.cpp step for step.
#include "unroll.glsl"

#if SIDE == 4
#define EACH(index, statement) EACH_OF_4(index, statement)
#elif SIDE == 8
#define EACH(index, statement) EACH_OF_8(index, statement)
#define EACH_OF_HALF(index, statement) EACH_OF_4(index, statement)
#define EACH_OF_QUARTER(index, statement) EACH_OF_2(index, statement)
#define EACH_OF_EIGHTH(index, statement) EACH_OF_1(index, statement)
#elif SIDE == 16
#define EACH(index, statement) EACH_OF_16(index, statement)
#define EACH_OF_HALF(index, statement) EACH_OF_8(index, statement)
#define EACH_OF_QUARTER(index, statement) EACH_OF_4(index, statement)
#define EACH_OF_EIGHTH(index, statement) EACH_OF_2(index, statement)
#else
#define EACH(index, statement) EACH_OF_32(index, statement)
#define EACH_OF_HALF(index, statement) EACH_OF_16(index, statement)
#define EACH_OF_QUARTER(index, statement) EACH_OF_8(index, statement)
#define EACH_OF_EIGHTH(index, statement) EACH_OF_4(index, statement)
#endif

const int QUARTER_COSINES[33] = {
    16384, 16364, 16305, 16207, 16069, 15893, 15679, 15426, 15137, 14811, 14449,
    14053, 13623, 13160, 12665, 12140, 11585, 11003, 10394, 9760,  9102,  8423,
    7723,  7005,  6270,  5520,  4756,  3981,  3196,  2404,  1606,  804,   0};
#define TO_RIGHT_ANGLE(angle) (32 - abs(((angle) + 64 & 127) - 64))
#define COS(angle) (sign(TO_RIGHT_ANGLE(angle)) * QUARTER_COSINES[32 - abs(TO_RIGHT_ANGLE(angle))])
#define REVERSED(x) (((x) & 1) << 4 | ((x) & 2) << 2 | (x) & 4 | ((x) & 8) >> 2 | ((x) & 16) >> 4)

// a cosine - b sine, and a sine + b cosine, in three multiplications. At 45 degrees, two do.
ivec2 rotated(int a, int b, int cosine, int sine, int addend) {
  if (cosine == sine) return ivec2(a - b, a + b) * cosine + addend;
  if (cosine == -sine) return ivec2(a + b, b - a) * cosine + addend;
  return ((a + b) * cosine + addend) + ivec2(b * (-cosine - sine), a * (sine - cosine));
}

const int ROUNDING = 1 << 13;

#define SCALED(a, b, angle, addend) rotated(t[a], t[b], COS(angle), COS((angle) - 32), addend)
#define ROTATED(a, b, angle) (SCALED(a, b, angle, ROUNDING) >> 14)
#define SET(a, b, pair) { ivec2 both = pair; t[a] = both.x; t[b] = both.y; }
#define ADD_AND_SUBTRACT(a, b) SET(a, b, ivec2(t[a] + t[b], t[a] - t[b]))

// The steps by which the m values from t[m] become the odd half of a DCT of 2m.
#define OPEN(m, i) SET(m + i, 2 * m - 1 - i, ROTATED(m + i, 2 * m - 1 - i, 32 - REVERSED(m + i)))
#define MIX(m, span, i) { \
  const int run = i / (span / 2); \
  const int low = m + run * span + i % (span / 2); \
  const int high = low ^ span - 1; \
  ADD_AND_SUBTRACT(run % 2 == 0 ? low : high, run % 2 == 0 ? high : low) }
#define TURN(m, span, i) { \
  const int k = i / span * 2 * span + span / 2 + i % span; \
  const int angle = 32 - REVERSED((m + k) / (2 * span)) + 32 * (k / span % 2); \
  SET(m + k, 2 * m - 1 - k, ROTATED(2 * m - 1 - k, m + k, angle)) }
#define CLOSE(m, i) ADD_AND_SUBTRACT(i, 2 * m - 1 - i)

void dct(inout int t[SIDE]) {
  int x[SIDE] = t;
  EACH(i, t[i] = x[REVERSED(i) * SIDE / 32])
  SET(1, 0, ROTATED(0, 1, 16))
  OPEN(2, 0)
  EACH_OF_2(i, CLOSE(2, i))
#if SIDE >= 8
  EACH_OF_2(i, OPEN(4, i))
  EACH_OF_2(i, MIX(4, 2, i)) TURN(4, 2, 0)
  EACH_OF_4(i, CLOSE(4, i))
#endif
#if SIDE >= 16
  EACH_OF_4(i, OPEN(8, i))
  EACH_OF_4(i, MIX(8, 2, i)) EACH_OF_2(i, TURN(8, 2, i))
  EACH_OF_4(i, MIX(8, 4, i)) EACH_OF_2(i, TURN(8, 4, i))
  EACH_OF_8(i, CLOSE(8, i))
#endif
#if SIDE == 32
  EACH_OF_8(i, OPEN(16, i))
  EACH_OF_8(i, MIX(16, 2, i)) EACH_OF_4(i, TURN(16, 2, i))
  EACH_OF_8(i, MIX(16, 4, i)) EACH_OF_4(i, TURN(16, 4, i))
  EACH_OF_8(i, MIX(16, 8, i)) EACH_OF_4(i, TURN(16, 8, i))
  EACH_OF_16(i, CLOSE(16, i))
#endif
}

#if SIDE == 4
void adst(inout int t[4]) {
  int first = 5283 * t[0] + 15212 * t[2] + 9929 * t[3];
  int second = 9929 * t[0] - 5283 * t[2] - 15212 * t[3];
  int odd = 13377 * t[1];
  SET(2, 3, ivec2(13377 * (t[0] - t[2] + t[3]), first + second - odd) + ROUNDING >> 14)
  SET(0, 1, ivec2(first, second) + (odd + ROUNDING) >> 14)
}

void walsh_hadamard(inout int t[4]) {
  int a = t[0] + t[1], d = t[2] - t[3];
  int b = (a - d >> 1) - t[3], c = (a - d >> 1) - t[1];
  t = int[4](a - b, b, c, d + c);
}
#elif SIDE < 32
// Rotates two of the pairs among `count` values from t[at], and rounds once they have been mixed.
#define ROTATE_AND_MIX(at, count, i, first_angle, step) { \
  const int a = at + 2 * i; \
  const int b = a + count / 2; \
  ivec2 low = SCALED(a, a + 1, first_angle - i * step, ROUNDING); \
  ivec2 high = SCALED(b, b + 1, first_angle - (i + count / 4) * step, 0); \
  SET(a + 1, a, low + high >> 14) SET(b + 1, b, low - high >> 14) }
#define HALVE(at, run, i) { \
  EACH_OF_2(j, ADD_AND_SUBTRACT(at + 2 * i + j, at + 2 * i + j + run / 2)) \
  ROTATE_AND_MIX(at + run, run, i, 32 - 32 / run, 128 / run) }

void adst(inout int t[SIDE]) {
  int x[SIDE] = t;
  EACH(i, t[i] = x[i % 2 == 0 ? SIDE - 1 - i : i - 1])
  EACH_OF_QUARTER(i, ROTATE_AND_MIX(0, SIDE, i, 32 - 16 / SIDE, 64 / SIDE))
#if SIDE == 16
  EACH_OF_2(i, HALVE(0, 8, i))
  EACH_OF_2(i, HALVE(8 * i, 4, 0))
  EACH_OF_4(i, SET(4 * i + 2, 4 * i + 3, ROTATED(4 * i + 2, 4 * i + 3, i % 3 == 0 ? 48 : 112)))
#else
  HALVE(0, 4, 0)
  EACH_OF_2(i, SET(4 * i + 3, 4 * i + 2, ROTATED(4 * i + 2, 4 * i + 3, 16)))
#endif
  x = t;
  EACH(i, t[i] = x[REVERSED(i ^ i >> 1) * SIDE / 32] * (i % 2 == 1 && (i < 4 || i >= SIDE - 4) ? -1 : 1))
}
#endif
