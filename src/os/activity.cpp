#include "os/activity.hpp"

#include "os/shared_memory.hpp"

namespace vkbench::os {

namespace {
thread_local std::size_t own_activity = 0;
}  // namespace

std::span<Activity> activities() {
  return shared_with_children<std::array<Activity, 1 + most_helpers>>();
}

Activity& activity() { return activities()[own_activity]; }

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
