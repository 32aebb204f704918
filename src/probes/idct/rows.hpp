#pragma once

#include <optional>
#include <vector>

#include "probes/idct/frame.hpp"

// The rows of `idct`: the built-in shaders, the CPU, and a shader of the user's.
namespace vkbench::probes {

/// Declares the work of a shader with the interface in docs/reference/probes.md: `lanes`, or a
/// user's.
void idct_by_position(Bench& bench, const Frame& frame, const Data& coefficients, Dispatch shape,
                      std::uint32_t blocks_per_group);

void idct_tuned(Bench& bench, const Frame& frame);

/// Appends a row for every shape of shader, and then `tuned` and `transfer`.
void add_idct_gpu_rows(std::vector<Case>& cases, const Frame& frame, const Arguments& arguments);

/// Appends `scalar`, `libvpx`, `vector` and `threads`.
void add_idct_cpu_rows(std::vector<Case>& cases, const Frame& frame, const Arguments& arguments);

/// Appends `tuned` and `threads`. Each is verified and timed while the other works on a copy of the
/// frame.
void add_idct_concurrent_rows(std::vector<Case>& cases, const Frame& frame,
                              const Arguments& arguments);

Option idct_shader_setting();
Option spv_option();
Option coeff_layout_option();
Option blocks_per_group_option();

/// The shader that --spv names, if it is given.
class UserIdct {
 public:
  /// Throws UsageError if the shader is invalid or has another interface, and DeviceError if the
  /// device cannot run it.
  UserIdct(const Arguments& arguments, const DeviceInfo& device);

  /// Adds the variant `spv`, if there is a shader.
  void add_case(const Frame& frame, std::vector<Case>& cases) const;

 private:
  std::optional<Shader> shader_;
  std::uint32_t blocks_per_group_;
  bool transposed_;
};

}  // namespace vkbench::probes
