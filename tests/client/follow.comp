#version 450
#extension GL_EXT_buffer_reference : require
// Reaches its output by an address in a push constant, and its inputs by addresses in memory.

layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Values { uint at[]; };
layout(buffer_reference, buffer_reference_align = 8) readonly buffer Table { Values terms[2]; };
layout(push_constant) uniform Push {
  Table table;
  Values sums;
};

void main() {
  uint i = gl_GlobalInvocationID.x;
  sums.at[i] = table.terms[0].at[i] + 2 * table.terms[1].at[i];
}
