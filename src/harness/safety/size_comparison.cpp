#include "harness/safety/size_comparison.hpp"

#include <fmt/core.h>

#include <cmath>

#include "data/closeness.hpp"
#include "results/defect_text.hpp"

namespace vkbench::harness {
namespace {

/// The furthest that any real moves between two runs, and whether anything else does.
struct Movement {
  double of_reals = 0;
  bool of_others = false;

  void add(const RealMap& reals, const Bytes& from, Bytes to) {
    for_each_real(reals, 0, from.size(), [&](std::uint64_t at, RealFormat format) {
      const Real before = Real::load(from, at, format);
      const double distance = std::abs(Real::load(to, at, format).value() - before.value());
      if (std::isfinite(distance)) of_reals = std::max(of_reals, distance);
      before.store(to, at);
    });
    of_others = of_others || from != to;
  }
};

class Comparer {
 public:
  Comparer(const program::Program& program, const RoundUp& round_up)
      : program_(&program), round_up_(&round_up) {}

  /// Says where the two first differ, if nothing explains that; otherwise it is empty.
  std::string difference(const SizedAnswer& one, const SizedAnswer& other) {
    Outputs conformed = conformed_to(one.outputs, other.outputs);
    std::size_t next = 0;
    for (const program::Resource& resource : program_->resources) {
      if (resource.role != program::Resource::Role::output) continue;
      const std::size_t index = next++;
      const RealMap reals = resource.real_map ? resource.real_map() : RealMap{};
      const Bytes& first = one.outputs[index];
      Bytes& second = conformed[index];
      if (resource.answer) forgive(resource.answer->tolerance, reals, 0, first, second);
      if (first == second || !upward(one) || !upward(other)) continue;
      // Rounding every step one way moves a sum about as far as any order of its terms can.
      constexpr std::uint64_t margin = 4;
      Movement rounding;
      rounding.add(reals, first, upward(one)->at(index));
      rounding.add(reals, other.outputs[index], upward(other)->at(index));
      if (rounding.of_reals > 0)
        forgive({margin, margin * rounding.of_reals}, reals, 0, first, second);
      if (first != second && !rounding.of_others)
        return fmt::format("{} first differs at byte {}", resource.description,
                           std::ranges::mismatch(first, second).in1 - first.begin());
    }
    return "";
  }

 private:
  Outputs conformed_to(const Outputs& model, Outputs outputs) const {
    std::vector<ComparedOutput> compared;
    for (const program::Resource& resource : program_->resources)
      if (resource.role == program::Resource::Role::output)
        compared.push_back({resource.leeway,
                            resource.answer ? resource.answer->tolerance : Tolerance{},
                            resource.answer ? resource.answer->reals : RealMap{},
                            model[compared.size()], outputs[compared.size()]});
    conform(compared);
    return outputs;
  }

  const std::optional<Outputs>& upward(const SizedAnswer& answer) {
    const std::uint32_t size = answer.sizes.front();
    if (!upward_.contains(size)) upward_[size] = (*round_up_)(size);
    return upward_.at(size);
  }

  const program::Program* program_;
  const RoundUp* round_up_;
  std::map<std::uint32_t, std::optional<Outputs>> upward_;
};

}  // namespace

std::optional<Defect> compare_sizes(const program::Program& program,
                                    std::span<const SizedAnswer> answers,
                                    std::uint32_t fallback_size, const RoundUp& round_up,
                                    Defect suspect) {
  const SizedAnswer& base = *std::ranges::max_element(answers, {}, [=](const SizedAnswer& answer) {
    return std::pair(answer.is_right(), std::ranges::count(answer.sizes, fallback_size));
  });
  Comparer comparer(program, round_up);
  std::vector<std::uint32_t> differing;
  std::string where;
  for (const SizedAnswer& other : answers) {
    if (&other == &base || other.is_right()) continue;
    const std::string difference = comparer.difference(base, other);
    if (!difference.empty()) std::ranges::copy(other.sizes, std::back_inserter(differing));
    if (where.empty()) where = difference;
  }
  if (differing.empty()) return std::nullopt;
  std::ranges::sort(differing);
  suspect.subgroup_size = differing.front();
  suspect.count = 1;
  suspect.message = fmt::format(
      "The answer with subgroups of {} is not the {}one that {} give{}: {}. {}. Go by "
      "gl_SubgroupSize, or give the manifest the `subgroup_size` that the shader needs.",
      sizes_text(differing), base.is_right() ? "right " : "", sizes_text(base.sizes),
      base.sizes.size() == 1 ? "s" : "", where,
      suspect.message.empty()
          ? "This is the first line to use subgroups, and a later one may be at fault"
          : suspect.message);
  return suspect;
}

}  // namespace vkbench::harness
