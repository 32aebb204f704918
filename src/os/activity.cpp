#include "os/activity.hpp"

#include "os/worker_process.hpp"

namespace vkbench::os {

namespace {
thread_local std::size_t own_activity = 0;
}  // namespace

Activity& activity() { return shared_state().activities[own_activity]; }

void become_helper(std::size_t number) { own_activity = 1 + number; }

Watched::Watched(ExternalCode external, std::string_view text)
    : outer_(activity().external.exchange(external)), outer_text_(activity().text) {
  Activity::Text& shown = activity().text;
  shown[text.copy(shown.data(), shown.size() - 1)] = '\0';
  ++activity().changes;
}

Watched::~Watched() {
  activity().external = outer_;
  activity().text = outer_text_;
  ++activity().changes;
}

}  // namespace vkbench::os
