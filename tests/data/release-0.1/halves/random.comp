#version 450

layout(local_size_x = GROUP) in;
layout(binding = 0) readonly buffer Unit { uint unit[]; };
layout(binding = 1) readonly buffer Wide { uint wide[]; };
layout(binding = 2) readonly buffer Tiny { uint tiny[]; };
layout(binding = 3) readonly buffer Whole { uint whole[]; };
layout(binding = 4) writeonly buffer Copy { uvec4 copy[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  copy[i] = uvec4(unit[i], wide[i], tiny[i], whole[i]);
}
