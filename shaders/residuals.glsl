// Adds four residuals to the four 8-bit pixels of a word, and clamps each sum.
uint add_residuals(uint pixels, ivec4 residuals) {
  ivec4 prediction = ivec4(uvec4(pixels, pixels >> 8, pixels >> 16, pixels >> 24) & 255u);
  uvec4 sum = uvec4(clamp(prediction + residuals, 0, 255));
  return sum.x + (sum.y << 8) + (sum.z << 16) + (sum.w << 24);
}
