#pragma once

#include <cstdint>
#include <functional>

namespace vkbench::interpreter {

/// Counts work, in units of about a nanosecond. A budget of those covers the same workgroups on
/// every host, which a budget of time would not.
class Meter {
 public:
  /// `may_go_on` is asked about once a millisecond, and may be empty.
  explicit Meter(std::function<bool()> may_go_on) : may_go_on_(std::move(may_go_on)) {}

  std::uint64_t spent() const { return spent_; }
  void add(std::uint64_t work) { spent_ += work; }
  void set_limit(std::uint64_t limit) { limit_ = limit; }

  bool is_spent() {
    constexpr std::uint64_t between_questions = 1'000'000;
    if (spent_ >= next_question_ && may_go_on_ && !was_stopped_) {
      next_question_ = spent_ + between_questions;
      was_stopped_ = !may_go_on_();
    }
    return was_stopped_ || spent_ >= limit_;
  }

 private:
  std::function<bool()> may_go_on_;
  std::uint64_t spent_ = 0;
  std::uint64_t limit_ = UINT64_MAX;
  std::uint64_t next_question_ = 0;
  bool was_stopped_ = false;
};

}  // namespace vkbench::interpreter
