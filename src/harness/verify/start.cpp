#include "harness/verify/start.hpp"

#include <algorithm>
#include <array>

namespace vkbench::harness {
namespace {

using Kind = Pattern::Kind;

/// A minimum, a maximum or a flag that is read too early goes wrong with one of the extremes. Half
/// of what was left keeps a kernel's marks and spoils what they vouch for.
constexpr std::array other_patterns{
    as_left,
    Pattern{Kind::one_word, 0xffffffff, "all one bits"},
    Pattern{Kind::one_word, 0, "zeros"},
    Pattern{Kind::half_random, 0, "the last run left it, with half of the words changed"},
    Pattern{Kind::one_word, 0x7f7fffff, "the highest float"},
    Pattern{Kind::one_word, 0xff7fffff, "the lowest float"},
    Pattern{Kind::one_word, 0x7fffffff, "the highest int"},
    Pattern{Kind::one_word, 0x80000000, "the lowest int"},
    Pattern{Kind::random, 0, "random bytes"}};

std::uint32_t scramble(std::uint32_t word) {
  word = (word ^ (word >> 16)) * 0x85ebca6b;
  word = (word ^ (word >> 13)) * 0xc2b2ae35;
  return word ^ (word >> 16);
}

void draw_words(const Pattern& pattern, std::uint32_t seed, std::uint64_t offset,
                std::span<std::byte> chunk) {
  auto next = [&, index = static_cast<std::uint32_t>(offset / 4) +
                          scramble(seed)](std::uint32_t old) mutable {
    const std::uint32_t random = scramble(++index);
    return pattern.kind == Kind::half_random && scramble(random) % 2 == 0 ? old : random;
  };
  const std::span<std::uint32_t> words = edit_as<std::uint32_t>(chunk);
  if (pattern.is_fixed())
    std::ranges::fill(words, pattern.word);
  else
    std::ranges::transform(words, words.begin(), next);
  std::ranges::fill(chunk.last(chunk.size() % 4), static_cast<std::byte>(pattern.word));
}

void write_pattern(const HeldResource& resource, const Pattern& pattern, std::uint32_t seed) {
  const std::optional<Output>& answer = resource.declared().answer;
  const Data::Content expected = answer ? answer->expected.load() : nullptr;
  const Data::Content poison = answer && answer->poison ? answer->poison->load() : nullptr;
  if (pattern.kind == Kind::wrong && poison) return write_content(*resource.storage(), *poison);

  const auto make = [&](std::uint64_t offset, std::span<std::byte> chunk) {
    if (pattern.kind == Kind::wrong && expected) {
      std::ranges::transform(std::span(*expected).subspan(offset, chunk.size()), chunk.begin(),
                             std::bit_not<>());
      return;
    }
    draw_words(pattern, seed, offset, chunk);
    if (!poison) return;
    const std::byte* right = &(*expected)[offset];
    const std::byte* wrong = &(*poison)[offset];
    for (std::byte& byte : chunk) {
      byte = *wrong++ == *right ? *right : byte;
      ++right;
    }
  };
  if (pattern.kind == Kind::half_random)
    resource.edit_in_chunks(make);
  else
    resource.write_in_chunks(make);
}

}  // namespace

std::vector<Start> starts_for(std::span<const program::Resource> resources) {
  const auto any_undefined = [&](program::Resource::Role role) {
    return std::ranges::any_of(resources, [role](const program::Resource& resource) {
      return resource.role == role && resource.starts_undefined();
    });
  };
  // One at a time, so that a failure points at the one or the other.
  std::vector<Start> starts(1);
  for (const Pattern& pattern : other_patterns) {
    if (any_undefined(program::Resource::Role::scratch)) starts.push_back({.scratch = pattern});
    if (any_undefined(program::Resource::Role::output)) starts.push_back({.outputs = pattern});
  }
  return starts;
}

void write_start(HeldResources resources, const Start& start, std::uint32_t seed) {
  for (const HeldResource& resource : resources) {
    const program::Resource& declared = resource.declared();
    if (const Pattern& pattern = start.for_role(declared.role);
        declared.starts_undefined() && pattern != as_left)
      write_pattern(resource, pattern, seed);
    // The device restores these too, but one that has stopped would leave the last right answer.
    if (declared.in_place() && declared.answer)
      write_content(*resource.storage(), *declared.initial->load());
  }
}

}  // namespace vkbench::harness
