#version 450
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer X { uint x[]; };
layout(binding = 1) buffer Y { uint y[]; };

void main() { y[gl_GlobalInvocationID.x] = 3 * x[gl_GlobalInvocationID.x]; }
