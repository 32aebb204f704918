#include <fmt/core.h>

#include "probes/idct/rows.hpp"
#include "program/build.hpp"
#include "program/limits.hpp"
#include "shader/module.hpp"

namespace vkbench::probes {
namespace {

constexpr std::uint32_t idct_bindings = 3;
constexpr std::uint32_t idct_push_words = 4;

/// How a shader breaks the interface in docs/reference/probes.md, or empty. It may leave parts of
/// that unused.
std::string idct_disagreement(const shader::Interface& interface) {
  bool writes_pixels = false;
  for (const shader::Binding& binding : interface.bindings) {
    if (!binding.used) continue;
    if (binding.is_image() || binding.is_sampler() || binding.array_length)
      return fmt::format("'{}' is not a buffer", binding.names.best());
    if (binding.set != 0 || binding.number >= idct_bindings ||
        binding.type != shader::DescriptorType::storage_buffer)
      return fmt::format("'{}' is a {} at set {}, binding {}", binding.names.best(),
                         name_of(binding.type), binding.set, binding.number);
    if (binding.number == 1) writes_pixels = binding.writable;
  }
  if (!interface.pointees.empty()) return "it uses buffer addresses";
  if (!writes_pixels) return "it writes no pixels at binding 1";
  if (interface.push.fixed_bytes > idct_push_words * sizeof(std::uint32_t))
    return fmt::format("it has {} bytes of push constants", interface.push.fixed_bytes);
  for (const shader::Field& field : interface.push.fields)
    if (field.type.is_real() || field.type.bytes != sizeof(std::uint32_t))
      return fmt::format("the push constant '{}' is {}", field.name, field.type.name());
  return {};
}

Shader load_idct_shader(const std::string& path, const DeviceInfo& device) {
  const std::shared_ptr<const shader::Kernel> kernel = shader::Module(path).specialise();
  if (const std::string fault = idct_disagreement(kernel->interface); !fault.empty())
    throw UsageError(fmt::format(
        "'{}' does not fit --spv: {}. Set 0 has storage buffers for coefficients, pixels and "
        "positions at bindings 0, 1 and 2, and the push constants are four uints; for any other "
        "interface, use `vkbench run`",
        path, fault));
  // A shortfall is an error, since a skipped row among the built-in ones would exit with code 0.
  if (const std::optional<program::Shortfall> shortfall =
          program::find_shortfall(kernel->needs, device))
    throw DeviceError(fmt::format("cannot run --spv on {}: {} {}", device.name, kernel->name,
                                  shortfall->after_name));
  return program::shader_of(kernel);
}

Data transposed_blocks(const Data& coefficients) {
  return {coefficients.size(), [coefficients](std::span<std::byte> bytes) {
            const Data::Content source = coefficients.load();
            const auto from = view_as<std::int16_t>(*source);
            const auto to = edit_as<std::int16_t>(bytes);
            for (std::size_t at = 0; at < to.size(); ++at)
              to[at] = from[at / 64 * 64 + at % 8 * 8 + at / 8 % 8];
          }};
}

}  // namespace

Option spv_option() {
  return {.name = "spv",
          .letter = 'S',
          .kind = Option::Kind::path,
          .help = "Also run this shader, SPIR-V or GLSL, as the variant `spv`",
          .is_for_other_rows = true};
}

Option coeff_layout_option() {
  return {.name = "coeff-layout",
          .kind = Option::Kind::choice,
          .help = "How --spv reads a block",
          .fallback = "row-major",
          .choices = {"row-major", "transposed"},
          .sweeps = false,
          .is_for_other_rows = true};
}

Option blocks_per_group_option() {
  return {.name = "blocks-per-group",
          .help = "Blocks for each workgroup of --spv",
          .fallback = "32",
          .max = 65536,
          .sweeps = false,
          .is_for_other_rows = true};
}

UserIdct::UserIdct(const Arguments& arguments, const DeviceInfo& device)
    : blocks_per_group_(static_cast<std::uint32_t>(arguments.numbers("blocks-per-group").front())),
      transposed_(arguments.words("coeff-layout").front() == "transposed") {
  if (const std::optional<std::string> path = arguments.path("spv"))
    shader_ = load_idct_shader(*path, device);
  for (const char* option : {"coeff-layout", "blocks-per-group"})
    if (!shader_ && arguments.given(option))
      throw UsageError(fmt::format("--{} describes your own shader; give --spv as well", option));
}

void UserIdct::add_case(const Frame& frame, std::vector<Case>& cases) const {
  if (!shader_) return;
  const Data coefficients =
      transposed_ ? transposed_blocks(frame.coefficients) : frame.coefficients;
  Case row = frame.make_case("spv", Processor::gpu, [=, *this](Bench& bench) {
    idct_by_position(bench, frame, coefficients, {.shader = *shader_}, blocks_per_group_);
    bench.note(std::string(shader_->name));
  });
  row.params.emplace_back("coeff_layout", std::string(transposed_ ? "transposed" : "row-major"));
  row.params.emplace_back("blocks_per_group", std::uint64_t{blocks_per_group_});
  cases.push_back(std::move(row));
}

}  // namespace vkbench::probes
