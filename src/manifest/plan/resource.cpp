#include <fmt/format.h>

#include <cmath>

#include "manifest/plan/contents.hpp"
#include "manifest/plan/wiring.hpp"

namespace vkbench::manifest {
namespace {

using Role = program::Resource::Role;

constexpr std::uint64_t largest_resource = 4 * GiB;  // Vulkan's binding ranges have 32 bits

const shader::Texels* texels_of(const Use& use) {
  return use.binding != nullptr && use.binding->texels ? &*use.binding->texels : nullptr;
}

bool is_image(const Use& use) { return use.binding != nullptr && use.binding->is_image(); }

class ResourcePlanner {
 public:
  ResourcePlanner(const Element& element, std::span<const Use> uses, WiringContext& context)
      : entry_(element.entry),
        is_in_array_(element.index.has_value()),
        uses_(uses),
        context_(&context),
        start_(element.file_among(entry_->files)),
        expected_(element.file_among(entry_->expected)),
        defaults_file_(start_ != nullptr ? start_ : expected_),
        planned_{.name = element.name(), .place = entry_->place} {}

  PlannedResource plan(std::uint64_t seed) && {
    require_kind();
    const std::optional<shader::TexelFormat> format = choose_format();
    planned_.layout = format ? shader::info_of(*format).layout : buffer_layout();
    const std::vector<MemberValues> members =
        given_members(*entry_, planned_.layout, *context_->scope, context_->directory);
    if (is_image(uses_.front()))
      planned_.type = program::ImageType{image_shape(texels_of(uses_.front())->kind, *format)};
    else
      planned_.type = program::BufferType{.bytes = buffer_bytes(members), .format = format};
    if (planned_.size() > largest_resource) refuse_oversized();

    const std::optional<Data> start = content_of(start_, "file");
    planned_.expected = content_of(expected_, "expected");
    planned_.expects_padding = expected_ == nullptr || expected_->array() == nullptr;
    if (const NpyFile* array = start_ != nullptr ? start_->array() : nullptr;
        array != nullptr && !entry_->is_image)
      planned_.file_form = {array->type, array->shape};
    require_size();
    if (entry_->has_content())
      add_content(*entry_, *context_->scope, {start, members, seed}, planned_);
    planned_.role = choose_role();
    planned_.must_change = planned_.is_output() && !is_in_array_ && is_stored_to();
    return std::move(planned_);
  }

 private:
  template <class... Values>
  [[noreturn]] void refuse(fmt::format_string<const std::string&, const Values&...> text,
                           const Values&... values) const {
    entry_->place.refuse(fmt::format(text, entry_->name, values...));
  }
  [[noreturn]] void refuse_oversized() const {
    refuse("'{}' is over the limit of {}; make it smaller", size_label(largest_resource));
  }

  /// A texel buffer may stand under either heading.
  void require_kind() const {
    for (const Use& use : uses_) {
      if (is_image(use) ? !entry_->is_image : entry_->is_image && texels_of(use) == nullptr)
        refuse("'{0}' is {1} in {2}; describe it in [{3}.{0}]",
               is_image(use) ? "an image" : "a buffer", use.kernel->name,
               is_image(use) ? "images" : "buffers");
      if (is_image(use) != is_image(uses_.front()) ||
          (is_image(use) && texels_of(use)->kind != texels_of(uses_.front())->kind))
        refuse("'{}' is one kind of image in {} and another in {}; declare it alike",
               uses_.front().kernel->name, use.kernel->name);
    }
  }

  std::optional<shader::TexelFormat> choose_format() const {
    std::optional<shader::TexelFormat> format = entry_->format;
    for (const Use& use : uses_)
      if (const shader::Texels* texels = texels_of(use); texels != nullptr && !format)
        format = texels->format;
    for (const Use& use : uses_) {
      const shader::Texels* texels = texels_of(use);
      if (texels == nullptr) continue;
      if (!format && defaults_file_ != nullptr) format = defaults_file_->format(*texels);
      const std::string_view usual = Guesses::format_for(*texels);
      if (!format)
        refuse("{1} gives '{0}' no format; add one, such as format = \"{2}\"", use.kernel->name,
               usual);
      const shader::FormatInfo& info = shader::info_of(*format);
      if (texels->format.value_or(*format) != *format ||
          info.channel_type().kind != texels->numbers)
        refuse("'{}' is {}, which does not suit {}; use {}\"{}\"", info.name, use.kernel->name,
               texels->format ? "" : "a format like ", usual);
    }
    return format;
  }

  shader::Layout buffer_layout() const {
    if (entry_->type) return shader::Layout::array_of(entry_->name, *entry_->type);
    for (const Use& use : uses_)
      if (!use.layout.fields.empty()) return use.layout;
    if (uses_.front().way == Use::Way::as_grid) return shader::Layout::array_of(entry_->name, {});
    if (defaults_file_ != nullptr && defaults_file_->array() != nullptr)
      return shader::Layout::array_of(entry_->name, defaults_file_->array()->type);
    refuse("{1} does not tell what '{0}' holds; give it a type, such as type = \"f32\"",
           uses_.front().kernel->name);
  }

  shader::ImageShape image_shape(shader::ImageKind kind, shader::TexelFormat format) const {
    const std::size_t sides = sides_of(kind);
    std::optional<Extent> size;
    if (entry_->sides) {
      if (entry_->sides->values.size() > sides)
        refuse("'{}' has {} sides in {}; give it that many", sides, uses_.front().kernel->name);
      size = {1, 1, 1};
      for (std::size_t axis = 0; axis < entry_->sides->values.size(); ++axis)
        size->at(axis) = context_->scope->count(*entry_->sides, axis);
    } else if (defaults_file_ != nullptr) {
      size = at_line([&] { return defaults_file_->sides(kind, format); });
    }
    if (!size)
      refuse("'{}' has no size; add one, such as size = [{}]",
             fmt::to_string(fmt::join(std::vector(sides, 64), ", ")));
    const auto [width, height, depth] = *size;
    if (std::log2(width) + std::log2(height) + std::log2(depth) > 40) refuse_oversized();
    if (kind == shader::ImageKind::cube && (width != height || depth != 6))
      refuse("'{0}' is a cube, which has six square faces; write size = [{1}, {1}, 6]", width);
    return {format, kind, *size};
  }

  std::uint64_t buffer_bytes(std::span<const MemberValues> members) const {
    const shader::Layout& layout = planned_.layout;
    const auto amount = [&](const Setting& setting) {
      if (setting.values.size() > 1)
        refuse("'{}' is a texel buffer, which has one side; give it that");
      return std::min(context_->scope->count(setting), largest_resource + 1);
    };
    if (entry_->bytes) return amount(*entry_->bytes);
    if (const std::optional<Setting>& count = entry_->count ? entry_->count : entry_->sides) {
      if (layout.element_bytes == 0)
        count->place.refuse(
            fmt::format("the shader fixes the size of '{}'; remove its count", entry_->name));
      return layout.fixed_bytes + amount(*count) * layout.element_bytes;
    }
    if (defaults_file_ != nullptr && defaults_file_->bytes()) return *defaults_file_->bytes();
    const std::uint64_t with_one = layout.fixed_bytes + layout.element_bytes;
    for (const MemberValues& member : members)
      if (member.is_list() && member.field().axes.front().count == 0)
        return layout.fixed_bytes + layout.element_bytes * ceil_div(member.bits().size(),
                                                                    member.field().count(with_one));
    // An address often leads to one structure, whose members are all given.
    if (layout.element_bytes == 0 ||
        (uses_.front().way == Use::Way::by_address && !members.empty() && !entry_->is_drawn()))
      return with_one;
    refuse("'{}' has no size; give it a `count` of elements or a `size`");
  }

  /// Runs `body`, and reports a file's error at the entry's line in the manifest.
  template <class Body>
  std::invoke_result_t<Body> at_line(Body body) const {
    try {
      return body();
    } catch (const UsageError& error) {
      entry_->place.refuse(error.what());
    }
  }

  std::optional<Data> content_of(const ContentFile* file, std::string_view key) const {
    if (file == nullptr) return std::nullopt;
    Data data =
        at_line([&] { return file->content_for(planned_.name, planned_.type, planned_.layout); });
    if (data.size() != planned_.size())
      refuse("'{}' has {} bytes, but its `{}` has {}; check its size, and that the file is whole",
             planned_.size(), key, data.size());
    return data;
  }

  void require_size() const {
    const std::uint64_t size = planned_.size();
    for (const Use& use : uses_) {
      const std::uint64_t least =
          use.way == Use::Way::as_grid
              ? grid_bytes
              : std::max<std::uint64_t>(use.layout.fixed_bytes + use.layout.element_bytes, 1);
      if (size < use.offset + least)
        refuse("'{}' has {} bytes, but {} needs at least {}; make it larger", size,
               use.kernel->name, use.offset + least);
    }
    const std::uint64_t element = planned_.layout.element_bytes;
    if (element > 0 && (size - planned_.layout.fixed_bytes) % element != 0)
      refuse("'{}' has {} bytes, but its elements have {} each; give it a whole number of them",
             size, element);
  }

  bool is_written(const Use& use) const {
    if (!use.writable || use.by_reference != uses_.front().by_reference) return false;
    if (texels_of(use) != nullptr) return use.binding->access.writes;
    // Many shaders leave `readonly` out. That is harmless if a reference shader gives every output.
    const Manifest& manifest = *context_->manifest;
    if (!entry_->has_content() || !manifest.reference.stages.empty() || !manifest.has_reference())
      return true;
    return use.binding != nullptr ? use.binding->access.writes
                                  : !manifest.reference.command.empty();
  }

  Role choose_role() const {
    const bool written =
        planned_.addresses.empty() &&
        std::ranges::any_of(uses_, std::bind_front(&ResourcePlanner::is_written, this));
    const Role role =
        entry_->role.value_or(planned_.expected || written ? Role::output : Role::input);
    if (role == Role::input && !entry_->has_content())
      refuse("the input '{}' has no content; give it `random`, `fill`, `file` or `values`");
    if (role == Role::output && !planned_.addresses.empty())
      refuse(
          "'{}' holds addresses, which differ from run to run, so it cannot be compared; make it "
          "an input or scratch");
    return role;
  }

  /// True if the shaders that give the right answer (the reference's, or else the kernel's) write.
  bool is_stored_to() const {
    const bool by_reference = expected_ == nullptr && !context_->manifest->reference.stages.empty();
    return std::ranges::any_of(uses_, [&](const Use& use) {
      return use.by_reference == by_reference && use.binding != nullptr && use.writable &&
             use.binding->access.writes;
    });
  }

  const ResourceEntry* entry_;
  bool is_in_array_;  ///< In an array, a shader's stores may all go to other elements
  std::span<const Use> uses_;
  WiringContext* context_;
  const ContentFile* start_;
  const ContentFile* expected_;
  const ContentFile* defaults_file_;  ///< Gives the format and size if the manifest does not
  PlannedResource planned_;
};

}  // namespace

PlannedResource plan_resource(const Element& element, std::span<const Use> uses,
                              WiringContext& context, std::uint64_t seed) {
  return ResourcePlanner(element, uses, context).plan(seed);
}

}  // namespace vkbench::manifest
