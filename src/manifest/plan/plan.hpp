#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "manifest/plan/combinations.hpp"
#include "manifest/plan/modules.hpp"
#include "manifest/plan/script.hpp"

namespace vkbench::manifest {

/// The size of the three workgroup counts that an indirect dispatch reads.
inline constexpr std::uint64_t grid_bytes = 3 * sizeof(std::uint32_t);

/// A program::AddressSlot that gives its resource by name.
struct NamedAddress {
  std::uint64_t at = 0;
  std::string resource;

  bool operator==(const NamedAddress&) const = default;
};

/// The values that a resource's starting content is made from, where a sweep can change them.
struct ContentParams {
  std::map<std::string, std::vector<std::uint64_t>> members{};  ///< Each member's bits, by name
  std::vector<shader::Number> range{};  ///< The values of `random` or `fill`
  bool whole = false;
  std::optional<Varied> varied{};
  bool has_file = false;
  std::uint64_t file_offset = 0;
  std::optional<Script> script{};  ///< The one that wrote its file

  bool operator==(const ContentParams&) const = default;
};

/// How an output is compared.
struct OutputCheck {
  OutputTerms terms{};
  Leeway leeway{};
  std::set<std::string> lengths{};  ///< Its members that give a length, and so must be exact
  bool has_own_tolerance = false;

  const Tolerance& tolerance() const { return terms.tolerance; }
  /// The format in which the tolerance takes a field's values; none if they must be exact.
  RealFormat format_of(const shader::Field& field) const;
  bool operator==(const OutputCheck&) const = default;
};

/// One buffer or image.
struct PlannedResource {
  std::string name;
  Place place;
  program::Resource::Role role = program::Resource::Role::output;
  program::ResourceType type{};   ///< Without its uses, which depend on the dispatches
  shader::Layout layout{};        ///< For a buffer that has views, only those that are written
  shader::Layout start_layout{};  ///< The same, but with every view
  bool has_views = false;
  std::optional<ArrayForm> file_form{};  ///< Type and shape of a buffer's starting .npy file
  std::optional<Data> content{};
  std::vector<NamedAddress> addresses{};
  std::optional<Data> expected{};
  bool expects_padding = true;  ///< False if `expected` gives only its values
  ContentParams content_params{};
  bool must_change = false;  ///< Code stores to it, so a check in which none does proves nothing
  OutputCheck check{};

  /// True if either of two resources of one manifest may stand for the other.
  bool is_same(const PlannedResource& other) const;
  std::uint64_t size() const { return bytes_of(type); }
  bool is_output() const { return role == program::Resource::Role::output; }
};

/// The part of a resource that a descriptor reaches.
struct View {
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> size{};   ///< Empty for all that follows the offset
  std::optional<std::uint32_t> level{};  ///< Empty for every level

  bool is_part_of_a_buffer() const { return offset > 0 || size; }
  bool operator==(const View&) const = default;
};

/// What one descriptor holds.
struct Bound {
  std::string resource{};  ///< Empty for a sampler alone
  std::optional<program::Sampler> sampler{};
  program::TexelUses uses{};
  View view{};

  bool operator==(const Bound&) const = default;
};

/// A pointer to a kernel, which compares equal to any other that has the same code.
struct KernelCode : std::shared_ptr<const shader::Kernel> {
  bool operator==(const KernelCode& other) const {
    return get()->entry == other->entry && get()->words == other->words;
  }
};

/// All of a dispatch but its name.
struct LaunchWork {
  KernelCode kernel;
  Extent grid{1, 1, 1};
  std::optional<NamedAddress> indirect{};
  std::uint32_t subgroup_size = 0;
  std::vector<std::uint32_t> push{};
  std::vector<NamedAddress> push_addresses{};
  std::vector<std::vector<Bound>> bound{};  ///< One list for each binding that the kernel uses
  std::set<std::string> reached{};          ///< Every resource that the kernel can access

  bool operator==(const LaunchWork&) const = default;
};
struct Launch : LaunchWork {
  std::string pass;
};

/// Dispatches, with the resources that they reach and every output.
struct Passes {
  std::vector<Launch> launches;
  std::vector<PlannedResource> resources;
  bool robust = false;

  bool reaches(const std::string& name) const;
  /// True if the two must give the same outputs.
  bool same_work(const Passes& other) const;
  shader::Includes includes() const;
};

/// The names of the files that both include, as a list; empty if there are none.
std::string shared_includes(const Passes& one, const Passes& other);

/// One combination of a manifest's sweeps, with nothing left to look up.
struct Plan {
  std::string label;    ///< The manifest's name and sizes
  std::string variant;  ///< The swept defines and constants
  Params params{};
  CaseAxes axes{};
  std::optional<Fault> failure{};  ///< Set if a shader did not compile; the passes are then empty
  Passes kernel{};
  Passes reference{};         ///< Has no launches if no shader is to be run
  shader::Defines defines{};  ///< These three are for a script
  Params sizes{};
  std::vector<std::pair<std::string, std::vector<shader::Number>>> push{};
  std::uint64_t items = 0;
  std::uint64_t bytes = 0;
  std::uint64_t operations = 0;
  std::string note{};     ///< Shown in the case's row
  std::string same_as{};  ///< See Result::same_as
};

/// What planning draws on.
struct PlanSources {
  const Manifest* manifest;
  std::uint64_t seed;
  const os::ProgramRunner* runner;  ///< If it is null, shaders that need a command are passed over
  Modules* modules;
  InputScripts* input_scripts;
};

/// Called before each combination is planned, with its place among them.
using OnPlanning = std::function<void(std::size_t)>;

/// Compiles the shaders, and checks the manifest against them. The plans are of no use if `faults`
/// has any.
std::vector<Plan> make_plans(const PlanSources& sources, std::span<const Combination> combinations,
                             const OnPlanning& on_planning, Faults& faults);

/// Plans one combination, without the checks that need several. Throws UsageError.
Plan make_plan(const PlanSources& sources, const Combination& combination);

}  // namespace vkbench::manifest
