#pragma once

#include "analysis/findings.hpp"

namespace vkbench::report {

/// A finding as the result file keeps it.
struct Wording {
  std::string text;
  Params values{};
};

Wording words_for(const findings::Offload& offload);
Wording words_for(const findings::Crossover& crossover);
Wording words_for(const findings::Concurrent& rates);
Wording words_for(const findings::ClipBlocks& blocks);
Wording words_for(const findings::ClipTime& time);
Wording words_for(const findings::StageOffload& stage);
Wording words_for(const findings::ClipOffload& offload);
Wording words_for(const Search& search);
Wording words_for(const Dropouts& dropouts);
Wording words_for(const findings::Winner& winner);
Wording words_for(const findings::Gain& gain);
Wording words_for(const findings::Overall& overall);
Wording words_for(const findings::Difference& difference);
Wording words_for(const findings::StatChanges& stats);
/// Says what R's band means, unless the noise leaves that open, and then R, its interval and band.
Wording words_for(const analysis::SpeedRatio& r);

/// The verdicts of a run on `device`, with each one's finding put into its text and its values.
std::vector<Verdict> worded(std::vector<Verdict> verdicts, const DeviceInfo& device);

/// Rewords a saved run's offload verdicts, since the text in older files does not define R.
void reword_offload_verdicts(Run& run);

}  // namespace vkbench::report
