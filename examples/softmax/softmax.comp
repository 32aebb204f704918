#version 450
// The softmax of each row of a matrix, with a workgroup for each row.

const uint lanes = 64;
layout(local_size_x = lanes) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) writeonly buffer Y { float y[]; };
layout(push_constant) uniform Push { uint columns; };

shared float parts[lanes];

// The greatest or the sum of every lane's part.
float combine(float part, bool greatest) {
  uint lane = gl_LocalInvocationID.x;
  barrier();
  parts[lane] = part;
  for (uint step = lanes / 2; step > 0; step /= 2) {
    barrier();
    if (lane < step) {
      float other = parts[lane + step];
      parts[lane] = greatest ? max(parts[lane], other) : parts[lane] + other;
    }
  }
  barrier();
  return parts[0];
}

void main() {
  uint first = gl_WorkGroupID.x * columns + gl_LocalInvocationID.x;
  uint end = (gl_WorkGroupID.x + 1) * columns;

  float top = x[end - 1];
  for (uint i = first; i < end; i += lanes) top = max(top, x[i]);
  top = combine(top, true);

  float sum = 0;
  for (uint i = first; i < end; i += lanes) sum += exp(x[i] - top);
  sum = combine(sum, false);

  for (uint i = first; i < end; i += lanes) y[i] = exp(x[i] - top) / sum;
}
