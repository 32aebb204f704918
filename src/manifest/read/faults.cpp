#include "manifest/read/faults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/plain_text.hpp"

namespace vkbench::manifest {

void Place::refuse(std::string_view message) const { throw Fault(*this, message); }

Fault::Fault(const Place& place, std::string_view message, Lines lines)
    : UsageError(fmt::format("{}:{}: {}", printable(place.file), place.line,
                             lines == Lines::one ? printable(message) : std::string(message))),
      line(place.line) {}

void Faults::add(const Fault& fault) {
  const auto same_line = std::ranges::equal_range(faults_, fault.line, {}, &Fault::line);
  if (std::ranges::count(same_line, std::string_view(fault.what()), &Fault::what) == 0)
    faults_.insert(same_line.end(), fault);
}

void Faults::settle() {
  for (const Fault& fault : faults_) settled_lines_.insert(fault.line);
}

void Faults::suggest(Paste where, const std::string& lines) {
  if (suggested_.insert(lines).second) (where == Paste::at_end ? at_end_ : under_push_) += lines;
}

void Faults::raise() const {
  constexpr std::size_t most_shown = 100;
  if (faults_.empty()) return;
  std::string text;
  for (std::size_t index = 0; index < std::min(faults_.size(), most_shown); ++index)
    text += fmt::format("{}\n", faults_[index].what());
  if (faults_.size() > most_shown)
    text += fmt::format("and {} more\n", faults_.size() - most_shown);

  std::string at_end = at_end_;
  if (!under_push_.empty() && !has_push_table_)
    at_end.insert(0, "\n[push]\n" + under_push_);
  else if (!under_push_.empty())
    text += "\n# Paste these under [push]. Their values are guesses.\n" + under_push_;
  if (!at_end.empty())
    text += "\n# Paste these at the end of the manifest. Their values are guesses." + at_end;
  text.pop_back();
  throw UsageError(text);
}

}  // namespace vkbench::manifest
