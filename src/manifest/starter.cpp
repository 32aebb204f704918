#include "manifest/starter.hpp"

#include <fmt/format.h>

#include <cctype>

#include "manifest/read/manifest.hpp"
#include "spirv/module.hpp"

namespace vkbench::manifest {
namespace {

using spirv::Block;
using spirv::Field;

/// The problem's size, guessed from the workgroup's shape and from arrays of fixed length.
struct Shape {
  std::size_t dimensions = 1;
  std::uint64_t side = 1 << 20;

  explicit Shape(const spirv::Kernel& kernel) {
    const Extent& workgroup = kernel.needs.workgroup;
    dimensions = workgroup[2] > 1 ? 3 : workgroup[1] > 1 ? 2 : 1;
    // A loop may well run to n in each invocation.
    if (dimensions == 1 && kernel.needs.loops) side = 1 << 12;
    if (dimensions > 1) side = dimensions == 2 ? 256 : 64;
    for (const Block& block : kernel.interface.blocks) {
      if (block.slot.uniform || block.layout.element_bytes > 0 || dimensions > 1) continue;
      for (const Field& field : block.layout.fields)
        if (const std::uint64_t length = field.axes.front().count;
            length >= workgroup[0] && length > 4)
          side = std::min(side, length);
    }
  }

  std::string repeated(const char* word, const char* between) const {
    return fmt::to_string(fmt::join(std::vector(dimensions, word), between));
  }
  std::string elements() const { return repeated("n", " * "); }
};

std::string toml_key(const std::string& name) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return std::ranges::all_of(name, is_bare) ? name : toml_string(name);
}

std::string guess_value(const Field& field, const Shape& shape) {
  std::string name = field.name.substr(field.name.rfind('.') + 1);
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const auto mentions = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto word) { return name.find(word) != name.npos; });
  };
  if (field.type.is_real()) return "2.0";
  if (mentions({"offset", "first", "start", "base", "pad"})) return "0";
  if (field.type.bytes < 4 || mentions({"iter", "step", "round", "repeat", "pass"})) return "1";
  if (mentions({"count", "total", "elem", "num", "len"})) return '"' + shape.elements() + '"';
  const bool is_side = name == "n" || name == "m" || name == "k" || name == "w" || name == "h" ||
                       name.starts_with("ld") || name == "member0" ||
                       mentions({"size", "width", "height", "depth", "row", "col", "dim", "side",
                                 "stride", "pitch", "extent"});
  return is_side ? "\"n\"" : "1";
}

bool is_setting(const Field& field, const Block& block) {
  const bool has_array = block.layout.element_bytes > 0;
  return block.slot.uniform || (has_array && field.offset < block.layout.fixed_bytes);
}

std::string buffer_section(const Block& block, const Shape& shape) {
  const spirv::Layout& layout = block.layout;
  std::string text = fmt::format("\n[buffers.{}]\n", toml_key(block.names.best()));
  if (layout.element_bytes > 0) text += fmt::format("count = \"{}\"\n", shape.elements());
  if (!block.readable) return text;

  bool drawn = false;
  bool real = false;
  std::string values;
  for (const Field& field : layout.fields) {
    if (is_setting(field, block)) {
      values += fmt::format("values.{} = {}\n", toml_key(field.name), guess_value(field, shape));
    } else {
      drawn = true;
      real = real || field.type.is_real();
    }
  }
  if (drawn) text += "random = [1, 100]\n";
  if (real) text += "whole = true  # Whole numbers keep sums and products exact on every device\n";
  return text + values;
}

/// A side of the workgroup that has only an id defaults to 1, which nobody means to run.
spirv::Module::Values starting_constants(const spirv::Module& module) {
  const auto has = [&](const char* name) {
    return std::ranges::any_of(module.constants(),
                               [&](auto& each) { return each.names.has(name); });
  };
  const std::uint64_t side = has("local_size_z") ? 4 : has("local_size_y") ? 8 : 64;
  spirv::Module::Values values;
  for (const spirv::Constant& constant : module.constants()) {
    const bool unset =
        constant.default_bits == 1 && constant.names.best().starts_with("local_size_");
    values[constant.id] = unset ? side : constant.default_bits;
  }
  return values;
}

std::string throughput_section(const spirv::Interface& interface, const Shape& shape) {
  std::uint64_t bytes = 0;
  for (const Block& block : interface.blocks)
    if (block.used)
      bytes += block.layout.element_bytes * (block.readable && block.writable ? 2 : 1);
  std::string text = fmt::format("\n[throughput]\nitems = \"{}\"\n", shape.elements());
  if (bytes > 0)
    text +=
        fmt::format("bytes = \"{} * {}\"  # If each element moves once\n", bytes, shape.elements());
  return text + fmt::format("# operations = \"2 * {}\"\n", shape.elements());
}

}  // namespace

std::string starter_manifest(const std::filesystem::path& shader) {
  const spirv::Module module(shader);
  const spirv::Module::Values constants = starting_constants(module);
  const std::shared_ptr<const spirv::Kernel> kernel = module.specialise(constants);
  const Shape shape(*kernel);

  std::string text = fmt::format(
      "# Sizes and values are guesses: check that they keep the shader inside its buffers.\n"
      "version = {}\nshader = {}\ninvocations = [{}]\n\n[sizes]\nn = {}\n",
      manifest_version, toml_string(shader.filename().string()), shape.repeated("\"n\"", ", "),
      shape.side);
  if (!constants.empty()) text += "\n[constants]  # A list, such as [64, 128], is swept\n";
  for (const spirv::Constant& constant : module.constants())
    text += fmt::format("{} = {}\n", toml_key(constant.names.best()),
                        constant.type.text(constants.at(constant.id)));
  if (!kernel->interface.push.fields.empty()) text += "\n[push]\n";
  for (const Field& field : kernel->interface.push.fields)
    text += fmt::format("{} = {}\n", toml_key(field.name), guess_value(field, shape));
  for (const Block& block : kernel->interface.blocks)
    if (block.used) text += buffer_section(block, shape);
  return text + throughput_section(kernel->interface, shape) +
         "\n[reference]  # Choose one, or give each output `expected = \"FILE\"`\n"
         "# device = \"llvmpipe\"   # The same shader on a second device\n"
         "# shader = \"plain.comp\" # A simpler shader with the same buffers\n";
}

}  // namespace vkbench::manifest
