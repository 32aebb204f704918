#version 450
#extension GL_GOOGLE_include_directive : require
// One 16-byte load and store for each invocation.

layout(local_size_x_id = 0) in;
layout(binding = 0) restrict readonly buffer Source { uvec4 source[]; };
layout(binding = 1) restrict buffer Target { uvec4 target[]; };
layout(push_constant) uniform Push { uint size; };

#include "group.glsl"

void main() {
  uint index = invocation_index();
  if (index < size / 16u) {
    target[index] = source[index];
  } else if (index == size / 16u && size % 16u != 0u) {
    // The odd bytes at the end are merged in, since 8-bit stores are optional.
    uvec4 merged = target[index];
    for (int word = 0; word < 4; ++word)
      merged[word] = bitfieldInsert(merged[word], source[index][word], 0,
                                    8 * clamp(int(size % 16u) - 4 * word, 0, 4));
    target[index] = merged;
  }
}
