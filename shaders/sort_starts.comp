#version 450
#extension GL_GOOGLE_include_directive : require
// A workgroup adds up a few digits' counts across all the bands. See sort.glsl.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint DIGITS = 8u;  // For each workgroup
layout(constant_id = 2) const uint BANDS = 1u;
layout(binding = 0) restrict readonly buffer InBand { uint in_band[]; };
// It has one row more, which therefore holds the totals.
layout(binding = 1) restrict writeonly buffer EarlierBands { uint earlier_bands[]; };

#include "group.glsl"
#include "sort.glsl"

// Each invocation takes one digit through one run of bands.
const uint RUNS = gl_WorkGroupSize.x / DIGITS;
const uint RUN = (BANDS + RUNS - 1u) / RUNS;

shared uint run_sums[gl_WorkGroupSize.x];

uint count_in(uint band, uint digit) { return band < BANDS ? in_band[band * RADIX + digit] : 0u; }

void main() {
  uint me = gl_LocalInvocationID.x;
  uint digit = group_index() * DIGITS + me % DIGITS;
  uint first = me / DIGITS * RUN;

  uint run_sum = 0u;
  for (uint step = 0u; step < RUN; ++step) run_sum += count_in(first + step, digit);
  run_sums[me] = run_sum;
  barrier();

  uint sum = 0u;
  for (uint other = me % DIGITS; other < me; other += DIGITS) sum += run_sums[other];
  for (uint step = 0u; step < RUN; ++step) {
    if (first + step < BANDS) earlier_bands[(first + step) * RADIX + digit] = sum;
    sum += count_in(first + step, digit);
  }
  if (me / DIGITS == RUNS - 1u) earlier_bands[BANDS * RADIX + digit] = sum;
}
