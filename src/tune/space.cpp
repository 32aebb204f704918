#include "tune/space.hpp"

#include <fmt/core.h>

#include <ranges>
#include <set>

#include "base/group_by.hpp"

namespace vkbench::tune {

Space::Space(const Tunable& tunable, const std::vector<Point>& points) {
  const std::vector<Axis> axes = tunable.axes();
  std::vector<Dimension> dimensions;
  for (const Axis& axis : std::views::reverse(axes)) {
    const auto values = static_cast<std::uint32_t>(axis.values.size());
    if (axis.kind != CaseAxis::Kind::setting || values == 1) continue;
    dimensions.insert(dimensions.begin(), {points_to_a_size_, values});
    choices_.insert(choices_.begin(), {axis, dimensions.front()});
    points_to_a_size_ *= values;
  }

  std::set<std::string> labels;  // 1024 and "1K" are one size
  for (std::vector<Point>& members :
       group_by(points, [this](Point point) { return point / points_to_a_size_; }))
    if (labels.insert(tunable.name_at(members.front()).label).second)
      sizes_.push_back({dimensions, std::move(members)});
}

std::optional<std::size_t> Space::size_of(Point point) const {
  const auto found =
      std::ranges::find_if(sizes_, [point](const Lattice& size) { return size.contains(point); });
  return found == sizes_.end() ? std::nullopt : std::optional<std::size_t>(found - sizes_.begin());
}

Point Space::moved_to(std::size_t size, Point point) const {
  return sizes_[size].members.front() / points_to_a_size_ * points_to_a_size_ +
         point % points_to_a_size_;
}

std::vector<Point> Space::sample(std::size_t count) const {
  std::vector<Point> points;
  for (const Lattice& size : sizes_)
    if (points.size() <= count)
      points.insert(points.end(), size.members.begin(),
                    size.members.begin() +
                        static_cast<std::ptrdiff_t>(std::min(size.members.size(), count + 1)));
  if (points.size() <= count) return points;

  std::set<Point> chosen;
  Random random;  // NOLINT: what a kernel is refused for must not depend on a seed
  for (std::size_t turn = 0; chosen.size() < count; ++turn) {
    const Lattice& size = sizes_[turn % sizes_.size()];
    const Point base = turn == 0 ? size.members.front() : size.any(random);
    chosen.insert(base);
    for (const Dimension& along : size.dimensions)
      if (const std::vector<Point> near = size.neighbours(base, along); !near.empty())
        chosen.insert(near[below(near.size(), random)]);
  }
  return {chosen.begin(), chosen.end()};
}

}  // namespace vkbench::tune
