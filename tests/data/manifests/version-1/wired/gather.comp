#version 450
#extension GL_EXT_buffer_reference : require
#ifdef BY_ITSELF
#include "host.glsl"
#endif

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Floats { float v[]; };
layout(buffer_reference) readonly buffer Table { Floats ramp; };
layout(push_constant) uniform Push { Table table; };
layout(binding = 0) uniform usampler2D photo;
layout(binding = 1) uniform texture2D tint;
layout(binding = 2) uniform sampler lowest;
layout(binding = 3) uniform usamplerBuffer texels;
layout(binding = 4) readonly buffer Pair { uint v[]; } pair[2];
layout(binding = 5, rgba32f) writeonly uniform image2D result;

void main() {
  ivec2 at = ivec2(gl_WorkGroupID.xy);
  imageStore(result, at,
             vec4(twice(table.ramp.v[4 * at.y + at.x]), textureLod(photo, (at + 0.5) / 2, 0).g,
                  WEIGHT * textureLod(sampler2D(tint, lowest), vec2(0.5), 0).r,
                  100 * texelFetch(texels, 1).r + 10 * pair[0].v[0] + pair[1].v[0]));
}
