#pragma once

#include <string>

#include "vkbench/result.hpp"

namespace vkbench::analysis {

/// What the check for undefined behaviour let through.
struct SafetyTerms {
  std::vector<DefectKind> allowed;
  bool robust = false;
  bool was_checked = true;
};

/// What a case that passed had to do, and how strictly that was checked. Two times tell about the
/// code only if they were taken on the same terms.
struct Terms {
  bool verified = false;
  Tolerance tolerance;
  std::optional<CaseWork> work;
  std::uint64_t checked_bytes = 0;  ///< 0 if unknown, as is working_set_bytes
  std::uint64_t working_set_bytes = 0;
  std::optional<std::uint32_t> answer_crc32;  ///< Set if only one answer was right
  std::size_t answer_depends_on = 0;          ///< A hash of the seed, the device and its driver
  std::optional<SafetyTerms> safety{};        ///< Empty if no interpreter looked at it
  std::vector<OutputTerms> outputs{};
};

Terms terms_of(const Result& result, const Run& run);

// Each function describes the change, and returns an empty string if there was none.
std::string how_check_weakened(const Terms& before, const Terms& after);
std::string how_work_changed(const Terms& before, const Terms& after);

}  // namespace vkbench::analysis
