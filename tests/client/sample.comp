#version 450

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D pyramid;
layout(binding = 1) uniform texture2D photo;
layout(binding = 2) uniform sampler lens;
layout(binding = 3) uniform samplerBuffer weights;
layout(binding = 4, rgba8) writeonly uniform image2D pictures[2];

void write(int picture, ivec2 at, vec4 colour) { imageStore(pictures[picture], at, colour); }

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  vec2 place = vec2(at) / 11;
  write(0, at, textureLod(pyramid, place, at.x % 2) * texelFetch(weights, at.y));
  write(1, at, textureLod(sampler2D(photo, lens), place, 0));
}
