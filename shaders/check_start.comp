#version 450
#extension GL_GOOGLE_include_directive : require
// Writes the pattern that an output or a scratch buffer starts from, as start.cpp does on the host.

layout(binding = 0) buffer Target { uvec4 target[]; };
layout(binding = 1) readonly buffer Expected { uvec4 expected[]; };
layout(binding = 2) readonly buffer Poison { uvec4 poison[]; };
layout(push_constant) uniform Push {
  uint size;
  uint first_quad;
  uint role;   // Its place in the mailbox
  uint known;  // Which of the two other buffers mean anything
};

#include "check.glsl"

const uint as_left = 0u, wrong = 1u, one_word = 2u, random = 3u, half_random = 4u;
const uint nothing = 0u, the_answer = 1u, the_answer_and_poison = 2u;

uvec4 scramble(uvec4 word) {
  word = (word ^ (word >> 16)) * 0x85ebca6bu;
  word = (word ^ (word >> 13)) * 0xc2b2ae35u;
  return word ^ (word >> 16);
}

uvec4 nonzero_bytes(uvec4 word) {
  return ((((word & 0x7f7f7f7fu) + 0x7f7f7f7fu | word) & 0x80808080u) >> 7) * 0xffu;
}

void main() {
  uint quad = invocation_index();
  uint kind = kinds[role];
  if (quad > (size - 1u) / 16u || kind == as_left) return;

  uvec4 old = target[quad];
  uvec4 fresh = uvec4(words[role]);
  if (kind == wrong && known != nothing) fresh = known == the_answer ? ~expected[quad] : poison[quad];
  if (kind == random || kind == half_random)
    fresh = scramble(4u * (first_quad + quad) + uvec4(1, 2, 3, 4) + scramble(uvec4(seed)));
  if (kind == half_random) fresh = mix(fresh, old, equal(scramble(fresh) & 1u, uvec4(0)));
  if (known == the_answer_and_poison) {
    // A byte that the kernel need not write must start right.
    uvec4 right = expected[quad];
    fresh = right ^ (right ^ fresh) & nonzero_bytes(right ^ poison[quad]);
  }
  target[quad] = old ^ (old ^ fresh) & bytes_within(size, quad);
}
