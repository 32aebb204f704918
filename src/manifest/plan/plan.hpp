#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "manifest/read/manifest.hpp"
#include "spirv/module.hpp"
#include "vkbench/result.hpp"

namespace vkbench::manifest {

struct PlannedBuffer {
  std::string name;
  Workload::Role role = Workload::Role::output;
  std::uint64_t size = 0;
  spirv::Layout layout{};
  std::optional<Data> content{};
  std::optional<Data> expected{};
  std::string recipe{};  ///< The same for any two that start with the same content
};

struct Launch {
  std::string pass;
  std::shared_ptr<const spirv::Kernel> kernel;  ///< The same pointer for the same code
  Extent grid{1, 1, 1};
  std::vector<std::uint32_t> push{};
  std::vector<std::string> buffers{};  ///< For each of the kernel's slots

  bool operator==(const Launch& other) const {
    return kernel == other.kernel && grid == other.grid && push == other.push &&
           buffers == other.buffers;
  }
};

/// Dispatches, with the buffers that they use and every output.
struct Passes {
  std::vector<Launch> launches;
  std::vector<PlannedBuffer> buffers;

  bool binds(const std::string& name) const;
  /// True if the two must give the same outputs.
  bool same_work(const Passes& other) const;
};

/// One combination of a manifest's sweeps, with nothing left to look up.
struct Plan {
  std::string label;    ///< The manifest's name and sizes
  std::string variant;  ///< The swept defines and constants
  Params params{};
  CaseAxes axes{};
  Passes kernel{};
  Passes reference{};  ///< With no launches if nothing is to be run
  std::uint64_t items = 0;
  std::uint64_t bytes = 0;
  std::uint64_t operations = 0;
};

/// Compiles the shaders, and holds the manifest against them. Throws UsageError.
std::vector<Plan> make_plans(const Manifest& manifest, std::uint64_t seed);

}  // namespace vkbench::manifest
