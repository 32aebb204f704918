// How an output is compared, as in check_rules.cpp. Offsets count bytes from the output's start.

layout(binding = 2) readonly buffer Rules {
  uvec2 ulp;
  float absolute;  // Below 0 for none
  float relative;
  uint integer_steps;
  uint leading;   // The lengths of a RealMap's two parts
  uint repeated;  // 0 if every value must be exact
  uint header_bytes;
  uint element_bytes;
  uint masked_bytes;  // How far the mask of ignored bits reaches; 0 if there is none
  uint first_skipped;
  uint skipped_bytes;  // Elements that are past the length, or in any order
  uint table[];        // Bytes: the RealMap, and then the mask
};

uint byte_in_table(uint place) { return bitfieldExtract(table[place / 4u], 8 * int(place % 4u), 8); }

uint ignored_in_byte(uint at) {
  if (at >= masked_bytes) return 0u;
  uint place = at < header_bytes ? at : header_bytes + (at - header_bytes) % element_bytes;
  return byte_in_table(leading + repeated + place);
}
