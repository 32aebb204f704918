#version 450
// The empty shader's twin, which shows how many dispatches ran.

layout(local_size_x = 1) in;
layout(binding = 0) buffer Count { uint count; };

void main() { atomicAdd(count, 1u); }
