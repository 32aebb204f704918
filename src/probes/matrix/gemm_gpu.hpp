#pragma once

#include "base/arithmetic.hpp"
#include "probes/common/gpu_rows.hpp"
#include "probes/matrix/cpu/matrix.hpp"

// The shaders of `gemm`, and how each is shaped for a device.
namespace vkbench::probes {

/// One way to make a product, whose operands are A and B and then C.
struct GemmKernel {
  Arithmetic arithmetic;
  GpuKernel record;
};

GemmKernel tiled_gemm(const cpu::Product& product);

/// By default it takes the largest block that fills the device and fits in its registers.
GemmKernel tuned_gemm(const cpu::Product& product, const DeviceInfo& device);

}  // namespace vkbench::probes
