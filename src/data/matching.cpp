// The elements of both sides are sorted together, and split into clusters that no pair can span:
// first by a hash of their exact bits, and then by each near value in turn. What is left is small,
// or narrow in one value, and gets a maximum bipartite matching.

#include "data/matching.hpp"

#include <algorithm>
#include <atomic>
#include <boost/sort/block_indirect_sort/block_indirect_sort.hpp>
#include <cmath>
#include <numeric>

#include "base/splitmix.hpp"
#include "data/closeness.hpp"
#include "data/parallel.hpp"
#include "os/host_limits.hpp"

namespace vkbench {
namespace {

constexpr std::uint64_t entries_at_a_time = 1 << 16;
constexpr std::uint32_t unpaired = UINT32_MAX;

/// An element of either side.
struct Entry {
  std::int64_t key;
  bool is_actual;
  std::uint32_t index;

  bool operator<(const Entry& other) const { return key < other.key; }
};
using Entries = std::span<Entry>;

std::span<const std::byte> element_of(const ElementArray& array, const Entry& entry) {
  return (entry.is_actual ? array.actual : array.expected)
      .subspan(entry.index * array.exact.size(), array.exact.size());
}

std::uint64_t hash_of(std::span<const ElementArray> arrays, const Entry& entry) {
  std::uint64_t hash = 0;
  for (const ElementArray& array : arrays) {
    const std::span element = element_of(array, entry);
    std::uint64_t word = 0;
    for (std::size_t at = 0; at < element.size(); ++at) {
      word = word << 8 | std::to_integer<std::uint64_t>(element[at] & array.exact[at]);
      if (at % 8 == 7 || at + 1 == element.size()) hash = splitmix64(hash ^ word, at);
    }
  }
  return hash;
}

/// One near value of every element.
struct NearColumn {
  const ElementArray* array;
  ElementArray::NearValue value;

  /// Keys are in the order of the values, and every NaN has the same.
  std::int64_t key_of(const Entry& entry) const {
    const Real real = Real::load(element_of(*array, entry), value.offset, value.format);
    return (std::isnan(real.value()) ? Real::nearest(std::nan(""), value.format) : real).rank();
  }
  Real real(std::int64_t key) const { return Real::of_rank(key, value.format); }
  bool passes(std::int64_t expected, std::int64_t actual) const {
    return is_close(array->tolerance, real(expected), real(actual));
  }
  bool may_pair(const Entry& one, const Entry& other) const {
    return passes(one.key, other.key) || passes(other.key, one.key);
  }
  /// How many tolerances wide a sample of the entries is.
  double spread(Entries entries) const {
    std::int64_t least = INT64_MAX, greatest = INT64_MIN;
    for (std::size_t at = 0; at < entries.size(); at += entries.size() / 64 + 1) {
      least = std::min(least, key_of(entries[at]));
      greatest = std::max(greatest, key_of(entries[at]));
    }
    return Deviation::between(real(least), real(greatest)).share_of(array->tolerance);
  }
};

template <class Key>
void sort_by(Entries entries, const Key& key) {
  const auto set_keys = [&](std::uint64_t first, std::uint64_t count) {
    for (Entry& entry : entries.subspan(first, count)) entry.key = key(entry);
  };
  for_each_chunk(entries.size(), set_keys, entries_at_a_time);
  if (entries.size() <= entries_at_a_time) return std::sort(entries.begin(), entries.end());
  boost::sort::block_indirect_sort(entries.data(), entries.data() + entries.size(),
                                   static_cast<std::uint32_t>(os::usable_cores()));
}

/// Calls `visit` for each run of entries in which all neighbours are `linked`, on several threads.
template <class Linked, class Visit>
void for_each_cluster(Entries entries, const Linked& linked, const Visit& visit) {
  std::vector<std::uint8_t> starts(entries.size(), 1);
  const auto find_starts = [&](std::uint64_t first, std::uint64_t count) {
    for (std::uint64_t at = std::max<std::uint64_t>(first, 1); at < first + count; ++at)
      starts[at] = linked(entries[at - 1], entries[at]) ? 0 : 1;
  };
  for_each_chunk(entries.size(), find_starts, entries_at_a_time);
  const auto visit_those_that_start = [&](std::uint64_t first, std::uint64_t count) {
    for (std::uint64_t at = first; at < first + count; ++at) {
      if (starts[at] == 0) continue;
      const auto rest = std::span(starts).subspan(at + 1);
      visit(entries.subspan(at, 1 + (std::ranges::find(rest, 1) - rest.begin())));
    }
  };
  for_each_chunk(entries.size(), visit_those_that_start, entries_at_a_time);
}

/// Pairs as many as it can of one cluster's elements, which are sorted by `column` if there is one.
template <class Passes>
class ClusterPairing {
 public:
  ClusterPairing(Entries entries, const NearColumn* column, const Passes& passes)
      : column_(column), passes_(&passes), steps_left_(1024 * entries.size() + (1 << 22)) {
    for (const Entry& entry : entries) (entry.is_actual ? actual_ : expected_).push_back(entry);
    partner_of_expected_.assign(expected_.size(), unpaired);
    partner_of_actual_.assign(actual_.size(), unpaired);
  }

  void write_to(std::span<std::uint32_t> sources) && {
    pair_greedily();
    // Once one is surely left over, the output is wrong whatever becomes of the others.
    for (std::uint32_t next = 0; expected_.size() == actual_.size() && next < actual_.size();
         ++next)
      if (partner_of_expected_[next] == unpaired && !augment(next)) break;
    for (std::size_t at = 0; at < expected_.size(); ++at)
      if (partner_of_expected_[at] != unpaired)
        sources[expected_[at].index] = actual_[partner_of_expected_[at]].index;
  }

 private:
  bool is_near(std::uint32_t wanted, const Entry& given) const {
    return column_ == nullptr || column_->passes(expected_[wanted].key, given.key);
  }
  bool is_too_low(std::uint32_t wanted, const Entry& given) const {
    return given.key < expected_[wanted].key && !is_near(wanted, given);
  }
  bool may_try(std::uint32_t wanted, std::uint32_t given) {
    if (given == actual_.size() || steps_left_ == 0) return false;
    --steps_left_;
    return is_near(wanted, actual_[given]);
  }
  void pair(std::uint32_t wanted, std::uint32_t given) {
    partner_of_expected_[wanted] = given;
    partner_of_actual_[given] = wanted;
  }

  /// Each takes the lowest free one that passes, which is the best that can be done in one value.
  void pair_greedily() {
    std::vector<std::uint32_t> links(actual_.size() + 1);  // Each leads towards the next free one
    std::iota(links.begin(), links.end(), 0);
    const auto free_from = [&](std::uint32_t at) {
      while (links[at] != at) at = links[at] = links[links[at]];
      return at;
    };
    std::uint32_t lowest = 0;
    for (std::uint32_t wanted = 0; wanted < expected_.size(); ++wanted) {
      while (lowest < actual_.size() && is_too_low(wanted, actual_[lowest])) ++lowest;
      for (std::uint32_t at = free_from(lowest); may_try(wanted, at); at = free_from(at + 1)) {
        if (!(*passes_)(expected_[wanted], actual_[at])) continue;
        pair(wanted, at);
        links[at] = at + 1;
        break;
      }
    }
  }

  /// Searches breadth first for a chain of exchanges that gives `start` a partner.
  bool augment(std::uint32_t start) {
    reached_from_.resize(actual_.size(), unpaired);
    std::vector<std::uint32_t> reached;
    for (std::size_t next = 0; next <= reached.size(); ++next) {
      const std::uint32_t wanted = next == 0 ? start : partner_of_actual_[reached[next - 1]];
      const auto lowest = std::ranges::partition_point(
          actual_, [&](const Entry& given) { return is_too_low(wanted, given); });
      for (auto at = static_cast<std::uint32_t>(lowest - actual_.begin()); may_try(wanted, at);
           ++at) {
        if (reached_from_[at] != unpaired || !(*passes_)(expected_[wanted], actual_[at])) continue;
        reached_from_[at] = wanted;
        reached.push_back(at);
        if (partner_of_actual_[at] != unpaired) continue;
        while (at != unpaired) {
          const std::uint32_t taker = reached_from_[at];
          pair(taker, std::exchange(at, partner_of_expected_[taker]));
        }
        for (const std::uint32_t each : reached) reached_from_[each] = unpaired;
        return true;
      }
    }
    return false;
  }

  const NearColumn* column_;
  const Passes* passes_;
  std::uint64_t steps_left_;  ///< Or a wrong output could take hours to match
  std::vector<Entry> expected_;
  std::vector<Entry> actual_;
  std::vector<std::uint32_t> partner_of_expected_;
  std::vector<std::uint32_t> partner_of_actual_;
  std::vector<std::uint32_t> reached_from_;
};

class Matcher {
 public:
  Matcher(std::span<const ElementArray> arrays, std::uint64_t count)
      : arrays_(arrays), sources_(count, unpaired) {
    for (const ElementArray& array : arrays)
      for (const ElementArray::NearValue& value : array.near) columns_.push_back({&array, value});
  }

  Matching match() && {
    std::vector<Entry> entries;
    entries.reserve(2 * sources_.size());
    for (std::uint32_t index = 0; index < sources_.size(); ++index)
      for (const bool is_actual : {false, true}) entries.push_back({0, is_actual, index});
    sort_by(entries, [this](const Entry& entry) {
      return static_cast<std::int64_t>(hash_of(arrays_, entry));
    });
    for_each_cluster(
        entries, [](const Entry& one, const Entry& next) { return one.key == next.key; },
        [this](Entries cluster) { refine(cluster, columns_); });
    return with_leftovers();
  }

 private:
  bool passes(const Entry& expected, const Entry& actual) const {
    for (const ElementArray& array : arrays_) {
      const std::span right = element_of(array, expected), given = element_of(array, actual);
      for (std::size_t at = 0; at < right.size(); ++at)
        if (((right[at] ^ given[at]) & array.exact[at]) != std::byte{}) return false;
      for (const auto [offset, format] : array.near)
        if (!is_close(array.tolerance, Real::load(right, offset, format),
                      Real::load(given, offset, format)))
          return false;
    }
    return true;
  }

  /// Sorts the entries by the column in which they are furthest apart, and takes that out.
  static NearColumn sort_by_widest(Entries entries, std::vector<NearColumn>& columns) {
    const auto widest = std::ranges::max_element(
        columns, {}, [&](const NearColumn& column) { return column.spread(entries); });
    const NearColumn column = *widest;
    columns.erase(widest);
    sort_by(entries, std::bind_front(&NearColumn::key_of, column));
    return column;
  }

  /// True if, at a few places, an entry could pair with no more than its neighbours.
  static bool is_narrow(Entries entries, const NearColumn& column) {
    constexpr std::size_t neighbours = 64;
    for (std::size_t at = neighbours; at < entries.size(); at += entries.size() / 256 + 1)
      if (column.may_pair(entries[at - neighbours], entries[at])) return false;
    return true;
  }

  void refine(Entries entries, std::span<const NearColumn> unused) {
    if (entries.size() <= 2 || columns_.empty()) return pair(entries, nullptr);
    std::vector<NearColumn> rest(unused.begin(), unused.end());
    if (rest.empty()) {
      const NearColumn column = sort_by_widest(entries, rest = columns_);
      return pair(entries, &column);
    }
    const NearColumn column = sort_by_widest(entries, rest);
    for_each_cluster(entries, std::bind_front(&NearColumn::may_pair, column), [&](Entries cluster) {
      if (columns_.size() == 1 || is_narrow(cluster, column)) return pair(cluster, &column);
      refine(cluster, rest);
    });
  }

  void pair(Entries entries, const NearColumn* column) {
    if (entries.size() > 2) {
      const auto test = std::bind_front(&Matcher::passes, this);
      return ClusterPairing(entries, column, test).write_to(sources_);
    }
    const auto [expected, actual] = std::ranges::minmax(entries, {}, &Entry::is_actual);
    if (!expected.is_actual && actual.is_actual && passes(expected, actual))
      sources_[expected.index] = actual.index;
  }

  Matching with_leftovers() {
    Matching matching;
    if (std::ranges::count(sources_, unpaired) > 0) {
      std::vector<bool> is_taken(sources_.size());
      for (const std::uint32_t source : sources_)
        if (source != unpaired) is_taken[source] = true;
      for (std::uint32_t index = 0, spare = 0; index < sources_.size(); ++index) {
        if (sources_[index] != unpaired) continue;
        while (is_taken[spare]) ++spare;
        sources_[index] = spare++;
        matching.unmatched.push_back(index);
      }
    }
    matching.sources = std::move(sources_);
    return matching;
  }

  std::span<const ElementArray> arrays_;
  std::vector<NearColumn> columns_;
  std::vector<std::uint32_t> sources_;
};

}  // namespace

Matching match_elements(std::span<const ElementArray> arrays, std::uint64_t count) {
  // Near values are often equal after all, and a hash then serves for them too.
  std::vector<ElementArray> strict(arrays.begin(), arrays.end());
  bool has_near_values = false;
  for (ElementArray& array : strict) {
    for (const auto [offset, format] : std::exchange(array.near, {})) {
      Real{traits_of(format).mask(), format}.store(array.exact, offset);
      has_near_values = true;
    }
  }
  if (has_near_values && may_match(strict, count))
    if (Matching matching = Matcher(strict, count).match(); matching.unmatched.empty())
      return matching;
  return Matcher(arrays, count).match();
}

bool may_match(std::span<const ElementArray> arrays, std::uint64_t count) {
  std::atomic<std::uint64_t> balance = 0;
  const auto add = [&](std::uint64_t first, std::uint64_t length) {
    std::uint64_t sum = 0;
    for (auto index = static_cast<std::uint32_t>(first); index < first + length; ++index)
      sum += hash_of(arrays, {0, true, index}) - hash_of(arrays, {0, false, index});
    balance += sum;
  };
  for_each_chunk(count, add, entries_at_a_time);
  return balance == 0;
}

}  // namespace vkbench
