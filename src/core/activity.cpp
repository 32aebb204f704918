#include "core/activity.hpp"

#include "core/shared_memory.hpp"

namespace vkbench {

Activity& activity() { return shared_with_children<Activity>(); }

Watched::Watched(Outsider outsider, std::string_view text)
    : outer_(activity().outsider.exchange(outsider)), outer_text_(activity().text) {
  Activity::Text& shown = activity().text;
  shown[text.copy(shown.data(), shown.size() - 1)] = '\0';
  ++activity().changes;
}

Watched::~Watched() {
  activity().outsider = outer_;
  activity().text = outer_text_;
  ++activity().changes;
}

}  // namespace vkbench
