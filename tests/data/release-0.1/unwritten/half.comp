#version 450

layout(local_size_x = GROUP) in;
layout(binding = 0) writeonly buffer Target { uint target[]; };

void main() { target[gl_GlobalInvocationID.x] = gl_GlobalInvocationID.x; }
