#include "manifest/verify/answer_groups.hpp"

#include <zlib.h>

#include <algorithm>

#include "data/closeness.hpp"

namespace vkbench::manifest {
namespace {

using ExpectedOutput = AnswerGroups::ExpectedOutput;

/// Each of two right answers may be off by the tolerance, in opposite ways.
Tolerance tolerance_between(const Tolerance& one, const Tolerance& other) {
  const auto twice_the_wider = [](auto first, auto second) {
    auto wider = std::max(first, second);
    if (wider) *wider = std::max(*wider, 2 * *wider);
    return wider;
  };
  return {twice_the_wider(one.ulp, other.ulp), twice_the_wider(one.absolute, other.absolute),
          twice_the_wider(one.relative, other.relative)};
}

/// The bytes up to the end of the last element that counts.
std::span<const std::byte> counted_part(const ExpectedOutput& output, const Bytes& content) {
  const Leeway& leeway = output.leeway;
  if (!leeway.length) return content;
  return std::span(content).first(
      leeway.start_of(std::min(length_of(leeway, output.answer), leeway.capacity)));
}

/// Gives `given` whatever the leeway of `output` lets it differ from `right` in.
void apply_leeway(const ExpectedOutput& output, const Tolerance& tolerance,
                  std::span<const std::byte> right, std::span<std::byte> given) {
  ComparedOutput both{output.leeway, tolerance, output.reals, right, given};
  Leeway& leeway = both.leeway;
  if (leeway.is_strict() || right.size() < leeway.header_bytes) return;
  leeway.length.reset();
  if (leeway.element_bytes > 0)
    leeway.capacity =
        std::min(leeway.capacity, (right.size() - leeway.header_bytes) / leeway.element_bytes);
  conform(std::span(&both, 1));
}

/// A buffer may be padded to a whole tile, so an end that is not written does not count.
bool have_same_answer(const ExpectedOutput& one, const ExpectedOutput& other) {
  const Data::Content ones = one.answer.expected.load(), others = other.answer.expected.load();
  const std::span first = counted_part(one, *ones), second = counted_part(other, *others);
  const auto [common, longest] = std::minmax({first.size(), second.size()});
  const auto is_ignored = [&](std::size_t at) {
    return (one.leeway.ignored_bits(at, one.leeway.capacity) |
            other.leeway.ignored_bits(at, other.leeway.capacity)) != std::byte{};
  };
  const bool writes_all = one.answer.unwritten->empty() && other.answer.unwritten->empty();
  if (writes_all && common != longest) return false;
  for (std::size_t at = 0; !writes_all && at < longest; ++at)
    if ((at >= first.size() || one.answer.leaves_alone(at)) !=
            (at >= second.size() || other.answer.leaves_alone(at)) &&
        !is_ignored(at))
      return false;

  const auto right = first.first(common);
  Bytes given(second.begin(), second.begin() + std::ssize(right));
  for (std::size_t at = 0; !writes_all && at < common; ++at)
    if (one.answer.leaves_alone(at)) given[at] = right[at];
  const Tolerance tolerance = tolerance_between(one.tolerance, other.tolerance);
  apply_leeway(one, tolerance, right, given);
  if (other.leeway != one.leeway) apply_leeway(other, tolerance, right, given);
  forgive(tolerance, one.reals, 0, right, given);
  return std::ranges::equal(right, given);
}

program::AnswerIdentity identity_of(const AnswerGroups::Outputs& outputs) {
  program::AnswerIdentity identity;
  for (const ExpectedOutput& output : outputs) {
    const Data::Content content = output.answer.expected.load();
    const std::span<const Bytef> bytes = view_as<Bytef>(counted_part(output, *content));
    identity.group =
        static_cast<std::uint32_t>(crc32_z(identity.group, bytes.data(), bytes.size()));
    const std::vector<bool>& unwritten = *output.answer.unwritten;
    identity.written_bytes +=
        bytes.size() -
        std::count(unwritten.begin(),
                   unwritten.begin() + std::min(std::ssize(unwritten), std::ssize(bytes)), true);
  }
  return identity;
}

}  // namespace

program::AnswerIdentity AnswerGroups::identify(const std::string& label, Outputs outputs) {
  constexpr std::size_t most_groups = 4;  // Two already show that the label cannot be ranked
  if (std::exchange(label_, label) != label) groups_.clear();
  for (Group& group : groups_) {
    // The two sides of `ab` may name their outputs, or order them, differently.
    const auto is_same = [&](const ExpectedOutput& known, const ExpectedOutput& output) {
      if (known.answer.expected.shares_content_with(output.answer.expected)) return true;
      if (Data::Content content = known.answer.expected.load();
          std::ranges::count(group.kept, content) == 0)
        group.kept.push_back(std::move(content));
      return have_same_answer(known, output);
    };
    std::vector<ExpectedOutput> unmatched = outputs;
    const auto finds_match = [&](const ExpectedOutput& known) {
      const auto match = std::ranges::find_if(unmatched, std::bind_front(is_same, known));
      if (match == unmatched.end()) return false;
      unmatched.erase(match);
      return true;
    };
    if (std::ranges::all_of(group.outputs, finds_match) && unmatched.empty()) return group.identity;
  }
  const program::AnswerIdentity identity = identity_of(outputs);
  if (groups_.size() < most_groups) groups_.push_back({std::move(outputs), identity});
  return identity;
}

}  // namespace vkbench::manifest
