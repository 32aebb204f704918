#include "harness/verify/device_checker.hpp"

#include <algorithm>
#include <cstring>

#include "program/build.hpp"
#include "program/limits.hpp"
#include "shaders.hpp"

namespace vkbench::harness {
namespace {

using program::guard_bytes;
using Role = program::Resource::Role;

// These three are laid out as in the shaders.

struct Mailbox {
  std::uint32_t comparisons_done = 0;
  std::uint32_t any_differed = 0;
  std::uint32_t seed = 0;
  std::array<std::uint32_t, 2> kinds{};  ///< Pattern::Kind of the outputs and of the scratch
  std::array<std::uint32_t, 2> words{};
};

/// The tolerance of a comparison. A RealMap's bytes follow it in the buffer.
struct Rules {
  std::uint64_t ulp = 0;
  float absolute = -1;
  std::uint32_t leading = 0;
  std::uint32_t repeated = 0;  ///< 0 if every byte must be exact
  float relative = 0;
};

enum Known : std::uint8_t { nothing, the_answer, the_answer_and_poison };

Data rules_for(const Tolerance& tolerance, const RealMap& map) {
  if (tolerance.exact()) return Data::value(Rules{});
  Rules rules{.ulp = tolerance.ulp.value_or(0),
              .leading = static_cast<std::uint32_t>(map.leading.size()),
              .repeated = static_cast<std::uint32_t>(map.repeated.size())};
  // A little tighter than on the host, since the device rounds, and may flush tiny numbers to zero.
  const auto tightened = [](double bound) {
    return static_cast<float>(std::min(bound, 1e38) * (1 - 1e-6));
  };
  if (tolerance.absolute >= 1e-30) rules.absolute = tightened(*tolerance.absolute);
  if (tolerance.relative >= 1e-30) rules.relative = tightened(*tolerance.relative);
  return {sizeof rules + round_up(map.leading.size() + map.repeated.size(), 4),
          [rules, map](std::span<std::byte> bytes) {
            std::memcpy(bytes.data(), &rules, sizeof rules);
            const std::span<std::uint8_t> sizes =
                edit_as<std::uint8_t>(bytes.subspan(sizeof rules));
            std::ranges::copy(map.repeated, std::ranges::copy(map.leading, sizes.begin()).out);
          }};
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
    const Buffer target = use(resource.storage(), declared.bytes());
    const Buffer expected = answer ? master(answer->expected) : target;
    const Buffer poison = answer && answer->poison ? master(*answer->poison) : expected;
    const Known known = !answer ? nothing : answer->poison ? the_answer_and_poison : the_answer;
    for_each_window(shaders::check_start, {target, expected, poison}, {},
                    {declared.role == Role::output ? 0U : 1U, known});
  }

  void compare(const HeldResource& resource) {
    const program::Resource& declared = resource.declared();
    const auto own = [&] { return use(resource.storage(), declared.bytes()); };
    if (const std::optional<Output>& answer = declared.answer)
      compare(own(), answer->expected, rules_for(answer->tolerance, answer->reals));
    else if (declared.role == Role::input)
      compare(own(), *declared.initial, exact_);
  }

  /// A back guard can start at any byte, where no shader could be bound. So all are copied
  /// together.
  void compare_guards(HeldResources resources) {
    const std::uint64_t size = 2 * guard_bytes * resources.size();
    const Buffer gathered = use(target_.device->allocate({size}), size);
    std::vector<Data::Content> each_guard;
    for (std::size_t index = 0; index < resources.size(); ++index) {
      each_guard.push_back(resources[index].guard());
      const Buffer own = use(resources[index].storage(), resources[index].declared().bytes());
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
  Buffer master(const Data& data) { return use(target_.shared->master_copy(data), data.size()); }

  void compare(Buffer actual, const Data& expected, const Data& rules) {
    for_each_window(shaders::check_compare, {actual, master(expected)}, {master(rules)}, {});
  }

  /// The shader gets a window of each of the `large` buffers, then the `small` ones and the
  /// mailbox.
  void for_each_window(const Shader& shader, const std::vector<Buffer>& large,
                       const std::vector<Buffer>& small, const std::vector<std::uint32_t>& push) {
    constexpr std::uint64_t quad = 16;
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
  Data exact_ = rules_for({}, {});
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
    for (const HeldResource& resource : resources) commands.compare(resource);
    commands.compare_guards(resources);
  });
  comparisons_ = dispatches;
}

void DeviceChecker::write_start(const Start& start, std::uint32_t seed) {
  if (!starting_) return;
  post(*mailbox_, {.seed = seed,
                   .kinds = {static_cast<std::uint32_t>(start.outputs.kind),
                             static_cast<std::uint32_t>(start.scratch.kind)},
                   .words = {start.outputs.word, start.scratch.word}});
  starting_->run();
}

bool DeviceChecker::is_surely_right() {
  Mailbox mailbox;
  post(*mailbox_, mailbox);
  comparing_->run();
  mailbox_->read(guard_bytes, std::as_writable_bytes(std::span(&mailbox, 1)));
  return mailbox.comparisons_done == comparisons_ && mailbox.any_differed == 0;
}

}  // namespace vkbench::harness
