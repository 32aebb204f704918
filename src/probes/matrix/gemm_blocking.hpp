#pragma once

#include "shader/needs.hpp"
#include "vkbench/probe.hpp"

// How the shaders of `gemm` share a product out.
namespace vkbench::probes {

/// A workgroup makes one block of C.
struct BlockShape {
  std::uint32_t rows;
  std::uint32_t columns;
  std::uint32_t invocations;
  std::uint32_t depth = 0;  ///< Quads, of 16 bytes, from each row in a slice of shared memory
  std::uint32_t band = 8;   ///< Rows of blocks that are made together
};

std::vector<Option> block_settings();

/// `shape`, with whatever the user has given those settings. Throws Unsupported.
BlockShape with_block_settings(BlockShape shape, const Bench& bench);

/// A shader and the constants that it takes after those of gemm.glsl.
struct Blocking {
  Shader shader;
  BlockShape shape;
  std::vector<std::uint32_t> constants{};
  std::uint32_t subgroup_size = 0;
  std::string method;
};

/// For a build of gemm_registers.comp. Throws Unsupported if it cannot take that shape.
Blocking register_blocking(const Shader& shader, const BlockShape& shape);

/// For a build of gemm_matrices.comp, with the device's product of these `sides`. Throws likewise.
Blocking matrix_blocking(const Shader& shader, const BlockShape& shape,
                         const shader::MatrixProduct& sides, std::uint32_t lanes);

}  // namespace vkbench::probes
