#include "interpreter/execute/defect_log.hpp"

#include <fmt/format.h>

#include <cctype>

namespace vkbench::interpreter {
namespace {

std::string capitalised(std::string text) {
  text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text;
}

}  // namespace

Defect defect_at(DefectKind kind, const Place& place, std::uint32_t subgroup_size) {
  return {kind, std::string(place.file), place.line,
          place.line == 0 ? std::optional(place.instruction) : std::nullopt, subgroup_size};
}

std::string variable_text(const Op& op) {
  return op.variable.empty() ? "a value" : fmt::format("'{}'", op.variable);
}

void DefectLog::add_code(const Code& code) {
  for (const Op& each : code.ops) ops_.push_back(&each);
}

Defect& DefectLog::entry_for(DefectKind kind, const Op& op) {
  if (latest_.first == std::pair(op.id, kind)) return *latest_.second;
  const auto [entry, is_new] = defects_.try_emplace({op.place.key(), kind});
  if (is_new) entry->second = defect_at(kind, op.place, subgroup_size_);
  latest_ = {{op.id, kind}, &entry->second};
  return entry->second;
}

std::string DefectLog::who(Access access, bool starts_sentence) const {
  return starts_sentence ? capitalised(timeline_->who(access)) : timeline_->who(access);
}

void DefectLog::add_undefined(Origin origin, Sink sink, Access use) {
  const Op& user = op(use.op());
  const Op& source = origin.op != 0 ? op(origin.op) : user;
  const CauseText text = text_of(origin.cause);
  add(text.kind, source, [&] {
    const std::array sinks{
        "the output " + variable_text(user),
        user.variable.empty() ? "an index" : "an index into " + variable_text(user),
        std::string("a branch")};
    // If an access finds the value undefined already, its variable is not the one at fault.
    const bool is_named = origin.op != 0 && !source.out.empty();
    return fmt::format("{}. The result reaches {}{}, in {}. {}",
                       capitalised(fmt::format(fmt::runtime(text.what),
                                               is_named ? variable_text(source) : "a value")),
                       sinks.at(static_cast<std::size_t>(sink)),
                       user.place.key() != source.place.key() ? " at " + user.place.text() : "",
                       who(use), text.remedy);
  });
}

void DefectLog::add_at_once(Cause cause, Access operation) {
  const CauseText text = text_of(cause);
  add(text.kind, op(operation.op()), [&] {
    return fmt::format("{}, in {}. That is undefined even if the result is not used. {}", text.what,
                       who(operation), text.remedy);
  });
}

std::vector<Defect> DefectLog::defects() const {
  std::vector<Defect> all;
  all.reserve(defects_.size());
  for (const auto& [key, defect] : defects_) all.push_back(defect);
  return all;
}

std::vector<std::string> DefectLog::notes() const {
  std::set<Key> told;
  std::vector<std::string> all;
  for (const auto& [id, levels] : missing_levels_)
    if (told.emplace(op(id).place.key(), DefectKind::out_of_bounds).second)
      all.push_back(fmt::format(
          "{}: it asks for mip level {} of {}, which has only {}; give the image more with "
          "`levels`",
          op(id).place.text(), levels.first, variable_text(op(id)),
          levels.second == 1 ? "level 0" : fmt::format("levels 0 to {}", levels.second - 1)));
  for (const OpId id : same_value_writes_) {
    const Key key{op(id).place.key(), DefectKind::race};
    if (!defects_.contains(key) && told.insert(key).second)
      all.push_back(fmt::format(
          "{}: several invocations write {} with no order between them, but all write one value",
          op(id).place.text(), variable_text(op(id))));
  }
  return all;
}

}  // namespace vkbench::interpreter
