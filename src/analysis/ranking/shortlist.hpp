#pragma once

#include "stats/paired.hpp"

// A search's shortlist, whose candidates take turns until it is clear which is fastest.
namespace vkbench::analysis {

/// Marks which of the remaining candidates need another turn. At most `initial_count` began.
std::vector<bool> undecided_candidates(std::size_t initial_count, Turns turns,
                                       const DeviceInfo& device);

/// The run's results that are on this search's shortlist.
std::vector<const Result*> shortlist_of(const Search& search, const Run& run);

/// Sets the search's winner, and its ties: those that the winner is not shown to beat.
void name_the_winner(Search& search, const Run& run);

/// Of the combinations that are on every shortlist, the one whose slowdowns have the least
/// geometric mean. Empty unless there are several searches, each with a winner.
std::optional<Compromise> best_compromise(const Run& run);

/// What was tried and what won, for each of the run's searches. The winners have their rooflines.
std::vector<Verdict> search_verdicts(const Run& run, const std::string& probe);

/// Corrects the search's brief times by the confirmation run. Each value of a setting gets its best
/// candidate's time, or else its own time rescaled to that run, and none beats the winner's.
std::vector<SearchedSetting> confirmed_settings(const Search& search, const Run& run);

/// How much slower the best combination gets with the setting's worst value than with its best.
double weight_of(const SearchedSetting& setting);

}  // namespace vkbench::analysis
