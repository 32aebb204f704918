#pragma once

#include "stats/paired.hpp"

// A search's finalists, which take turns until it is clear which of them is fastest.
namespace vkbench::analysis {

/// Which need another turn, of those that are left. At most `entrants` began.
std::vector<bool> undecided_candidates(std::size_t entrants, Turns turns, const DeviceInfo& device);

/// The run's results that are this search's finalists.
std::vector<const Result*> shortlist_of(const Search& search, const Run& run);

/// Sets the search's winner, and its ties: those that the winner is not shown to beat.
void name_the_winner(Search& search, const Run& run);

/// What was tried and what won, for each of the run's searches. The winners have their rooflines.
std::vector<Verdict> search_verdicts(const Run& run, const std::string& probe);

/// The search's times were brief, and the finals can overturn them. So here each value of a setting
/// has its best finalist's time, or else its own on the finals' scale, and none beats the winner's.
std::vector<SearchedSetting> confirmed_settings(const Search& search, const Run& run);

/// How much slower the best combination gets with the setting's worst value than with its best.
double weight_of(const SearchedSetting& setting);

}  // namespace vkbench::analysis
