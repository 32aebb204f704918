#version 450
#extension GL_GOOGLE_include_directive : require
// Adds up a hash of each element of an output, which gives the same sum in any order. Outputs that
// are compared together take a dispatch each, and pass their elements' hashes on to the next.

layout(binding = 0) readonly buffer Actual { uint actual[]; };
layout(binding = 1) buffer Hashes { uvec2 hashes[]; };
layout(push_constant) uniform Push {
  uint count;
  uint group;
  bool is_first;
  bool is_last;
};

#include "check.glsl"
#include "check_rules.glsl"

shared uint sums[2];

uvec2 scramble(uvec2 word) {
  word = (word ^ (word >> 16)) * uvec2(0x85ebca6bu, 0x7feb352du);
  word = (word ^ (word >> uvec2(13, 15))) * uvec2(0xc2b2ae35u, 0x846ca68bu);
  return word ^ (word >> 16);
}

// Elements need not start at a word, or fill their last.
uint compared_bits(uint first, uint bytes) {
  uint word = 0u;
  for (uint at = first; at - first < min(bytes, 4u); ++at)
    word = word << 8 | bitfieldExtract(actual[at / 4u], 8 * int(at % 4u), 8) & ~ignored_in_byte(at);
  return word;
}

void main() {
  uint index = invocation_index();
  if (index == 0u) comparisons_done += 1u;
  if (gl_LocalInvocationIndex < 2u) sums[gl_LocalInvocationIndex] = 0u;
  barrier();
  if (index < count) {
    uvec2 hash = is_first ? scramble(uvec2(group + 1u)) : hashes[index];
    uint start = header_bytes + index * element_bytes;
    for (uint done = 0u; done < element_bytes; done += 4u)
      hash = scramble(hash + compared_bits(start + done, element_bytes - done));
    if (is_last) {
      atomicAdd(sums[0], hash.x);
      atomicAdd(sums[1], hash.y);
    } else {
      hashes[index] = hash;
    }
  }
  barrier();
  if (gl_LocalInvocationIndex < 2u) atomicAdd(digest[gl_LocalInvocationIndex], sums[gl_LocalInvocationIndex]);
}
