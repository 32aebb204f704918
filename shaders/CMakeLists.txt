vkbench_shaders(shaders
  idct_block
  idct_lanes
  idct_pairs
  idct_stepwise=idct_pairs:STEPWISE

  heightfield_heights
  heightfield_heights_even=heightfield_heights:ROUND_TO_EVEN
  heightfield_mesh
  heightfield_mesh_even=heightfield_mesh:ROUND_TO_EVEN
  instances
  instances_even=instances:ROUND_TO_EVEN

  launch_count
  launch_empty

  memcpy

  reduce_tree
  reduce_subgroup=reduce_wide:SUBGROUP
  reduce_ticket=reduce_wide:TICKET=32
  reduce_ticket_subgroup=reduce_wide:TICKET=32:SUBGROUP
  reduce_ticket64_subgroup=reduce_wide:TICKET=64:SUBGROUP

  rig_chain
  rig_evict
)
