#version 450
// A 3x3 blur with weights 1 2 1, from four samples that each lie between four texels.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D photo;
layout(binding = 1, rgba8) writeonly uniform image2D blurred;

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(at, imageSize(blurred)))) return;
  vec4 sum = vec4(0);
  for (int corner = 0; corner < 4; ++corner)
    sum += textureLod(photo, vec2(at + ivec2(corner % 2, corner / 2)) / textureSize(photo, 0), 0);
  imageStore(blurred, at, sum / 4);
}
