#include "harness/buffers.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/files.hpp"

namespace vkbench::harness {
namespace {

using Role = Workload::Role;

template <class Each>
void for_each_chunk(std::uint64_t size, Each each) {
  for (std::uint64_t offset = 0; offset < size; offset += Storage::chunk_bytes)
    each(offset, std::min<std::size_t>(Storage::chunk_bytes, size - offset));
}

/// Different for each buffer, so that a copy that overruns both of its ends is seen.
Data::Content guard_pattern(std::size_t index) { return Data::random(guard_bytes, index).load(); }

const char* role_name(Role role) {
  constexpr std::array names{"input", "output", "scratch", "state"};
  return names.at(static_cast<std::size_t>(role));
}

bool is_right_from_the_start(const Output& output) {
  const std::optional<Data>& start = output.in_place ? output.in_place : output.poison;
  const Data::Content expected = output.expected.load();
  if (!output.forgive) return start && *start->load() == *expected;
  Bytes untouched = start ? *start->load() : *expected;
  if (!start) std::ranges::transform(untouched, untouched.begin(), std::bit_not<>());
  output.forgive(*expected, untouched);
  return untouched == *expected;
}

}  // namespace

void write_payload(Storage& storage, std::span<const std::byte> bytes) {
  for_each_chunk(bytes.size(), [&](std::uint64_t offset, std::size_t length) {
    storage.write(guard_bytes + offset, bytes.subspan(offset, length));
  });
}

Buffers::Buffers(const Workload& workload, const Allocate& allocate) : declared_(workload.buffers) {
  for (const Workload::Declaration& buffer : declared_) {
    storage_.push_back(allocate(buffer.size + 2 * guard_bytes, buffer.memory));
    const Data::Content guard = guard_pattern(storage_.size() - 1);
    storage_.back()->write(0, *guard);
    storage_.back()->write(guard_bytes + buffer.size, *guard);
    if (!buffer.initial) continue;
    held_.push_back(buffer.initial->load());
    write_payload(*storage_.back(), *held_.back());
  }
  // After the inputs, which the references read.
  for (const Workload::Declaration& buffer : declared_)
    if (buffer.output) held_.push_back(buffer.output->expected.load());
  poison();
}

void Buffers::reset_state() {
  for (std::size_t index = 0; index < declared_.size(); ++index)
    if (const auto& buffer = declared_[index]; buffer.role == Role::state && buffer.initial)
      write_payload(*storage_[index], *buffer.initial->load());
}

void Buffers::copy_in() {
  for (std::size_t index = 0; index < declared_.size(); ++index)
    if (const auto& initial = declared_[index].initial)
      write_payload(*storage_[index], *initial->load());
}

void Buffers::copy_out() {
  copies_.resize(declared_.size());
  for (std::size_t index = 0; index < declared_.size(); ++index) {
    if (!declared_[index].output) continue;
    copies_[index].resize(declared_[index].size);
    for_each_chunk(declared_[index].size, [&](std::uint64_t offset, std::size_t length) {
      storage_[index]->read(guard_bytes + offset, {&copies_[index][offset], length});
    });
  }
}

void Buffers::poison() {
  Bytes chunk;
  for (std::size_t index = 0; index < declared_.size(); ++index) {
    const Workload::Declaration& buffer = declared_[index];
    if (buffer.role != Role::output && buffer.role != Role::scratch) continue;
    if (buffer.output && buffer.output->poison) {
      write_payload(*storage_[index], *buffer.output->poison->load());
      continue;
    }
    const Data::Content expected = buffer.output ? buffer.output->expected.load() : nullptr;
    for_each_chunk(buffer.size, [&](std::uint64_t offset, std::size_t length) {
      chunk.assign(length, std::byte{0xa5});
      if (expected)
        std::ranges::transform(std::span(*expected).subspan(offset, length), chunk.begin(),
                               std::bit_not<>());
      storage_[index]->write(guard_bytes + offset, chunk);
    });
  }
}

bool Buffers::passes_when_idle() const {
  return std::ranges::all_of(declared_, [](const Workload::Declaration& buffer) {
    return buffer.output ? is_right_from_the_start(*buffer.output) : !buffer.unverified();
  });
}

Inspection Buffers::inspect(std::uint64_t items) {
  Inspection inspection;
  const auto note = [&](std::string fault) {
    if (inspection.fault.empty()) inspection.fault = std::move(fault);
  };
  for (std::size_t index = 0; index < declared_.size(); ++index)
    if (const std::optional<Output>& output = declared_[index].output)
      note(inspect_output(index, *output, items, inspection.check));
  for (std::size_t index = 0; index < declared_.size(); ++index) {
    note(inspect_guards(index));
    const Workload::Declaration& buffer = declared_[index];
    if (buffer.role != Role::input || !buffer.initial) continue;
    if (const Difference changed = compare(index, *buffer.initial->load()); changed.bytes > 0)
      note(fmt::format("{} was changed in {} bytes, first at byte {}", name_of(index),
                       changed.bytes, changed.first));
  }
  return inspection;
}

std::string Buffers::inspect_output(std::size_t index, const Output& output, std::uint64_t items,
                                    Check& check) {
  Data::Content expected = output.expected.load();
  std::string source = "the reference";
  Difference difference = compare(index, *expected);
  if (difference.bytes == 0 && output.witness) {
    expected = output.witness->expected.load();
    source = output.witness->name;
    difference = compare(index, *expected);
  }
  check.bytes += expected->size();
  if (output.explain && items > 0 && !check.items) check.items = check.exact_items = items;
  if (difference.bytes == 0) return {};

  Bytes actual = read_payload(index);
  if (output.forgive) {
    output.forgive(*expected, actual);
    difference = {};
    difference.add(*expected, 0, actual);
    if (difference.bytes == 0) return {};
  }
  check.differing_bytes += difference.bytes;
  if (output.explain && check.detail.empty()) {
    Explanation explanation = output.explain(*expected, actual);
    if (check.items) check.exact_items = explanation.exact_items;
    check.detail = std::move(explanation.detail);
  }
  return fmt::format(
      "{} differs from {} in {} of {} bytes, first at byte {} ({:#04x}, not {:#04x})",
      name_of(index), source, difference.bytes, actual.size(), difference.first,
      std::to_integer<int>(actual[difference.first]),
      std::to_integer<int>((*expected)[difference.first]));
}

std::string Buffers::inspect_guards(std::size_t index) {
  const Data::Content pattern = guard_pattern(index);
  Bytes guard(guard_bytes);
  storage_[index]->read(guard_bytes + declared_[index].size, guard);
  if (guard != *pattern) return fmt::format("wrote past the end of {}", name_of(index));
  storage_[index]->read(0, guard);
  if (guard != *pattern) return fmt::format("wrote before the start of {}", name_of(index));
  return {};
}

void Buffers::Difference::add(std::span<const std::byte> expected, std::uint64_t offset,
                              std::span<const std::byte> actual) {
  if (std::memcmp(actual.data(), &expected[offset], actual.size()) == 0) return;
  for (std::size_t at = 0; at < actual.size(); ++at)
    if (actual[at] != expected[offset + at] && bytes++ == 0) first = offset + at;
}

Buffers::Difference Buffers::compare(std::size_t index, std::span<const std::byte> expected) {
  Difference difference;
  read_payload(index, [&](std::uint64_t offset, std::span<const std::byte> actual) {
    difference.add(expected, offset, actual);
  });
  return difference;
}

void Buffers::read_payload(std::size_t index, const Visit& visit) {
  Bytes chunk;
  for_each_chunk(declared_[index].size, [&](std::uint64_t offset, std::size_t length) {
    chunk.resize(length);
    storage_[index]->read(guard_bytes + offset, chunk);
    visit(offset, chunk);
  });
}

Bytes Buffers::read_payload(std::size_t index) {
  Bytes whole(declared_[index].size);
  read_payload(index, [&](std::uint64_t offset, std::span<const std::byte> chunk) {
    std::ranges::copy(chunk, &whole[offset]);
  });
  return whole;
}

std::uint32_t Buffers::output_crc32() {
  uLong crc = 0;
  for (std::size_t index = 0; index < declared_.size(); ++index) {
    if (declared_[index].role != Role::output) continue;
    read_payload(index, [&](std::uint64_t /*offset*/, std::span<const std::byte> chunk) {
      crc = crc32_z(crc, view_as<Bytef>(chunk).data(), chunk.size());
    });
  }
  return static_cast<std::uint32_t>(crc);
}

void Buffers::dump(const std::filesystem::path& stem) {
  for (std::size_t index = 0; index < declared_.size(); ++index) {
    const auto save = [&](std::string_view kind, std::span<const std::byte> bytes) {
      save_file(fmt::format("{}.{}.{}.bin", stem.string(), index, kind),
                {view_as<char>(bytes).data(), bytes.size()});
    };
    const Workload::Declaration& buffer = declared_[index];
    if (buffer.initial) save("input", *buffer.initial->load());
    if (buffer.role == Role::output) save("output", read_payload(index));
    if (buffer.output) save("expected", *buffer.output->expected.load());
  }
}

std::string Buffers::name_of(std::size_t index) const {
  const Workload::Declaration& buffer = declared_[index];
  if (!buffer.name.empty()) return fmt::format("{} '{}'", role_name(buffer.role), buffer.name);
  return fmt::format("buffer {} ({})", index, role_name(buffer.role));
}

}  // namespace vkbench::harness
