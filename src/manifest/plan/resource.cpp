#include <fmt/format.h>

#include <cmath>

#include "manifest/plan/contents.hpp"
#include "manifest/plan/views.hpp"

namespace vkbench::manifest {
namespace {

using Role = program::Resource::Role;

constexpr std::uint64_t largest_resource = 4 * GiB;  // Vulkan's binding ranges have 32 bits

const shader::Texels* texels_of(const Use& use) {
  return use.binding != nullptr && use.binding->texels ? &*use.binding->texels : nullptr;
}

bool is_image(const Use& use) { return use.binding != nullptr && use.binding->is_image(); }

bool is_view(const Use& use) {
  return use.way == Use::Way::bound && use.view.is_part_of_a_buffer();
}

class ResourcePlanner {
 public:
  ResourcePlanner(const Element& element, std::span<const Use> uses, WiringContext& context)
      : entry_(element.entry),
        is_in_array_(element.index.has_value()),
        uses_(uses),
        context_(&context),
        start_(element.files_among(entry_->files)),
        expected_(element.files_among(entry_->expected)),
        planned_{.name = element.name(), .place = entry_->place} {}

  PlannedResource plan(std::uint64_t seed) && {
    require_kind();
    take_scripted_file();
    cut_files(std::nullopt);
    const std::optional<shader::TexelFormat> format = choose_format();
    planned_.layout = format ? shader::info_of(*format).layout : buffer_layout();
    planned_.has_views = !format && !entry_->type && std::ranges::any_of(uses_, is_view);
    if (is_image(uses_.front()))
      planned_.type = program::ImageType{image_shape(texels_of(uses_.front())->kind, *format)};
    else
      planned_.type = program::BufferType{.bytes = buffer_bytes(), .format = format};
    if (planned_.size() > largest_resource) refuse_oversized();
    for (const Use& use : uses_) require_view(use);
    planned_.start_layout = planned_.layout;
    if (planned_.has_views) {
      planned_.start_layout = layout_as_read(uses_, planned_.size());
      planned_.layout = layout_as_written(uses_, planned_.size());
    }

    cut_files(planned_.size());
    const std::optional<Data> start = content_of(start_, "file");
    planned_.expected = content_of(expected_, "expected");
    planned_.expects_padding = expected_.empty() || expected_.front().array() == nullptr;
    if (const NpyFile* array = start_.empty() ? nullptr : start_.front().array();
        array != nullptr && !entry_->is_image)
      planned_.file_form = {array->type, array->shape};
    require_size();
    if (has_content())
      add_content(*entry_, *context_->scope, {start, members_of(planned_.start_layout), seed},
                  planned_);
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

  bool has_content() const { return entry_->has_content() || !start_.empty(); }
  /// It gives the format and the size if the manifest does not. Null if there is no file.
  const ContentFile* defaults_file() const {
    return !start_.empty() ? &start_.front() : !expected_.empty() ? &expected_.front() : nullptr;
  }
  std::vector<MemberValues> members_of(const shader::Layout& layout) const {
    return given_members(*entry_, layout, *context_->scope, context_->directory);
  }

  void take_scripted_file() {
    const ScriptedInputs* scripted = context_->scripted.get();
    if (scripted == nullptr || !scripted->files.contains(planned_.name)) return;
    if (!start_.empty() || entry_->is_drawn())
      refuse(
          "'{}' has content here, and the command of [inputs] writes it too; keep one of the two");
    start_ = {scripted->files.at(planned_.name)};
    planned_.content_params.script = scripted->script;
  }

  /// With `file_offset`, a file may hold more than the resource does.
  void cut_files(std::optional<std::uint64_t> size) {
    if (!entry_->file_offset) return;
    if (start_.size() > 1)
      refuse("'{}' has a file for each level, so it takes no 'file_offset'; remove that");
    const std::uint64_t offset = context_->scope->offset(*entry_->file_offset);
    if (!whole_file_) whole_file_ = start_.front();
    start_ = {at_line([&] { return whole_file_->part(offset, size); })};
    planned_.content_params.file_offset = offset;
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
      if (!format && defaults_file() != nullptr) format = defaults_file()->format(*texels);
      const std::string_view usual = Guesses::format_for(*texels);
      if (!format)
        refuse("{1} gives '{0}' no format; add one, such as format = \"{2}\"", use.kernel->name,
               usual);
      const shader::FormatInfo& info = shader::info_of(*format);
      if ((texels->format.value_or(*format) != *format &&
           texels->format != entry_->declared_format) ||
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
    if (defaults_file() != nullptr && defaults_file()->array() != nullptr)
      return shader::Layout::array_of(entry_->name, defaults_file()->array()->type);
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
    } else if (defaults_file() != nullptr) {
      size = at_line([&] { return defaults_file()->sides(kind, format); });
    }
    if (!size)
      refuse("'{}' has no size; add one, such as size = [{}]",
             fmt::to_string(fmt::join(std::vector(sides, 64), ", ")));
    const auto [width, height, depth] = *size;
    if (std::log2(width) + std::log2(height) + std::log2(depth) > 40) refuse_oversized();
    if (kind == shader::ImageKind::cube && (width != height || depth != 6))
      refuse("'{0}' is a cube, which has six square faces; write size = [{1}, {1}, 6]", width);
    shader::ImageShape shape{format, kind, *size};
    if (entry_->levels) shape.levels = level_count(*entry_->levels, shape);
    return shape;
  }

  std::uint32_t level_count(const Setting& levels, const shader::ImageShape& shape) const {
    const std::uint32_t most = shape.most_levels();
    const std::uint64_t count =
        levels.values.front() == Literal("all") ? most : context_->scope->count(levels);
    if (count > most)
      levels.place.refuse(fmt::format(
          "'{}' is down to one texel after {} levels, and cannot have {}; use fewer, or \"all\"",
          entry_->name, most, count));
    return static_cast<std::uint32_t>(count);
  }

  /// Where the furthest view ends; empty unless each use gives its own size.
  std::optional<std::uint64_t> end_of_views() const {
    std::uint64_t end = 0;
    for (const Use& use : uses_) {
      if (!use.view.size) return std::nullopt;
      end = std::max(end, std::min(use.view.offset, largest_resource) +
                              std::min(*use.view.size, largest_resource + 1));
    }
    return end;
  }

  std::uint64_t buffer_bytes() const {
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
    if (defaults_file() != nullptr && defaults_file()->bytes()) return *defaults_file()->bytes();
    if (std::ranges::any_of(uses_, is_view)) {
      if (!end_of_views())
        refuse("'{}' has no size; give it a `size` in bytes, or give each of its views one");
      return *end_of_views();
    }
    const std::vector<MemberValues> members = members_of(layout);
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

  Data content_for(const ContentFile& file, const std::string& name,
                   const program::ResourceType& type, std::string_view key) const {
    Data data = at_line([&] { return file.content_for(name, type, planned_.start_layout); });
    if (data.size() != bytes_of(type))
      entry_->place.refuse(fmt::format(
          "'{}' has {} bytes, but its `{}` has {}; check its size, and that the file is whole",
          name, bytes_of(type), key, data.size()));
    return data;
  }

  std::optional<Data> content_of(std::span<const ContentFile> files, std::string_view key) const {
    if (files.empty()) return std::nullopt;
    const auto* image = std::get_if<program::ImageType>(&planned_.type);
    if (files.size() == 1 &&
        (image == nullptr || image->shape.levels == 1 || files.front().bytes() == planned_.size()))
      return content_for(files.front(), planned_.name, planned_.type, key);

    // A kernel that makes the later levels needs only the earlier ones.
    const bool may_be_short = key == "file" && std::ranges::any_of(uses_, &Use::stores);
    const std::uint32_t levels = image != nullptr ? image->shape.levels : 1;
    if (files.size() > levels || (files.size() < levels && !may_be_short))
      refuse("'{}' has {} levels, but its `{}` gives {}; list a file for each level", levels, key,
             files.size());
    std::vector<Data> parts;
    for (const ContentFile& file : files) {
      const auto level = static_cast<std::uint32_t>(parts.size());
      parts.push_back(content_for(file, fmt::format("{} level {}", planned_.name, level),
                                  program::ImageType{image->shape.level(level)}, key));
    }
    return Data(planned_.size(), [parts](std::span<std::byte> bytes) {
      auto next = bytes.begin();
      for (const Data& part : parts) next = std::ranges::copy(*part.load(), next).out;
      std::fill(next, bytes.end(), std::byte{0xa5});
    });
  }

  static std::uint64_t least_bytes(const Use& use) {
    if (use.way == Use::Way::as_grid) return grid_bytes;
    return std::max<std::uint64_t>(use.layout.fixed_bytes + use.layout.element_bytes, 1);
  }

  void require_view(const Use& use) const {
    const auto& [offset, size, level] = use.view;
    if (const auto* image = std::get_if<program::ImageType>(&planned_.type);
        image != nullptr && level >= image->shape.levels)
      use.place->refuse(fmt::format("'{}' has no level {}; give it levels = {} or more",
                                    entry_->name, *level, std::uint64_t{*level} + 1));
    if (!is_view(use)) return;
    const std::uint64_t all = planned_.size();
    if (offset >= all || size > all - offset)
      use.place->refuse(
          fmt::format("'{}' has {} bytes, too few for a view of {} from byte {} on; make it "
                      "larger, or move the view",
                      entry_->name, all, size ? std::to_string(*size) : "any", offset));
    const std::uint64_t bytes = size.value_or(all - offset);
    if (bytes < least_bytes(use))
      use.place->refuse(
          fmt::format("this view has {} bytes, but {} needs at least {}; make it larger", bytes,
                      use.kernel->name, least_bytes(use)));
    std::uint64_t unit = texels_of(use) != nullptr ? planned_.layout.element_bytes : 1;
    if (bytes % unit != 0)
      use.place->refuse(fmt::format(
          "this view has {} bytes; give it a whole number of texels of {}", bytes, unit));
    for (const shader::Field& field : use.layout.fields)
      unit = std::max<std::uint64_t>(unit, field.type.bytes);
    if (offset % unit != 0)
      use.place->refuse(
          fmt::format("no device can bind this view at byte {}; start it at a multiple of 256, "
                      "which suits them all",
                      offset));
  }

  void require_size() const {
    const std::uint64_t size = planned_.size();
    for (const Use& use : uses_)
      if (size < use.view.offset + least_bytes(use))
        refuse("'{}' has {} bytes, but {} needs at least {}; make it larger", size,
               use.kernel->name, use.view.offset + least_bytes(use));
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
    if (!has_content() || !manifest.reference.stages.empty() || !manifest.has_reference())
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
    if (role == Role::input && !has_content())
      refuse("the input '{}' has no content; give it `random`, `fill`, `file` or `values`{}",
             context_->scripted
                 ? fmt::format(", or have the command of [inputs] save {}.npy", planned_.name)
                 : "");
    if (const std::optional<Setting>& key = entry_->check.first_key; key && role != Role::output)
      key->place.refuse(fmt::format(
          "only an output takes '{}', and '{}' is {}; remove the key, or give it role = \"output\"",
          key->name, entry_->name, role == Role::input ? "an input" : "scratch"));
    if (role == Role::output && !planned_.addresses.empty())
      refuse(
          "'{}' holds addresses, which differ from run to run, so it cannot be compared; make it "
          "an input or scratch");
    return role;
  }

  /// True if the shaders that give the right answer (the reference's, or else the kernel's) write.
  bool is_stored_to() const {
    const bool by_reference = expected_.empty() && !context_->manifest->reference.stages.empty();
    return std::ranges::any_of(
        uses_, [&](const Use& use) { return use.by_reference == by_reference && use.stores(); });
  }

  const ResourceEntry* entry_;
  bool is_in_array_;  ///< In an array, a shader's stores may all go to other elements
  std::span<const Use> uses_;
  WiringContext* context_;
  std::vector<ContentFile> start_;
  std::vector<ContentFile> expected_;
  std::optional<ContentFile> whole_file_;  ///< The one that `file_offset` takes a part of
  PlannedResource planned_;
};

}  // namespace

PlannedResource plan_resource(const Element& element, std::span<const Use> uses,
                              WiringContext& context, std::uint64_t seed) {
  return ResourcePlanner(element, uses, context).plan(seed);
}

}  // namespace vkbench::manifest
