#include "profile/capture/draft.hpp"

#include <fmt/format.h>

#include <cstring>
#include <set>

#include "base/names.hpp"
#include "manifest/read/manifest.hpp"
#include "profile/capture/addresses.hpp"
#include "profile/capture/staging.hpp"
#include "vkbench/error.hpp"

namespace vkbench::profile {
namespace {

using manifest::toml_key;
using manifest::toml_string;

std::string one_or_list(const std::vector<std::string>& values, bool is_list) {
  return is_list || values.size() != 1 ? fmt::format("[{}]", fmt::join(values, ", "))
                                       : values.front();
}

std::string toml_number(const std::string& name, shader::Scalar type, std::uint64_t bits) {
  if (type.kind == shader::Scalar::Kind::unsigned_integer && bits > INT64_MAX)
    throw Unsupported(fmt::format("'{}' is {}, which is more than TOML can hold", name, bits));
  const std::string text = type.text(bits);
  return type.is_real() && text.find_first_of(".en") == text.npos ? text + ".0" : text;
}

TomlLines sampler_keys(const program::Sampler& sampler) {
  TomlLines keys{fmt::format("filter = \"{}\"", name_of(sampler.filter)),
                 fmt::format("address = \"{}\"", name_of(sampler.address))};
  const auto add_if_unusual = [&]<class Choice>(const char* key, Choice choice) {
    if (choice != Choice{}) keys.push_back(fmt::format("{} = \"{}\"", key, name_of(choice)));
  };
  add_if_unusual("mipmap", sampler.mipmap);
  add_if_unusual("reduction", sampler.reduction);
  add_if_unusual("coordinates", sampler.coordinates);
  return keys;
}

bool is_whole_elements(const BufferUse& use) {
  const shader::Layout& layout = use.layout;
  return layout.element_bytes == 0 ||
         (use.range.size - layout.fixed_bytes) % layout.element_bytes == 0;
}

/// The manifest's buffers are the least ranges that hold every use, so uses that overlap share one.
class Drafter {
 public:
  explicit Drafter(const Candidate& candidate)
      : candidate_(&candidate), data_(candidate.plan), uses_(candidate.reach.buffers) {}

  Draft draft() && {
    push_addresses_ = follow(kernel().interface.push, push_bytes(kernel(), state()));
    if (may_load_addresses(kernel()))
      for (std::size_t index = 0; index < uses_.size(); ++index) follow_from(index);
    add_buffers();
    for (const ImageUse& image : candidate_->reach.images) add_image(image);
    for (const program::Sampler& sampler : candidate_->reach.samplers)
      draft_.samplers.emplace_back(unique("sampler"), sampler_keys(sampler));
    for (const auto& [holder, members] : held_addresses_) add_held_addresses(holder, members);
    for (const ReachedBinding& binding : candidate_->reach.bindings) add_bind(binding);
    add_launch();
    add_constants();
    add_push();
    return std::move(draft_);
  }

 private:
  using Members = std::vector<AddressMember>;

  const shader::Kernel& kernel() const { return *candidate_->kernel; }
  const DispatchState& state() const { return candidate_->state; }

  std::string unique(const std::string& wanted) {
    std::string name = wanted;
    for (int count = 2; !names_.insert(name).second; ++count)
      name = fmt::format("{}_{}", wanted, count);
    return name;
  }

  Members follow(const shader::Layout& layout, std::span<const std::byte> bytes) {
    constexpr std::size_t most_uses = 8192;
    Members members = find_addresses(kernel(), state(), layout, bytes);
    for (const AddressMember& member : members) {
      for (BufferUse target : member.targets) {
        if (!followed_.emplace(target.range.buffer, target.range.offset, member.field.pointer_type)
                 .second)
          continue;
        const shader::Layout& held = target.layout;
        if (held.element_bytes > 0 && target.range.size > held.fixed_bytes)
          target.range.size -= (target.range.size - held.fixed_bytes) % held.element_bytes;
        uses_.push_back(std::move(target));
        address_names_[uses_.size() - 1] = member.field.name;
      }
    }
    if (uses_.size() > most_uses) throw Unsupported("it follows too many addresses for a manifest");
    return members;
  }

  void follow_from(std::size_t index) {
    Bytes bytes = data_.before(uses_[index].range);
    const shader::Layout layout = uses_[index].layout;
    if (uses_[index].binding == nullptr)
      bytes.resize(uses_[index].range.size = bytes_with_valid_pointers(state(), layout, bytes));
    if (Members members = follow(layout, bytes); !members.empty())
      held_addresses_[index] = std::move(members);
  }

  std::vector<const BufferUse*> uses_in(const BufferRange& range) const {
    std::vector<const BufferUse*> inside;
    for (const BufferUse& use : uses_)
      if (contains(range, use.range)) inside.push_back(&use);
    return inside;
  }

  std::size_t buffer_at(const BufferRange& place) const {
    const auto found = std::ranges::find_if(covered_, [&](const BufferRange& each) {
      return contains(each, {place.buffer, place.offset, 1});
    });
    return found - covered_.begin();
  }

  /// True if the buffer is just what each of its uses reaches.
  bool needs_no_views(std::size_t buffer) const {
    const std::vector<const BufferUse*> uses = uses_in(covered_[buffer]);
    return std::ranges::all_of(uses, [&](const BufferUse* use) {
      return contains(use->range, covered_[buffer]) && is_whole_elements(*use) &&
             use->layout == uses.front()->layout;
    });
  }

  BufferRange saved_range(std::size_t buffer) const {
    const std::vector<const BufferUse*> uses = uses_in(covered_[buffer]);
    const bool share_a_start = std::ranges::all_of(
        uses, [&](const BufferUse* use) { return use->range.offset == covered_[buffer].offset; });
    return share_a_start ? covered_[buffer] : aligned(covered_[buffer]);
  }

  std::string name_for(const BufferUse& use) const {
    if (use.binding != nullptr) return resource_name(*use.binding);
    const std::string& member = address_names_.at(&use - uses_.data());
    return toml_key(member) == member ? member : "addressed";
  }

  void add_buffers() {
    std::ranges::transform(uses_, std::back_inserter(covered_), &BufferUse::range);
    covered_ = merged(covered_);
    std::ranges::sort(covered_, {}, [&](const BufferRange& each) { return uses_in(each).front(); });
    for (std::size_t index = 0; index < covered_.size(); ++index) {
      const std::vector<const BufferUse*> uses = uses_in(covered_[index]);
      const BufferUse& first = *uses.front();
      DraftResource buffer{.name = unique(name_for(first)),
                           .before = data_.before(saved_range(index)),
                           .is_read = std::ranges::any_of(uses, &BufferUse::reads),
                           .is_written = std::ranges::any_of(uses, &BufferUse::writes)};
      if (buffer.is_written) buffer.after = data_.after(saved_range(index));
      if (needs_no_views(index)) buffer.layout = first.layout;
      if (std::ranges::count(uses, first.format, &BufferUse::format) < std::ssize(uses))
        throw Unsupported(fmt::format("'{}' is bound with two formats", buffer.name));
      if (first.format)
        buffer.keys.push_back(fmt::format("format = \"{}\"", shader::info_of(*first.format).name));
      else if (first.layout.fields.empty())
        buffer.keys.emplace_back("type = \"u8\"");
      add_resource(std::move(buffer));
    }
  }

  void add_image(const ImageUse& use) {
    const shader::ImageShape& shape = use.shape;
    const shader::FormatInfo& format = shader::info_of(shape.format);
    DraftResource image{
        .name = unique(use.name),
        .image = shape,
        .keys = {fmt::format("size = [{}]",
                             fmt::join(std::span(shape.size).first(sides_of(shape.kind)), ", ")),
                 fmt::format("format = \"{}\"", format.name)},
        .before = data_.before(use),
        .after = use.writes ? data_.after(use) : Bytes{},
        .is_read = use.reads,
        .is_written = use.writes,
        .layout = format.layout};
    if (use.declared.value_or(shape.format) != shape.format)
      image.keys.push_back(
          fmt::format("declared_format = \"{}\"", shader::info_of(*use.declared).name));
    if (shape.levels > 1) image.keys.push_back(fmt::format("levels = {}", shape.levels));
    if (use.sampler)
      image.keys.push_back(
          fmt::format("sampler = {{ {} }}", fmt::join(sampler_keys(*use.sampler), ", ")));
    add_resource(std::move(image));
  }

  void add_resource(DraftResource resource) {
    if (resource.after == resource.before) resource.after = {};
    draft_.resources.push_back(std::move(resource));
  }

  std::string address_value(const AddressMember& member) const {
    std::vector<std::string> names;
    std::vector<std::string> offsets;
    for (const BufferUse& target : member.targets) {
      const std::size_t buffer = buffer_at(target.range);
      names.push_back(toml_string(draft_.resources[buffer].name));
      offsets.push_back(std::to_string(target.range.offset - saved_range(buffer).offset));
    }
    const bool has_offsets = std::ranges::count(offsets, "0") < std::ssize(offsets);
    return fmt::format("{{ address = {}{} }}", one_or_list(names, false),
                       has_offsets ? ", offset = " + one_or_list(offsets, false) : "");
  }

  void add_held_addresses(std::size_t holder, const Members& members) {
    const std::size_t index = buffer_at(uses_[holder].range);
    DraftResource& buffer = draft_.resources[index];
    if (!needs_no_views(index) || buffer.is_output())
      throw Unsupported(fmt::format("'{}' holds addresses and {}, which a manifest cannot say",
                                    buffer.name,
                                    buffer.is_output() ? "is written" : "overlaps other data"));
    if (uses_in(covered_[index]).front() != &uses_[holder]) return;
    for (const AddressMember& member : members)
      buffer.keys.push_back(
          fmt::format("values.{} = {}", toml_key(member.field.name), address_value(member)));
  }

  std::string bound_value(const shader::Binding& binding, std::size_t element,
                          bool as_table) const {
    if (binding.is_sampler()) return toml_string(draft_.samplers[element].first);
    if (binding.is_image()) return toml_string(draft_.resources[covered_.size() + element].name);
    const BufferRange& range = uses_[element].range;
    const std::size_t buffer = buffer_at(range);
    const std::string name = toml_string(draft_.resources[buffer].name);
    if (needs_no_views(buffer)) return as_table ? fmt::format("{{ buffer = {} }}", name) : name;
    return fmt::format("{{ buffer = {}, offset = {}, size = {} }}", name,
                       range.offset - saved_range(buffer).offset, range.size);
  }

  void add_bind(const ReachedBinding& reached) {
    const shader::Binding& binding = *reached.binding;
    const bool has_views = !binding.is_sampler() && !binding.is_image() &&
                           std::ranges::any_of(reached.elements, [&](std::size_t element) {
                             return !needs_no_views(buffer_at(uses_[element].range));
                           });
    std::vector<std::string> values;
    values.reserve(reached.elements.size());
    for (const std::size_t element : reached.elements)
      values.push_back(bound_value(binding, element, has_views));
    draft_.bind.push_back(fmt::format("set{}_binding{} = {}", binding.set, binding.number,
                                      one_or_list(values, binding.array_length.has_value())));
  }

  void add_launch() {
    Grid grid = state().grid;
    if (grid == indirect_grid)
      std::memcpy(grid.data(), data_.before(state().indirect).data(), sizeof grid);
    if (std::ranges::count(grid, 0) > 0) throw Unsupported("it was dispatched with no workgroups");
    const KernelFacts& facts = *candidate_->facts;
    TomlLines& keys = draft_.launch;
    if (candidate_->has_other_entries) keys.push_back("entry = " + toml_string(facts.entry));
    if (const std::uint32_t minor = kernel().needs.spirv_minor_version; minor > 3)
      keys.push_back(fmt::format("target = \"vulkan1.{}\"", minor > 5 ? 3 : 2));
    keys.push_back(fmt::format("groups = [{}]", fmt::join(grid, ", ")));
    if (facts.subgroup_size != 0)
      keys.push_back(fmt::format("subgroup_size = {}", facts.subgroup_size));
    if (facts.robust) keys.emplace_back("robust = true");
  }

  void add_constants() {
    for (const shader::Constant& constant : candidate_->constants)
      if (const std::string& name = constant.names.best(); kernel().constants.contains(constant.id))
        draft_.constants.push_back(
            fmt::format("{} = {}", toml_key(name) == name ? name : constant.names.all.back(),
                        toml_number(name, constant.type, kernel().constants.at(constant.id))));
  }

  void add_push() {
    const Bytes bytes = push_bytes(kernel(), state());
    for (const shader::Field& field : kernel().interface.push.fields) {
      const auto addresses = std::ranges::find(push_addresses_, field, &AddressMember::field);
      std::vector<std::string> values;
      if (addresses != push_addresses_.end())
        values.push_back(address_value(*addresses));
      else  // A pointer that leads to no buffer cannot have been followed
        field.for_each(bytes.size(), [&](std::uint64_t at) {
          values.push_back(toml_number(field.name, field.type,
                                       field.pointer_type != 0 ? 0 : field.type.load(bytes, at)));
        });
      draft_.push.push_back(
          fmt::format("{} = {}", toml_key(field.name), one_or_list(values, false)));
    }
  }

  const Candidate* candidate_;
  StagedData data_;
  std::vector<BufferUse> uses_;  ///< Those of the descriptors, and then those of addresses
  std::set<std::tuple<VkBuffer, std::uint64_t, std::uint32_t>> followed_;
  std::map<std::size_t, std::string> address_names_;  ///< The member that led to each such use
  Members push_addresses_;
  std::map<std::size_t, Members> held_addresses_;  ///< By the use that holds them
  std::vector<BufferRange> covered_;               ///< One for each of the draft's buffers
  std::set<std::string> names_;
  Draft draft_;
};

}  // namespace

Draft make_draft(const Candidate& candidate) { return Drafter(candidate).draft(); }

}  // namespace vkbench::profile
