#pragma once

#include <array>
#include <optional>

#include "base/arithmetic.hpp"
#include "probes/common/gpu_rows.hpp"
#include "probes/matrix/cpu/matrix.hpp"

// The shaders of `gemm`, and how each is shaped for a device.
namespace vkbench::probes {

/// How much of C a workgroup of `tuned` makes. The sides depend on the shader and the device.
enum class BlockSize : std::uint8_t { large, medium, small };

constexpr auto names_of(BlockSize /*tag*/) { return std::array{"large", "medium", "small"}; }

/// One way to make a product, whose operands are A and B and then C.
struct GemmKernel {
  Arithmetic arithmetic;
  GpuKernel record;
};

GemmKernel tiled_gemm(const cpu::Product& product);

/// With no `block`, it takes the largest that fills the device and fits in its registers.
GemmKernel tuned_gemm(const cpu::Product& product, const DeviceInfo& device,
                      std::optional<BlockSize> block = {});

}  // namespace vkbench::probes
