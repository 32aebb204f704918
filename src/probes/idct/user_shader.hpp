#pragma once

#include <optional>
#include <vector>

#include "probes/idct/frame.hpp"

namespace vkbench::probes {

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
