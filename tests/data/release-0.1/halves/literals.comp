#version 450
#extension GL_EXT_shader_16bit_storage : require

layout(binding = 0) readonly buffer Given { float16_t given[24]; };
layout(binding = 1) writeonly buffer Copy { float16_t copy[24]; };

void main() { copy[gl_WorkGroupID.x] = given[gl_WorkGroupID.x]; }
