#include "harness/verify/device_checker.hpp"

#include <algorithm>
#include <map>

#include "base/group_by.hpp"
#include "harness/verify/check_rules.hpp"
#include "harness/verify/conformed.hpp"
#include "program/build.hpp"
#include "program/limits.hpp"
#include "shaders.hpp"

namespace vkbench::harness {
namespace {

using program::guard_bytes;
using Role = program::Resource::Role;

// These two are laid out as in the shaders.

struct Mailbox {
  std::uint32_t comparisons_done = 0;
  std::uint32_t any_differed = 0;
  std::uint32_t seed = 0;
  std::array<std::uint32_t, 2> kinds{};  ///< Pattern::Kind of the outputs and of the scratch
  std::array<std::uint32_t, 2> words{};
  DeviceChecker::Digest digest{};
};

enum Known : std::uint8_t { nothing, the_answer, the_answer_and_poison };

constexpr std::uint64_t quad = 16;

/// The indices of the outputs that may be in any order, by their group.
std::map<std::uint32_t, std::vector<std::size_t>> order_groups(
    std::span<const program::Resource* const> resources) {
  std::map<std::uint32_t, std::vector<std::size_t>> groups;
  for (std::size_t index = 0; index < resources.size(); ++index)
    if (const std::optional<std::uint32_t> group = resources[index]->leeway.order_group)
      groups[*group].push_back(index);
  return groups;
}

/// Builds the commands of a check, on storage that exists already.
class CheckCommands {
 public:
  CheckCommands(const OpenDevice& target, std::shared_ptr<Storage> mailbox, Bench& bench,
                std::vector<std::shared_ptr<Storage>>& storage)
      : target_(target),
        bench_(&bench),
        storage_(&storage),
        mailbox_(use(std::move(mailbox), sizeof(Mailbox))) {}

  void start(const HeldResource& resource) {
    const program::Resource& declared = resource.declared();
    const std::optional<Output>& answer = declared.answer;
    const Buffer target = whole(resource);
    const Buffer expected = answer ? master(answer->expected) : target;
    const Buffer poison = answer && answer->poison ? master(*answer->poison) : expected;
    const Known known = !answer ? nothing : answer->poison ? the_answer_and_poison : the_answer;
    for_each_window(shaders::check_start, {target, expected, poison}, {},
                    {declared.role == Role::output ? 0U : 1U, known});
  }

  void compare(HeldResources resources) {
    const std::vector declared = declarations_of(resources);
    for (std::size_t index = 0; index < resources.size(); ++index) {
      const program::Resource& resource = *declared[index];
      if (resource.answer)
        compare(whole(resources[index]), resource.answer->expected, rules_of(resource, declared));
      else if (resource.role == Role::input)
        compare(whole(resources[index]), *resource.initial, exact_);
    }
  }

  void digest_elements(HeldResources resources) {
    const std::vector declared = declarations_of(resources);
    for (const auto& [number, group] : order_groups(declared)) {
      const auto count =
          static_cast<std::uint32_t>(compared_elements(*declared[group.front()], declared));
      const std::uint64_t size = sizeof(DeviceChecker::Digest) * (group.size() > 1 ? count : 1);
      const Buffer hashes = use(target_.device->allocate({size}), size);
      for (const std::size_t index : group) {
        const Buffer actual = whole(resources[index]);
        const std::uint32_t workgroup_size = bench_->device().fit_workgroup(256);
        bench_->commands().dispatch(
            {.shader = shaders::check_digest,
             .groups = ceil_div(count, workgroup_size),
             .workgroup_size = workgroup_size,
             .buffers = {actual.slice(0, round_up(actual.size, quad)), hashes,
                         master(rules_of(*declared[index], declared)), mailbox_},
             .push = {count, number, index == group.front(), index == group.back()}});
      }
    }
  }

  /// A back guard can start at any byte, where no shader could be bound. So all are copied
  /// together.
  void compare_guards(HeldResources resources) {
    const std::uint64_t size = 2 * guard_bytes * resources.size();
    const Buffer gathered = use(target_.device->allocate({size}), size);
    std::vector<Data::Content> each_guard;
    for (std::size_t index = 0; index < resources.size(); ++index) {
      each_guard.push_back(resources[index].guard());
      const Buffer own = whole(resources[index]);
      bench_->commands().copy(own.slice(-guard_bytes, guard_bytes),
                              gathered.slice(2 * index * guard_bytes, guard_bytes));
      bench_->commands().copy(own.slice(own.size, guard_bytes),
                              gathered.slice((2 * index + 1) * guard_bytes, guard_bytes));
    }
    const Data guards(size, [each_guard](std::span<std::byte> bytes) {
      for (std::size_t at = 0; at < bytes.size(); at += guard_bytes)
        std::ranges::copy(*each_guard[at / guard_bytes / 2], &bytes[at]);
    });
    compare(gathered, guards, exact_);
  }

 private:
  Buffer use(std::shared_ptr<Storage> storage, std::uint64_t size) {
    storage_->push_back(std::move(storage));
    return bench_->scratch(size);
  }
  Buffer whole(const HeldResource& held) { return use(held.storage(), held.declared().bytes()); }
  Buffer master(const Data& data) { return use(target_.shared->master_copy(data), data.size()); }

  static Data rules_of(const program::Resource& output,
                       std::span<const program::Resource* const> resources) {
    return check_rules(output.answer->tolerance, output.answer->reals, output.leeway,
                       compared_elements(output, resources));
  }

  void compare(Buffer actual, const Data& expected, const Data& rules) {
    for_each_window(shaders::check_compare, {actual, master(expected)}, {master(rules)}, {});
  }

  /// The shader gets a window of each of the `large` buffers, then the `small` ones and the
  /// mailbox.
  void for_each_window(const Shader& shader, const std::vector<Buffer>& large,
                       const std::vector<Buffer>& small, const std::vector<std::uint32_t>& push) {
    const DeviceInfo& device = bench_->device();
    for (const auto [start, size] : program::binding_windows(large.front().size, MiB, device)) {
      Dispatch dispatch{
          .shader = shader,
          .workgroup_size = device.fit_workgroup(256),
          .push = {static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(start / quad)}};
      dispatch.groups = ceil_div(ceil_div(size, quad), dispatch.workgroup_size);
      for (const Buffer& buffer : large)
        dispatch.buffers.push_back(buffer.slice(start, round_up(size, quad)));
      dispatch.buffers.insert(dispatch.buffers.end(), small.begin(), small.end());
      dispatch.buffers.push_back(mailbox_);
      dispatch.push.insert(dispatch.push.end(), push.begin(), push.end());
      bench_->commands().dispatch(dispatch);
    }
  }

  OpenDevice target_;
  Bench* bench_;
  std::vector<std::shared_ptr<Storage>>* storage_;
  Buffer mailbox_;
  Data exact_ = check_rules({}, {}, {}, 0);
};

void post(Storage& storage, const Mailbox& mailbox) {
  storage.write(guard_bytes, std::as_bytes(std::span(&mailbox, 1)));
}

}  // namespace

std::vector<Data> master_copies(const program::Program& program) {
  std::vector<Data> copies;
  for (const program::Resource& resource : program.resources) {
    if (resource.role == Role::input) copies.push_back(*resource.initial);
    if (resource.answer) copies.push_back(resource.answer->expected);
    if (resource.answer && resource.answer->poison) copies.push_back(*resource.answer->poison);
  }
  return copies;
}

std::uint64_t digest_bytes(const program::Program& program) {
  std::uint64_t bytes = 0;
  for (const auto& [number, group] : order_groups(addresses_of(program.resources)))
    if (group.size() > 1)
      bytes += sizeof(DeviceChecker::Digest) * program.resources[group.front()].leeway.capacity;
  return bytes;
}

bool can_digest(const program::Program& program, const DeviceInfo& device) {
  const std::uint64_t most = device.limits.storage_buffer_bytes;
  return digest_bytes(program) <= most &&
         std::ranges::none_of(program.resources, [&](const program::Resource& resource) {
           return resource.leeway.order_group && round_up(resource.bytes(), quad) > most;
         });
}

DeviceChecker::DeviceChecker(HeldResources resources, const OpenDevice& target)
    : mailbox_(target.device->allocate({sizeof(Mailbox)})) {
  std::uint32_t dispatches = 0;
  const auto record = [&](const std::function<void(CheckCommands&)>& add) {
    std::vector<std::shared_ptr<Storage>> storage;
    const auto prepare = [&](Bench& bench) {
      CheckCommands commands(target, mailbox_, bench, storage);
      add(commands);
    };
    const program::Program program = program::build(prepare, target.device->info());
    const program::Steps& steps = program.device_work()->steps;
    dispatches =
        static_cast<std::uint32_t>(std::ranges::count_if(steps, [](const program::Step& step) {
          return std::holds_alternative<program::Dispatch>(step.command);
        }));
    return target.device->record(steps, storage, {});
  };
  const auto is_undefined = [](const HeldResource& held) {
    return held.declared().starts_undefined() && held.declared().bytes() > 0;
  };
  if (std::ranges::any_of(resources, is_undefined))
    starting_ = record([&](CheckCommands& commands) {
      for (const HeldResource& resource : resources)
        if (is_undefined(resource)) commands.start(resource);
    });
  comparing_ = record([&](CheckCommands& commands) {
    commands.compare(resources);
    commands.digest_elements(resources);
    commands.compare_guards(resources);
  });
  comparisons_ = dispatches;
  if (order_groups(declarations_of(resources)).empty()) right_digest_.emplace();
}

void DeviceChecker::write_start(const Start& start, std::uint32_t seed) {
  if (!starting_) return;
  post(*mailbox_, {.seed = seed,
                   .kinds = {static_cast<std::uint32_t>(start.outputs.kind),
                             static_cast<std::uint32_t>(start.scratch.kind)},
                   .words = {start.outputs.word, start.scratch.word}});
  starting_->run();
}

std::optional<DeviceChecker::Digest> DeviceChecker::compare() {
  Mailbox mailbox;
  post(*mailbox_, mailbox);
  comparing_->run();
  mailbox_->read(guard_bytes, std::as_writable_bytes(std::span(&mailbox, 1)));
  if (mailbox.comparisons_done != comparisons_ || mailbox.any_differed != 0) return std::nullopt;
  return mailbox.digest;
}

void DeviceChecker::learn_right_elements() {
  if (!right_digest_) right_digest_ = compare();
}

bool DeviceChecker::is_surely_right() { return right_digest_ && compare() == right_digest_; }

}  // namespace vkbench::harness
