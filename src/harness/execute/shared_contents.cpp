#include "harness/execute/shared_contents.hpp"

#include "harness/execute/held_resource.hpp"

namespace vkbench::harness {

void SharedContents::Entry::write(Storage& place) const {
  write_guards(place, data.size(), input_index.value_or(0));
  write_content(place, *data.load());
}

std::shared_ptr<Storage> SharedContents::find_or_make(Entry wanted) {
  std::erase_if(entries_, [](const Entry& entry) { return entry.storage.expired(); });
  for (const Entry& entry : entries_)
    if (entry.data.shares_content_with(wanted.data) && entry.memory == wanted.memory &&
        entry.input_index == wanted.input_index)
      return entry.storage.lock();
  std::shared_ptr<Storage> storage = device_->allocate({wanted.data.size(), wanted.memory});
  wanted.write(*storage);
  wanted.storage = storage;
  entries_.push_back(std::move(wanted));
  return storage;
}

void SharedContents::mend() {
  if (distrusted_ == Distrusted::nothing) return;
  for (const Entry& entry : entries_)
    if (const std::shared_ptr<Storage> storage = entry.storage.lock();
        storage && (entry.input_index || distrusted_ == Distrusted::all))
      entry.write(*storage);
  distrusted_ = Distrusted::nothing;
}

}  // namespace vkbench::harness
