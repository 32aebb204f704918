#version 450
// Each workgroup adds up its share of the terms, and writes one sum.

layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer Terms { uint terms[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Push { uint share; };

shared uint tree[gl_WorkGroupSize.x];

void main() {
  uint lane = gl_LocalInvocationID.x;
  uint start = gl_WorkGroupID.x * share;
  uint end = min(start + share, terms.length());
  uint sum = 0;
  for (uint at = start + lane; at < end; at += gl_WorkGroupSize.x) sum += terms[at];
  tree[lane] = sum;
  for (uint width = gl_WorkGroupSize.x / 2; width > 0; width /= 2) {
    barrier();
    if (lane < width) tree[lane] += tree[lane + width];
  }
  if (lane == 0) sums[gl_WorkGroupID.x] = tree[0];
}
