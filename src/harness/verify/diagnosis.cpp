#include "harness/verify/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace vkbench::harness {
namespace {

bool always_fails(const Record& record) {
  return record.wrong == record.runs && record.runs >= convincing_runs;
}
bool always_passes(const Record& record) { return record.wrong == 0 && record.runs > 0; }
bool is_fixed(const Record& record) { return record.start.is_fixed(); }
bool varies_scratch(const Record& record) { return record.start.scratch != Pattern{}; }
const Pattern& varied(const Record& record) {
  return varies_scratch(record) ? record.start.scratch : record.start.outputs;
}

std::string reads_too_early(const Record& record, std::string_view doubt,
                            std::string_view outcome) {
  return fmt::format(
      "The kernel reads its {0} before writing it{1}: it is {2} that starts as {3}. Have the "
      "kernel "
      "clear it first, or give it a starting value, such as `fill = 0`",
      varies_scratch(record) ? "scratch" : "output", doubt, outcome, varied(record).text);
}

}  // namespace

std::string diagnose(std::span<const Record> records) {
  const auto any = [&](auto holds) { return std::ranges::any_of(records, holds); };
  const auto first = [&](auto holds) {
    const auto found = std::ranges::find_if(records, holds);
    return found != records.end() ? &*found : nullptr;
  };
  const auto has_failed = [](const Record& record) { return record.wrong > 0; };
  if (!any(has_failed) || !any([](const Record& record) { return record.wrong < record.runs; }))
    return {};

  const bool repeatable = !any([](const Record& record) {
    return is_fixed(record) && record.wrong > 0 && record.wrong < record.runs;
  });
  if (repeatable && always_passes(records.front())) {
    const Record* fixed =
        first([](const Record& each) { return is_fixed(each) && always_fails(each); });
    if (const Record* record = fixed != nullptr ? fixed : first(always_fails))
      return reads_too_early(*record, "", "wrong whenever");
    // Random bytes need not fail every time. A race would have struck the other starts too.
    const auto fails_often = [](const Record& record) { return record.wrong >= convincing_runs; };
    const auto fails_though_fixed = [&](const Record& record) {
      return is_fixed(record) && has_failed(record);
    };
    if (const Record* record = first(fails_often); record != nullptr && !any(fails_though_fixed))
      return reads_too_early(*record, "", "often wrong when");
  }
  if (repeatable && always_fails(records.front())) {
    const Record* record =
        first([](const Record& each) { return is_fixed(each) && always_passes(each); });
    if (record == nullptr) return {};  // Right only thanks to what an earlier run left
    return reads_too_early(
        *record, varies_scratch(*record) ? "" : ", or leaves part of it unwritten", "right when");
  }
  return "That points to a race: look for a missing barrier or atomic, or for shared memory that "
         "is read before it is written";
}

}  // namespace vkbench::harness
