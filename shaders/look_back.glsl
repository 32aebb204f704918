// What the shaders share whose workgroups look back over the posts of earlier tiles, as in Merrill
// and Garland's decoupled look-back. This file declares specialisation constants 5 to 8. It needs
// FIRST_TILE, and a buffer with the counter `tickets`.
//
// Vulkan does not promise that other workgroups run while one waits. So none waits for long, and
// one that finds no post does that tile's sums itself, as Smith, Levien and Owens propose.

layout(constant_id = 5) const uint ALL_TILES = 1u;
layout(constant_id = 6) const uint PATIENCE = 1u;     // How many times to read a post
layout(constant_id = 7) const uint STALL_EVERY = 0u;  // One tile in so many seems not to post; 0 for none
layout(constant_id = 8) const bool TAKES_TICKETS = true;

#define RELAXED gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed

bool is_made_to_stall(uint tile) {
  return STALL_EVERY != 0u && tile >= FIRST_TILE && tile % STALL_EVERY == 0u;
}

shared uint ticket;

// Tickets hand the tiles out in order, so that every earlier one has at least been started.
// Without them the answer is the same, but tiles that start early have much to add up again.
uint choose_tile() {
  if (!TAKES_TICKETS) return FIRST_TILE + group_index();
  if (invocation() == 0u) {
    ticket = atomicAdd(tickets, 1u);
    if (ticket == ALL_TILES - 1u) atomicExchange(tickets, 0u);
  }
  barrier();
  return ticket;
}
