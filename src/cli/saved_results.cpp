#include "cli/saved_results.hpp"

#include <fmt/format.h>

#include "stats/ratio.hpp"
#include "vkbench/error.hpp"
#include "vkbench/units.hpp"

namespace vkbench::cli {

Parameter file_list(std::string name, std::string help, bool positional) {
  return {.name = std::move(name),
          .help = std::move(help),
          .value_name = "FILE",
          .takes = Parameter::Takes::many,
          .positional = positional};
}

Parameter format_choice(std::vector<std::string> names) {
  return {.name = "format",
          .help = fmt::format("Output: {}", fmt::join(names, ", ")),
          .value_name = "NAME",
          .choices = std::move(names)};
}

Parameter threshold_parameter() {
  return {"threshold", 0, "The largest change that counts as none (5%)", "PERCENT"};
}

double read_threshold(const Invocation& invocation) {
  if (!invocation.has("threshold")) return usual_threshold;
  const std::string text = *invocation.value("threshold");
  const bool marked = text.ends_with('%');
  double percent = -1;
  try {
    percent = parse_real(std::string_view(text).substr(0, text.size() - (marked ? 1 : 0)));
  } catch (const UsageError&) {
    throw UsageError(fmt::format("--threshold: '{}' is not a percentage; write it like 5%", text));
  }
  if (percent < 0 || percent > 1e6)
    throw UsageError(fmt::format("--threshold: '{}' must be from 0% to 1000000%", text));
  if (!marked && percent > 0 && percent < 1)
    throw UsageError(fmt::format("--threshold: '{0}' could be {0}% or {1:g}%; add the % sign", text,
                                 100 * percent));
  return percent / 100;
}

std::vector<Parameter> gate_parameters() {
  return {threshold_parameter(),
          {"accept", 0,
           "Let this case have a weaker check or other work, be missing, or be new and wrong; * "
           "matches any text",
           "CASE", Takes::one_each_time},
          {"strict", 0, "Fail on inconclusive cases too", "", Takes::nothing}};
}

analysis::GateRules read_gate_rules(const Invocation& invocation) {
  return {.threshold = read_threshold(invocation),
          .strict = invocation.has("strict"),
          .across_devices = invocation.has("across-devices"),
          .accepted = invocation.all("accept")};
}

}  // namespace vkbench::cli
