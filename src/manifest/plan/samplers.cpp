#include <fmt/format.h>

#include "manifest/plan/wiring.hpp"

namespace vkbench::manifest {
namespace {

using program::Sampler;
using program::TexelUse;
using shader::Binding;
using shader::DescriptorType;

class SamplerWiring {
 public:
  SamplerWiring(const Stage& stage, WiringContext& context, Launch& launch)
      : stage_(&stage), context_(&context), launch_(&launch) {
    for (const Binding& binding : launch.kernel->interface.bindings)
      if (binding.used) used_.push_back(&binding);
  }

  void bind_samplers() {
    const auto is_real = [](const Binding& image) {
      return image.texels->numbers == shader::Scalar::Kind::real;
    };
    for_each_bound(DescriptorType::image_with_sampler, [&](const Binding& image, Bound& bound) {
      bound.sampler = bound.sampler.value_or(Sampler{});
      bound.sampler->integer_border = !is_real(image);
      add_sampling(image, *bound.sampler, bound);
    });

    std::set<Sampler> of_images;
    bool any_real = false;
    for_each_bound(DescriptorType::sampled_image, [&](const Binding& image, const Bound& bound) {
      if (bound.sampler) of_images.insert(*bound.sampler);
      any_real |= is_real(image);
    });
    std::set<Sampler> separate;
    for (std::size_t slot = 0; slot < used_.size(); ++slot) {
      if (!used_[slot]->is_sampler()) continue;
      for (Sampler sampler : samplers_for(*used_[slot], of_images)) {
        sampler.integer_border = !any_real;
        launch_->bound[slot].push_back({.sampler = sampler});
        separate.insert(sampler);
      }
    }
    // An image that names no sampler may meet any of them.
    for_each_bound(DescriptorType::sampled_image, [&](const Binding& image, Bound& bound) {
      if (const std::optional<Sampler> own = std::exchange(bound.sampler, {}))
        add_sampling(image, *own, bound);
      else if (is_real(image))
        for (const Sampler& sampler : separate) add_sampling(image, sampler, bound);
    });
  }

 private:
  /// Calls `visit(binding, bound)` for each descriptor of this type.
  template <class Visit>
  void for_each_bound(DescriptorType type, const Visit& visit) {
    for (std::size_t slot = 0; slot < used_.size(); ++slot)
      if (used_[slot]->type == type)
        for (Bound& bound : launch_->bound[slot]) visit(*used_[slot], bound);
  }

  std::vector<Sampler> samplers_for(const Binding& binding, const std::set<Sampler>& of_images) {
    const Setting* bind = context_->names->buffers.find(stage_->bind, binding.names);
    context_->names->samplers.find({}, binding.names);
    std::vector<Sampler> samplers;
    for (const Literal& name : bind != nullptr ? bind->values : std::vector<Literal>{}) {
      const std::optional<Sampler> named = find_sampler({{literal_text(name)}});
      if (!named)
        bind->place.refuse(fmt::format("there is no [samplers.{}]; add it", literal_text(name)));
      samplers.push_back(*named);
    }
    if (samplers.empty()) {
      const std::optional<Sampler> named = find_sampler(binding.names);
      if (!named && of_images.size() > 1)
        stage_->place.refuse(
            fmt::format("the images have different samplers, and {0} has one of its own, "
                        "'{1}'; describe that in [samplers.{1}]",
                        launch_->kernel->name, binding.names.best()));
      samplers.push_back(named.value_or(of_images.empty() ? Sampler{} : *of_images.begin()));
    }
    const std::uint32_t wanted = binding.array_length.value_or(1);
    if (wanted != 0 && samplers.size() > 1 && samplers.size() != wanted)
      bind->place.refuse(fmt::format("'{}' takes {} samplers; list that many", bind->name, wanted));
    samplers.resize(std::max<std::size_t>(wanted, samplers.size()), samplers.front());
    return samplers;
  }

  std::optional<Sampler> find_sampler(const shader::Names& names) const {
    for (const SamplerEntry& entry : context_->manifest->samplers) {
      if (!names.has(entry.name)) continue;
      context_->names->samplers.mark_found(entry.name, entry.place);
      return entry.sampler;
    }
    return std::nullopt;
  }

  void add_sampling(const Binding& image, const Sampler& sampler, Bound& bound) const {
    if (sampler.filter == Sampler::Filter::linear || sampler.mipmap == Sampler::Filter::linear)
      bound.uses.insert(TexelUse::filtered);
    if (sampler.reduction != Sampler::Reduction::average) bound.uses.insert(TexelUse::reduced);
    if (sampler.coordinates == Sampler::Coordinates::texels &&
        image.texels->kind > shader::ImageKind::plane)
      stage_->place.refuse(
          fmt::format("only plain 1-D and 2-D images take coordinates in texels, and '{}' is "
                      "neither; remove `coordinates`",
                      bound.resource));
    const ResourceEntry* entry =
        context_->directory.named_by({"", stage_->place, {bound.resource}}).front().entry;
    if (sampler.coordinates == Sampler::Coordinates::texels && entry->levels && !bound.view.level)
      entry->levels->place.refuse(fmt::format(
          "coordinates in texels reach only one level; bind one, as in {{ image = {}, level = 0 }}",
          toml_string(bound.resource)));
  }

  const Stage* stage_;
  WiringContext* context_;
  Launch* launch_;
  std::vector<const Binding*> used_;  ///< In step with the launch's `bound`
};

}  // namespace

void wire_samplers(const Stage& stage, WiringContext& context, Launch& launch) {
  SamplerWiring(stage, context, launch).bind_samplers();
}

}  // namespace vkbench::manifest
