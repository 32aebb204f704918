// The height of the terrain. It follows geometry-inl.hpp operation for operation.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint SIDE = 1024u;
layout(push_constant) uniform Push { float amplitude; };

// The offset along one of eight directions. Each table has two bits for each direction, which at
// the top of a float read as 2, 0 or -2.
float slope(uint corner_hash, float x, float z) {
  uint shift = (corner_hash & 7u) << 1;
  float along_x = uintBitsToFloat((0x53f10000u << shift) & 0xc0000000u);
  float along_z = uintBitsToFloat((0x153f0000u << shift) & 0xc0000000u);
  precise float result = (along_x * x + along_z * z) * ((corner_hash & 1u) != 0u ? 0.35355339 : 0.5);
  return result;
}

float fade(float f) {
  precise float t = f * f * f * ((f * 6.0 - 15.0) * f + 10.0);
  return t;
}

float blend(float a, float b, float t) {
  precise float result = a + (b - a) * t;
  return result;
}

// For x and z that are not negative.
float gradient_noise(float x, float z) {
  uint cx = uint(x);
  uint cz = uint(z);
  precise float fx = x - float(cx);
  precise float fz = z - float(cz);
  precise float gx = fx - 1.0;
  precise float gz = fz - 1.0;
  float t = fade(fx);
  float near = blend(slope(hash2(cx, cz), fx, fz), slope(hash2(cx + 1u, cz), gx, fz), t);
  float far = blend(slope(hash2(cx, cz + 1u), fx, gz), slope(hash2(cx + 1u, cz + 1u), gx, gz), t);
  precise float result = blend(near, far, fade(fz)) * 1.4142;
  return result;
}

float terrain_height(float base, uint column, uint row) {
  precise float x = float(column) * 0.01;
  precise float z = float(row) * 0.01;
  precise float weight = 0.5;
  precise float sum = 0.0;
  [[unroll]] for (int octave = 0; octave < 4; ++octave) {
    sum = sum + gradient_noise(x, z) * weight;
    x = x * 2.0;
    z = z * 2.0;
    weight = weight * 0.5;
  }
  precise float height = base + sum * amplitude;
  return height;
}
