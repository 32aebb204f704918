#include "manifest/plan/wiring.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "manifest/plan/kernels.hpp"

namespace vkbench::manifest {
namespace {

using program::TexelUse;
using shader::Binding;
using shader::DescriptorType;

program::TexelUses plain_uses(const Binding& binding) {
  if (!binding.texels) return {};
  if (binding.type != DescriptorType::storage_image &&
      binding.type != DescriptorType::storage_texel_buffer)
    return {TexelUse::sampled};
  program::TexelUses uses{TexelUse::storage};
  if (!binding.texels->format && binding.access.reads) uses.insert(TexelUse::formatless_read);
  if (!binding.texels->format && binding.access.writes) uses.insert(TexelUse::formatless_write);
  return uses;
}

/// The members of one buffer's views go by their bindings' names, so that they differ.
shader::Layout named_after(const std::string& binding, shader::Layout layout) {
  for (shader::Field& field : layout.fields) {
    if (layout.fields.size() == 1)
      field.name = binding;
    else if (!field.name.starts_with(binding + '.'))
      field.name.insert(0, binding + '.');
  }
  return layout;
}

class Wiring {
 public:
  Wiring(const Stage& stage, std::shared_ptr<const shader::Kernel> kernel, bool by_reference,
         WiringContext& context)
      : stage_(&stage),
        context_(&context),
        by_reference_(by_reference),
        guesses_(*kernel, context.scope->find("n").has_value()),
        launch_{{.kernel = {std::move(kernel)}}, stage.name} {}

  Launch launch() && {
    Faults& faults = *context_->faults;
    context_->names->buffers.expect(stage_->bind);
    for (const Binding& binding : interface().bindings) {
      std::vector<Bound> bound;
      if (!binding.is_sampler()) faults.attempt([&] { bound = bind_resources(binding); });
      if (binding.used) launch_.bound.push_back(std::move(bound));
    }
    faults.attempt([&] { wire_samplers(*stage_, *context_, launch_); });
    faults.attempt([&] { set_push_constants(); });
    if (stage_->grid) faults.attempt([&] { set_grid(*stage_->grid); });
    if (stage_->subgroup_size) faults.attempt([&] { set_subgroup_size(*stage_->subgroup_size); });
    return std::move(launch_);
  }

 private:
  const shader::Interface& interface() const { return launch_.kernel->interface; }
  const Scope& scope() const { return *context_->scope; }

  void set_grid(const Grid& grid) {
    if (grid.given == Grid::Given::by_buffer) {
      const std::uint64_t offset = grid.offset ? scope().offset(*grid.offset) : 0;
      const std::vector<Element> named = context_->directory.named_by(grid.setting);
      if (named.size() > 1 || named.front().entry->is_image || offset % 4 != 0)
        grid.setting.place.refuse(
            "'indirect' takes one buffer, and an offset that is a multiple of 4");
      launch_.indirect = {offset, named.front().name()};
      return reach(named.front(), {.way = Use::Way::as_grid,
                                   .kernel = launch_.kernel.get(),
                                   .by_reference = by_reference_,
                                   .view = {offset}});
    }
    for (std::size_t axis = 0; axis < grid.setting.values.size(); ++axis) {
      const std::uint64_t side =
          grid.given == Grid::Given::in_groups ? 1 : launch_.kernel->needs.workgroup[axis];
      launch_.grid[axis] = ceil_div(scope().count(grid.setting, axis), side);
    }
    if (std::log2(launch_.grid[0]) + std::log2(launch_.grid[1]) + std::log2(launch_.grid[2]) > 40)
      grid.setting.place.refuse("that is over the limit of 2^40 workgroups; make it smaller");
  }

  void set_subgroup_size(const Setting& setting) {
    constexpr std::uint64_t largest = 128;
    const std::uint64_t size = scope().count(setting);
    if (!std::has_single_bit(size) || size > largest)
      setting.place.refuse(
          fmt::format("no device has subgroups of {}; use a power of two up to {}", size, largest));
    launch_.subgroup_size = static_cast<std::uint32_t>(size);
  }

  void set_push_constants() {
    constexpr std::uint64_t most_push_bytes = 64 * KiB;
    const shader::Layout& layout = interface().push;
    if (layout.fixed_bytes > most_push_bytes)
      stage_->place.refuse(launch_.kernel->name +
                           " has more push constants than any device; use a buffer");
    const Settings settings = joined(stage_->push, context_->manifest->push);
    launch_.push.resize(ceil_div(layout.fixed_bytes, sizeof(std::uint32_t)));
    NameCheck& names = context_->names->push;
    names.expect(settings);
    for (const shader::Field& field : layout.fields) {
      names.find(settings, {{field.name}});
      for (const std::string& key : MemberValues::keys_for(field)) names.accept(settings, key);
      context_->faults->attempt([&] { set_push_constant(field, settings); });
    }
  }

  void set_push_constant(const shader::Field& field, const Settings& settings) {
    const auto values = MemberValues::find(settings, field, scope(), context_->directory);
    if (!values) {
      context_->faults->add(
          stage_->place, fmt::format("{} has the push constant '{}'; give it a value under [push]",
                                     launch_.kernel->name, field.name));
      context_->faults->suggest(Faults::Paste::under_push, guesses_.value_line(field));
      if (context_->directory.find({{Guesses::target_name(field)}}) == nullptr)
        context_->faults->suggest(Faults::Paste::at_end, guesses_.target_tables(field));
      return;
    }
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(launch_.push));
    follow(*values);
    values->require_fit(bytes.size());
    values->store(bytes);
    values->add_addresses(bytes.size(), launch_.push_addresses);
  }

  /// A reference takes the kernel's `bind` for any binding that nothing else describes.
  const Bind* bind_for(const Binding& binding) const {
    NameCheck& names = context_->names->buffers;
    const std::vector<Stage>& kernel = context_->manifest->stages;
    const Bind* own = names.find(stage_->bind, binding.names);
    return own == nullptr && by_reference_ && kernel.size() == 1 &&
                   context_->directory.find(binding.names) == nullptr
               ? names.find(kernel.front().bind, binding.names)
               : own;
  }

  View view_of(const ViewEntry& entry, const Binding& binding) const {
    const std::optional<Setting>& misplaced =
        binding.is_image() ? (entry.offset ? entry.offset : entry.size) : entry.level;
    if (misplaced)
      misplaced->place.refuse(fmt::format("'{}' is a {} in {}, which takes no '{}'; remove that",
                                          binding.names.best(), name_of(binding.type),
                                          launch_.kernel->name, misplaced->name));
    View view{entry.offset ? scope().offset(*entry.offset) : 0};
    if (entry.size) view.size = scope().count(*entry.size);
    if (entry.level) view.level = std::min<std::uint64_t>(scope().offset(*entry.level), UINT32_MAX);
    return view;
  }

  std::vector<std::pair<Element, View>> views_for(const Binding& binding, const Bind* bind) {
    std::vector<std::pair<Element, View>> views;
    if (bind == nullptr)
      for (const Element& element : elements_for(binding)) views.emplace_back(element, View{});
    for (std::size_t index = 0; bind != nullptr && index < bind->values.size(); ++index)
      for (const Element& element : context_->directory.named_by(
               {bind->name, bind->place, {bind->values[index]}, bind->listed},
               binding.array_length.value_or(0)))
        views.emplace_back(element, view_of(bind->views[index], binding));
    return views;
  }

  std::vector<Element> elements_for(const Binding& binding) {
    const std::uint32_t length = binding.array_length.value_or(0);
    if (binding.is_image()) context_->names->images.find({}, binding.names);
    if (const ResourceEntry* entry = context_->directory.find(binding.names))
      return context_->directory.elements_of(*entry, length);
    if (!binding.used) return {};
    context_->faults->add(
        stage_->place,
        fmt::format("{} uses the {} '{}'; add [{}.{}]", launch_.kernel->name,
                    binding.is_image() ? "image" : "buffer", binding.names.best(),
                    binding.is_image() ? "images" : "buffers", toml_key(binding.names.best())));
    context_->faults->suggest(Faults::Paste::at_end, guesses_.tables(binding));
    return {};
  }

  std::vector<Bound> bind_resources(const Binding& binding) {
    const Bind* bind = bind_for(binding);
    const std::vector<std::pair<Element, View>> elements = views_for(binding, bind);
    std::vector<Bound> bound;
    for (const auto& [element, view] : elements) {
      const std::string& name = bind != nullptr ? bind->name : element.entry->name;
      const shader::Layout& layout = binding.layout_named(name);
      const Use use{.way = Use::Way::bound,
                    .kernel = launch_.kernel.get(),
                    .by_reference = by_reference_,
                    .binding = &binding,
                    .layout = view.is_part_of_a_buffer() ? named_after(name, layout) : layout,
                    .view = view,
                    .writable = binding.writable,
                    .place = bind != nullptr ? &bind->place : nullptr};
      if (binding.used)
        reach(element, use);
      else
        note_use(element, use);
      bound.push_back({element.name(), element.entry->sampler, plain_uses(binding), view});
    }
    const std::uint32_t wanted = binding.array_length.value_or(1);
    if (binding.used && !elements.empty() && wanted != 0 && elements.size() != wanted)
      elements.front().first.entry->place.refuse(
          fmt::format("{} takes {} for '{}', and is given {}; check `array` and `bind`",
                      launch_.kernel->name, wanted, binding.names.best(), elements.size()));
    return bound;
  }

  void note_use(const Element& element, const Use& use) {
    context_->names->of(*element.entry).mark_found(element.entry->name, element.entry->place);
    context_->uses[element].push_back(use);
  }

  /// Notes that the launch reaches `element`, and every buffer that its addresses lead to.
  void reach(const Element& element, const Use& use) {
    note_use(element, use);
    launch_.reached.insert(element.name());
    const ResourceEntry& entry = *element.entry;
    const shader::Layout layout =
        entry.type ? shader::Layout::array_of(entry.name, *entry.type) : use.layout;
    for (const shader::Field& field : layout.fields)
      context_->faults->attempt([&] {
        if (const auto values =
                MemberValues::find(entry.values, field, scope(), context_->directory))
          follow(*values);
      });
  }

  void follow(const MemberValues& values) {
    const shader::Pointee pointee = interface().pointee_of(values.field());
    for (std::size_t index = 0; index < values.targets().size(); ++index)
      if (followed_
              .emplace(values.targets()[index], values.field().pointer_type, values.bits()[index])
              .second)
        reach(values.targets()[index], {Use::Way::by_address,
                                        launch_.kernel.get(),
                                        by_reference_,
                                        nullptr,
                                        pointee.layout.repeated(),
                                        {values.bits()[index]},
                                        pointee.writable});
  }

  const Stage* stage_;
  WiringContext* context_;
  bool by_reference_;
  Guesses guesses_;
  Launch launch_;
  /// The target, pointer type and offset of each address followed, since they may form a cycle.
  std::set<std::tuple<Element, std::uint32_t, std::uint64_t>> followed_;
};

}  // namespace

Launch wire(const Stage& stage, std::shared_ptr<const shader::Kernel> kernel, bool by_reference,
            WiringContext& context) {
  return Wiring(stage, std::move(kernel), by_reference, context).launch();
}

}  // namespace vkbench::manifest
