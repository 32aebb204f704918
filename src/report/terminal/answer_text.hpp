#pragma once

#include "report/answers/answer.hpp"

namespace vkbench::report {

std::string answer_text(const Answer& answer, const Palette& palette,
                        Detail detail = Detail::summary);
/// The answers, each after an empty line.
std::string answers_text(std::span<const Answer> answers, const Palette& palette,
                         Detail detail = Detail::summary);

}  // namespace vkbench::report
