#include "profile/layer/link.hpp"

#include "os/channel.hpp"
#include "os/environment.hpp"
#include "profile/layer/registry.hpp"

namespace vkbench::profile::layer {
namespace {

struct Link {
  std::mutex mutex;
  std::unique_ptr<os::Channel> channel;
  int process = 0;
  /// These are read once, since the program may change its environment.
  const std::string address = os::environment(address_variable);
  const bool captures = !os::environment(capture_variable).empty();
  const bool times_every_call = !os::environment(every_call_variable).empty();
};

}  // namespace

void connect_to_vkbench() {
  Link& link = immortal<Link>();
  const std::scoped_lock lock(link.mutex);
  if (owns_channel()) return;
  link.process = os::process_id();
  link.channel = os::Channel::connect_to(link.address);
  if (link.channel) link.channel->send(to_bytes(Message(Started{os::process_name()})));
}

bool owns_channel() { return immortal<Link>().process == os::process_id(); }

bool is_capturing() { return immortal<Link>().captures; }

bool times_every_call() { return immortal<Link>().times_every_call; }

void tell(const Message& message) {
  const std::string bytes = to_bytes(message);
  Link& link = immortal<Link>();
  const std::scoped_lock lock(link.mutex);
  if (link.channel && !link.channel->send(bytes)) link.channel.reset();
}

CopyPlan ask_what_to_copy(DispatchState state) {
  Link& link = immortal<Link>();
  const std::scoped_lock lock(link.mutex);
  if (!link.channel || !link.channel->send(to_bytes(Message(std::move(state))))) return {};
  std::optional<CopyPlan> plan;
  const auto take = [&](std::string_view bytes) { plan = from_bytes<CopyPlan>(bytes); };
  while (!plan)
    if (link.channel->listen(take, std::chrono::minutes(1)) == os::Channel::Heard::end) return {};
  return *std::move(plan);
}

}  // namespace vkbench::profile::layer
