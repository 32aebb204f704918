#version 450
// The reference: nine texels, each with its weight.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D photo;
layout(binding = 1, rgba8) writeonly uniform image2D blurred;

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  ivec2 last = imageSize(blurred) - 1;
  if (any(greaterThan(at, last))) return;
  vec4 sum = vec4(0);
  for (int y = -1; y <= 1; ++y)
    for (int x = -1; x <= 1; ++x)
      sum += (2 - abs(x)) * (2 - abs(y)) *
             texelFetch(photo, clamp(at + ivec2(x, y), ivec2(0), last), 0);
  imageStore(blurred, at, sum / 16);
}
