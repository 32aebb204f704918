#include "results/defect_text.hpp"

#include <fmt/core.h>

#include "base/names.hpp"

namespace vkbench {
namespace {

template <class T, class Text>
std::string in_a_list(std::span<const T> items, const Text& text_of) {
  std::string text;
  for (const T& item : items)
    text += fmt::format("{}{}",
                        text.empty()             ? ""
                        : &item == &items.back() ? " and "
                                                 : ", ",
                        text_of(item));
  return text;
}

}  // namespace

std::string place_of(const Defect& defect) {
  return defect.instruction ? fmt::format("{}, instruction {}", defect.file, *defect.instruction)
                            : fmt::format("{}:{}", defect.file, defect.line);
}

std::string defect_text(const Defect& defect) {
  return fmt::format("{}: {}: {}", place_of(defect), name_of(defect.kind), defect.message);
}

std::string kinds_text(std::span<const DefectKind> kinds) {
  return in_a_list(kinds, name_of<DefectKind>);
}

std::string sizes_text(std::span<const std::uint32_t> sizes) {
  return in_a_list(sizes, std::identity());
}

}  // namespace vkbench
