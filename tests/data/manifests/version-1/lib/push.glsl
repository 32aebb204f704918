layout(push_constant) uniform Push {
  uint side;
  ivec2 nudge;
};
