#include "interpreter/dispatcher.hpp"

#include <algorithm>

#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

constexpr std::uint64_t room_for_workgroups = 512 * MiB;

std::uint64_t bytes_of_a_workgroup(const Code& code) {
  return std::uint64_t{code.rows + 32} * (code.lanes() + 4) * 8 + 10 * code.shared_bytes +
         4 * code.ops.size();
}

}  // namespace

Dispatcher::Dispatcher(const Launch& launch, WorkgroupOrder order, std::vector<bool>& ran)
    : launch_(&launch),
      order_(std::move(order)),
      ran_(&ran),
      most_begun_(room_for_workgroups / bytes_of_a_workgroup(*launch.code)) {
  if (most_begun_ == 0) throw Unsupported("over 512 MiB of local data in a workgroup");
}

bool Dispatcher::give_turn(Workgroups::iterator workgroup, Meter& meter) {
  const Workgroup::State state = workgroup->run(meter);
  rounds_ = {std::max(rounds_.least, workgroup->rounds().least),
             std::max(rounds_.most, workgroup->rounds().most)};
  if (state == Workgroup::State::finished) {
    ++finished_;
    spare_.splice(spare_.end(), begun_, workgroup);
  }
  return state != Workgroup::State::stopped;
}

bool Dispatcher::retry_waiting(Meter& meter) {
  const std::uint64_t before = finished_;
  begun_.sort([](const Workgroup& a, const Workgroup& b) { return a.number() < b.number(); });
  for (auto workgroup = begun_.begin(); workgroup != begun_.end();)
    if (!give_turn(workgroup++, meter)) return false;
  // They may all be waiting for more workgroups to begin, as at a barrier across the grid.
  if (finished_ == before) allowed_begun_ = std::min(2 * allowed_begun_, most_begun_);
  return true;
}

void Dispatcher::run(Meter& meter, Limits limits) {
  for (bool goes_on = true; goes_on;) {
    meter.set_limit(finished_ < 2 ? limits.for_first_two : limits.usual);
    if (meter.is_spent()) return;
    const std::optional<std::uint64_t> number =
        begun_.size() < std::min(allowed_begun_, most_begun_) ? order_.next() : std::nullopt;
    if (!number) {
      goes_on = !begun_.empty() && retry_waiting(meter);
      continue;
    }
    if (spare_.empty()) spare_.emplace_back(*launch_, *ran_);
    begun_.splice(begun_.begin(), spare_, spare_.begin());
    begun_.front().start(*number);
    goes_on = give_turn(begun_.begin(), meter);
  }
}

std::uint64_t Dispatcher::unfinished_work() const {
  std::uint64_t sum = 0;
  for (const Workgroup& workgroup : begun_) sum += workgroup.work();
  return sum;
}

const Workgroup* Dispatcher::longest_unfinished() const {
  return begun_.empty() ? nullptr : &*std::ranges::max_element(begun_, {}, &Workgroup::work);
}

}  // namespace vkbench::interpreter
