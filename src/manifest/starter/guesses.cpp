#include "manifest/starter/guesses.hpp"

#include <fmt/format.h>

#include <cctype>

#include "manifest/plan/members.hpp"

namespace vkbench::manifest {
namespace {

/// A field's own name, in lower case.
class Hint {
 public:
  explicit Hint(const shader::Field& field) : name_(field.name.substr(field.name.rfind('.') + 1)) {
    for (char& c : name_) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }

  bool mentions(std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(words, [&](auto word) { return name_.find(word) != name_.npos; });
  }
  bool is_side() const {
    return name_ == "n" || name_ == "m" || name_ == "k" || name_ == "w" || name_ == "h" ||
           name_.starts_with("ld") || name_ == "member0" ||
           mentions({"size", "width", "height", "depth", "row", "col", "dim", "side", "stride",
                     "pitch", "extent"});
  }

 private:
  std::string name_;
};

/// An expression needs quotes, and a plain number does not.
std::string value_text(const std::string& expression) {
  return expression.find_first_not_of("0123456789") == expression.npos ? expression
                                                                       : toml_string(expression);
}

constexpr std::string_view sampler_lines = "filter = \"nearest\"{}address = \"clamp\"";

std::size_t guess_dimensions(const shader::Kernel& kernel) {
  for (const shader::Binding& binding : kernel.interface.bindings)
    if (binding.is_image() && binding.access.writes && binding.writable)
      return sides_of(binding.texels->kind);
  const Extent& workgroup = kernel.needs.workgroup;
  return workgroup[2] > 1 ? 3 : workgroup[1] > 1 ? 2 : 1;
}

/// The longest side that keeps a line of invocations inside the binding.
std::uint64_t room_in(const shader::Binding& binding, std::uint64_t workgroup_width) {
  if (binding.texels) return sides_of(binding.texels->kind) == 1 ? 4096 : 256;
  std::uint64_t room = UINT64_MAX;
  if (binding.type != shader::DescriptorType::storage_buffer || binding.layout.element_bytes > 0)
    return room;
  for (const shader::Field& field : binding.layout.fields)
    if (const std::uint64_t length = field.axes.front().count;
        length >= workgroup_width && length > 4)
      room = std::min(room, length);
  return room;
}

std::uint64_t guess_side(const shader::Kernel& kernel, std::size_t dimensions) {
  if (dimensions > 1) return dimensions == 2 ? 256 : 64;
  // A loop may well run to n in each invocation.
  std::uint64_t side = kernel.needs.loops ? 1 << 12 : 1 << 20;
  for (const shader::Binding& binding : kernel.interface.bindings)
    side = std::min(side, room_in(binding, kernel.needs.workgroup[0]));
  return side;
}

}  // namespace

Guesses::Guesses(const shader::Kernel& kernel, bool has_n)
    : kernel_(&kernel),
      dimensions_(guess_dimensions(kernel)),
      side_(guess_side(kernel, dimensions_)),
      side_name_(has_n ? "n" : std::to_string(side_)) {}

std::string Guesses::elements() const {
  return fmt::to_string(fmt::join(std::vector(dimensions_, side_name_), " * "));
}

std::string Guesses::list_of_sides(std::size_t count) const {
  return fmt::format("[{}]", fmt::join(std::vector(count, value_text(side_name_)), ", "));
}

bool Guesses::is_address(const shader::Field& field) const {
  if (field.pointer_type != 0) return true;
  if (kernel_->interface.pointees.empty() || !as_addresses(field)) return false;
  const Hint hint(field);
  return hint.mentions({"addr", "ptr", "pointer"}) ||
         (field.type.bytes == 8 && !hint.is_side() &&
          !hint.mentions({"count", "num", "len", "offset", "seed"}));
}

bool Guesses::is_bound(const shader::Field& field) const {
  return kernel_->is_stripped && std::ranges::count(kernel_->interface.push.fields, field) > 0 &&
         shader::compared_push_constants(shader::Index(kernel_->words)).contains(field.offset);
}

std::string Guesses::value_of(const shader::Field& field) const {
  if (is_address(field)) return fmt::format("{{ address = {} }}", toml_string(target_name(field)));
  const Hint hint(field);
  if (field.type.is_real())
    return dimensions_ > 1 && hint.mentions({"size", "width", "height"}) ? value_text(side_name_)
                                                                         : "2.0";
  if (hint.mentions({"offset", "first", "start", "base", "pad"})) return "0";
  const bool is_pair = field.axes.back().count > 1;
  if (is_bound(field)) return value_text(side_name_);
  if (field.type.bytes < 4 ||
      hint.mentions({"iter", "step", "round", "repeat", "pass", "filter", "radius"}))
    return "1";
  if (!is_pair && hint.mentions({"count", "total", "elem", "num", "len"}))
    return value_text(elements());
  return hint.is_side() ? value_text(side_name_) : "1";
}

std::string Guesses::value_line(const shader::Field& field) const {
  return fmt::format("{} = {}\n", toml_key(field.name), value_of(field));
}

std::string Guesses::target_name(const shader::Field& field) {
  return field.name.substr(field.name.rfind('.') + 1);
}

std::string Guesses::target_tables(const shader::Field& field) const {
  Seen seen;
  return target_tables(field, seen);
}

std::string Guesses::target_tables(const shader::Field& field, Seen& seen) const {
  if (!is_address(field) || !seen.insert(target_name(field)).second) return "";
  const shader::Pointee pointee = kernel_->interface.pointee_of(field);
  const std::string heading = fmt::format("\n[buffers.{}]\n", toml_key(target_name(field)));
  const bool is_read =
      !pointee.writable || !Hint(field).mentions({"dst", "dest", "out", "result", "target"});
  if (pointee.layout.fields.empty())
    return heading + "type = \"f32\"\n" +
           block_lines(shader::Layout::array_of("", shader::Scalar::of(RealFormat::f32)), false,
                       is_read, kernel_->interface.addressed_steering, seen);
  // One value is the first of many, and a structure with addresses in it is one of a kind.
  const bool is_table =
      pointee.layout.element_bytes == 0 &&
      std::ranges::any_of(pointee.layout.fields, std::bind_front(&Guesses::is_address, this));
  return heading + block_lines(is_table ? pointee.layout : pointee.layout.repeated(), is_table,
                               is_read, kernel_->interface.addressed_steering, seen);
}

std::string Guesses::block_lines(const shader::Layout& layout, bool all_settings, bool is_read,
                                 shader::Steering steering, Seen& seen) const {
  const bool has_array = layout.element_bytes > 0;
  const bool lists_addresses = has_array && is_address(layout.fields.back());
  std::string text =
      has_array ? fmt::format("count = {}\n", lists_addresses ? "1" : value_text(elements())) : "";
  if (!is_read) return text;
  std::vector<shader::Field> drawn;
  std::string values;
  std::string targets;
  for (const shader::Field& field : layout.fields) {
    if (all_settings || is_address(field) || (has_array && field.offset < layout.fixed_bytes)) {
      values += "values." + value_line(field);
      targets += target_tables(field, seen);
    } else {
      drawn.push_back(field);
    }
  }
  return text + (drawn.empty() ? "" : random_lines(drawn, steering)) + values + targets;
}

std::string Guesses::random_lines(std::span<const shader::Field> fields,
                                  shader::Steering steering) const {
  constexpr std::string_view steers = "[1, 100]  # The shader indexes or loops by these\n";
  const auto is_real = [](const shader::Field& field) { return field.type.is_real(); };
  const bool has_reals = std::ranges::any_of(fields, is_real);
  const bool integers_steer = steering.by_integers && !std::ranges::all_of(fields, is_real);
  if (has_reals && steering.by_reals) return fmt::format("random = {}whole = true\n", steers);
  if (!has_reals && integers_steer) return fmt::format("random = {}", steers);

  std::string text = "random = \"varied\"  # Zero, both signs, small values and large ones\n";
  if (integers_steer) text += fmt::format("integers = {}", steers);
  const shader::Needs& needs = kernel_->needs;
  const bool may_add_many = needs.loops || needs.shared_bytes > 0 || needs.uses_subgroups() ||
                            !needs.real_atomics.empty() || !needs.matrix_products.empty();
  const bool has_narrow_reals = std::ranges::any_of(
      fields, [&](const shader::Field& field) { return is_real(field) && field.type.bytes < 4; });
  if (has_reals && may_add_many)
    text += fmt::format("largest = {}  # So that long sums stay exact in any order\n",
                        has_narrow_reals ? 4 : 100);
  return text;
}

std::string Guesses::texel_lines(const shader::Binding& binding) const {
  const shader::Texels& texels = *binding.texels;
  std::string text = !binding.is_image() ? fmt::format("count = {}\n", value_text(elements()))
                     : texels.kind == shader::ImageKind::cube
                         ? fmt::format("size = [{0}, {0}, 6]\n", value_text(side_name_))
                         : fmt::format("size = {}\n", list_of_sides(sides_of(texels.kind)));
  if (!texels.format)
    text += fmt::format("format = \"{}\"  # The shader leaves this open\n", format_for(texels));
  if (binding.type == shader::DescriptorType::image_with_sampler)
    text += fmt::format("sampler = {{ {} }}\n", fmt::format(sampler_lines, ", "));
  if (!binding.access.reads && binding.access.writes) return text;
  const shader::FormatInfo& format =
      *std::ranges::find(shader::texel_formats(), format_for(texels), &shader::FormatInfo::name);
  if (format.channel_type().is_normalised()) return text + "random = \"varied\"\n";
  return text + random_lines(format.layout.fields, binding.steering);
}

std::string Guesses::tables(const shader::Binding& binding) const {
  const std::string name = toml_key(binding.names.best());
  if (binding.is_sampler())
    return fmt::format(
        "\n[samplers.{}]\n{}\n# reduction = \"min\"  # Or \"max\", with filter = \"linear\"\n",
        name, fmt::format(sampler_lines, "\n"));
  std::string text = fmt::format("\n[{}.{}]\n", binding.is_image() ? "images" : "buffers", name);
  if (binding.array_length == 0U) text += "array = 4  # The shader leaves this open\n";
  if (binding.texels) return text + texel_lines(binding);
  if (binding.writable && !binding.access.writes) text += "role = \"input\"\n";
  Seen seen;
  return text + block_lines(binding.layout, binding.type == shader::DescriptorType::uniform_buffer,
                            binding.access.reads || !binding.access.writes, binding.steering, seen);
}

std::string_view Guesses::format_for(const shader::Texels& texels) {
  if (texels.format) return shader::info_of(*texels.format).name;
  if (texels.numbers == shader::Scalar::Kind::real) return "rgba8";
  return texels.numbers == shader::Scalar::Kind::signed_integer ? "rgba8i" : "rgba8ui";
}

}  // namespace vkbench::manifest
