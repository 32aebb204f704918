#include "os/activity.hpp"

#include "os/worker_process.hpp"

namespace vkbench::os {

namespace {
thread_local std::size_t own_activity = 0;
}  // namespace

Activity& activity() { return shared_state().activities[own_activity]; }

void become_helper(std::size_t number) { own_activity = 1 + number; }

Watched::Watched(ExternalCode external, std::string_view text)
    : outer_(activity_->external.exchange(external)), outer_text_(activity_->text) {
  Activity::Text& shown = activity_->text;
  shown[text.copy(shown.data(), shown.size() - 1)] = '\0';
  ++activity_->changes;
}

Watched::~Watched() {
  activity_->external = outer_;
  activity_->text = outer_text_;
  ++activity_->changes;
}

}  // namespace vkbench::os
