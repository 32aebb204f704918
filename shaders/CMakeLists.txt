vkbench_shaders(shaders
  idct_block
  idct_staged=idct_block:STAGED
  idct_staged_dot=idct_block:STAGED:DOT
  idct_columns
  idct_lanes
  idct_looped
  idct_looped_dot=idct_looped:DOT
  idct_pairs
  idct_stepwise

  gemm_tiled_fp32=gemm_tiled
  gemm_tiled_fp16=gemm_tiled:FP16
  gemm_tiled_bf16=gemm_tiled:BF16
  gemm_tiled_int8=gemm_tiled:INT8
  gemm_registers_fp32=gemm_registers
  gemm_registers_fp16=gemm_registers:FP16
  gemm_registers_bf16=gemm_registers:BF16
  gemm_registers_int8=gemm_registers:INT8
  gemm_registers_dot=gemm_registers:INT8:DOT

  gemv_fp16=gemv:BITS=16
  gemv_fp16_subgroup=gemv:BITS=16:SUBGROUP
  gemv_q8=gemv:BITS=8
  gemv_q8_dot=gemv:BITS=8:SUBGROUP:DOT
  gemv_q4=gemv:BITS=4
  gemv_q4_dot=gemv:BITS=4:SUBGROUP:DOT

  heightfield_heights
  heightfield_heights_even=heightfield_heights:ROUND_TO_EVEN
  heightfield_mesh
  heightfield_mesh_even=heightfield_mesh:ROUND_TO_EVEN
  instances
  instances_even=instances:ROUND_TO_EVEN

  launch_count
  launch_empty

  memcpy

  memory_chase
  memory_read=memory_stream:READ
  memory_write=memory_stream:WRITE
  memory_copy=memory_stream:COPY
  memory_triad=memory_stream:TRIAD
  memory_shared
  memory_image_sample=memory_image:SAMPLE
  memory_image_load=memory_image:LOAD
  memory_image_write=memory_image:WRITE

  peak_fp16=peak_float:BITS=16
  peak_fp32=peak_float:BITS=32
  peak_fp64=peak_float:BITS=64
  peak_int16=peak_integer:BITS=16
  peak_int32=peak_integer:BITS=32
  peak_int64=peak_integer:BITS=64
  peak_dot=peak_integer:BITS=32:DOT
  peak_atomic_global=peak_atomic
  peak_atomic_shared=peak_atomic:SHARED
  peak_matrix_nvidia=peak_matrix:NVIDIA

  reduce_tree
  reduce_subgroup=reduce_wide:SUBGROUP
  reduce_ticket=reduce_wide:TICKET=32
  reduce_ticket_subgroup=reduce_wide:TICKET=32:SUBGROUP
  reduce_ticket64_subgroup=reduce_wide:TICKET=64:SUBGROUP

  scan_totals
  scan_totals_subgroup=scan_totals:SUBGROUP
  scan_tiles
  scan_tiles_subgroup=scan_tiles:SUBGROUP
  scan_single_pass
  scan_single_pass_subgroup=scan_single_pass:SUBGROUP

  sort_count
  sort_starts
  sort_starts_subgroup=sort_starts:SUBGROUP
  sort_keys=sort_scatter
  sort_keys_subgroup=sort_scatter:SUBGROUP
  sort_pairs=sort_scatter:PAIRS
  sort_pairs_subgroup=sort_scatter:PAIRS:SUBGROUP

  vp9_transform_4=vp9_transform:SIDE=4
  vp9_transform_8=vp9_transform:SIDE=8
  vp9_transform_16=vp9_transform:SIDE=16
  vp9_transform_32=vp9_transform:SIDE=32
  vp9_lossless=vp9_transform:SIDE=4:LOSSLESS
  vp9_edge_h4=vp9_loop_filter:WIDTH=4
  vp9_edge_h8=vp9_loop_filter:WIDTH=8
  vp9_edge_h16=vp9_loop_filter:WIDTH=16
  vp9_edge_v4=vp9_loop_filter:WIDTH=4:VERTICAL
  vp9_edge_v8=vp9_loop_filter:WIDTH=8:VERTICAL
  vp9_edge_v16=vp9_loop_filter:WIDTH=16:VERTICAL
  vp9_predict_copy=vp9_predict:ACROSS=0:DOWN=0
  vp9_predict_across=vp9_predict:ACROSS=1:DOWN=0
  vp9_predict_down=vp9_predict:ACROSS=0:DOWN=1
  vp9_predict_both=vp9_predict:ACROSS=1:DOWN=1
  vp9_dot_copy=vp9_predict_dot:ACROSS=0:DOWN=0
  vp9_dot_across=vp9_predict_dot:ACROSS=1:DOWN=0
  vp9_dot_down=vp9_predict_dot:ACROSS=0:DOWN=1
  vp9_dot_both=vp9_predict_dot:ACROSS=1:DOWN=1

  clock_chain
  cache_evict
  check_start
  check_compare
  check_digest
  check_shared

  NEEDS_GLSLANG_13
  gemm_matrices_fp16=gemm_matrices:FP16
  gemm_matrices_int8=gemm_matrices:INT8
  peak_matrix_fp16=peak_matrix
  peak_matrix_int8=peak_matrix:INT8

  NEEDS_GLSLANG_15.3
  gemm_matrices_bf16=gemm_matrices:BF16
  peak_matrix_bf16=peak_matrix:BF16
)
