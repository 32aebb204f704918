#include "manifest/plan/contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "manifest/plan/ranges.hpp"

namespace vkbench::manifest {
namespace {

using shader::Field;

Generator generator_for(const std::string& name, std::uint64_t seed) {
  std::vector<std::uint32_t> words{static_cast<std::uint32_t>(seed),
                                   static_cast<std::uint32_t>(seed >> 32)};
  for (const unsigned char letter : name) words.push_back(letter);
  std::seed_seq sequence(words.begin(), words.end());
  return Generator(sequence);
}

/// Chooses how each value of a resource is drawn, and notes the bounds in its content_params.
class DrawPlanner {
 public:
  using Draws = std::vector<std::pair<Field, Draw>>;

  DrawPlanner(const ResourceEntry& entry, const Scope& scope, PlannedResource& resource)
      : entry_(&entry), scope_(&scope), resource_(&resource) {
    if (!entry.distinct || entry.distinct->values.front() == Literal(true)) return;
    for (const Literal& name : entry.distinct->values)
      for (const Field& part : parts(literal_text(name), entry.distinct->place))
        distinct_.insert(part.name);
  }

  /// The members that `given` has no values for are drawn in order, and then each of the ranges.
  Draws plan(std::span<const MemberValues> given, bool has_file) && {
    Draws own = ranges_of_members();
    std::map<std::string, std::set<std::uint64_t>> ranged;  // The offsets of each member's parts
    for (const auto& [part, draw] : own)
      for (std::uint64_t index = 0; index < components(part); ++index)
        ranged[part.name].insert(part.offset + index * part.axes.back().stride);
    Draws all;
    std::vector<Field> left;
    for (const Field& field : resource_->start_layout.fields) {
      const auto is_this = [&](const MemberValues& each) {
        return each.field().name == field.name;
      };
      if (std::ranges::any_of(given, is_this) || ranged[field.name].size() >= components(field))
        continue;
      const bool is_varied = entry_->varied && (field.type.is_real() || !entry_->drawn);
      if (is_varied || entry_->drawn)
        all.emplace_back(field, draw_of(field, is_varied ? nullptr : &*entry_->drawn));
      else
        left.push_back(field);
    }
    if (!left.empty() && !has_file)
      entry_->place.refuse(
          fmt::format("'{}' has no value for {}; add {} to `{}`, or add `fill` for the rest",
                      entry_->name, names_of_fields(left), left.size() > 1 ? "each" : "it",
                      entry_->ranges.empty() ? "values" : "random"));
    std::ranges::move(own, std::back_inserter(all));
    return all;
  }

 private:
  static std::uint64_t components(const Field& field) {
    return field.axes.size() > 1 ? field.axes.back().count : 1;
  }
  std::vector<Field> parts(const std::string& name, const Place& place) const {
    return parts_named(name, resource_->start_layout, entry_->name, place);
  }

  Draws ranges_of_members() {
    Draws draws;
    for (const Setting& range : entry_->ranges)
      for (const Field& part : parts(range.name, range.place))
        draws.emplace_back(
            part, draw_of(part, range.values.front() == Literal("varied") ? nullptr : &range));
    return draws;
  }

  /// With no `source`, the values are varied.
  Draw draw_of(const Field& field, const Setting* source) {
    bool is_zero = source != nullptr;
    for (std::size_t bound = 0; source != nullptr && bound < source->values.size(); ++bound) {
      is_zero = is_zero && scope_->bits(*source, field.type, bound) == 0;
      resource_->content_params.range.push_back(scope_->number(*source, bound));
    }
    if (field.pointer_type != 0 && !is_zero)
      entry_->place.refuse(fmt::format(
          "'{0}' is a buffer's address; add values.{0} = {{ address = \"BUFFER\" }}", field.name));
    const bool has_range = source != nullptr && source->listed;
    if (distinct_.contains(field.name) && source == nullptr)
      entry_->distinct->place.refuse(
          fmt::format("varied values cannot be distinct; give '{}' a range", field.name));
    if (source == nullptr) return draw_varied(entry_->varied.value_or(Varied{}), field.type);
    if (has_range && entry_->distinct && (distinct_.empty() || distinct_.contains(field.name)))
      return draw_distinct(*source, field, field.count(resource_->size()), entry_->whole, *scope_);
    return draw_uniform(*source, field.type, entry_->whole, *scope_);
  }

  const ResourceEntry* entry_;
  const Scope* scope_;
  PlannedResource* resource_;
  std::set<std::string> distinct_;  ///< The members that `distinct` names, if it names any
};

}  // namespace

std::vector<MemberValues> given_members(const ResourceEntry& entry, const shader::Layout& layout,
                                        const Scope& scope, Directory& directory) {
  Settings settings = entry.values;
  if (entry.all_values && layout.fields.size() > 1)
    entry.all_values->place.refuse(
        fmt::format("'{}' has the members {}; give `values` for each by name", entry.name,
                    names_of_fields(layout.fields)));
  if (entry.all_values) settings.emplace_back(*entry.all_values).name = layout.fields.front().name;

  std::set<std::string> keys;
  std::vector<MemberValues> members;
  for (const Field& field : layout.fields) {
    for (const std::string& key : MemberValues::keys_for(field)) keys.insert(key);
    if (auto values = MemberValues::find(settings, field, scope, directory))
      members.push_back(*std::move(values));
  }
  for (const Setting& value : settings)
    if (!keys.contains(value.name))
      value.place.refuse(fmt::format("'{}' has no member '{}'; it has {}", entry.name, value.name,
                                     names_of_fields(layout.fields)));
  return members;
}

void add_content(const ResourceEntry& entry, const Scope& scope, const ContentSources& sources,
                 PlannedResource& resource) {
  const auto& [file, members, seed] = sources;
  resource.content_params.whole = entry.whole;
  resource.content_params.varied = entry.varied;
  resource.content_params.has_file = file.has_value();
  for (const MemberValues& member : members) {
    member.require_fit(resource.size());
    member.add_addresses(resource.size(), resource.addresses);
    resource.content_params.members[member.field().name] = member.bits();
  }
  const DrawPlanner::Draws drawn =
      DrawPlanner(entry, scope, resource).plan(members, file.has_value());
  if (file && members.empty()) {
    resource.content = file;
    return;
  }
  std::string name = resource.name;
  if (!entry.drawn_as.empty()) name.replace(0, entry.name.size(), entry.drawn_as);
  resource.content =
      Data(resource.size(), [drawn, name, given = sources](std::span<std::byte> bytes) {
        if (given.file) std::ranges::copy(*given.file->load(), bytes.begin());
        Generator random = generator_for(name, given.seed);
        for (const auto& [field, draw] : drawn) draw(field, random, bytes);
        for (const MemberValues& member : given.members) member.store(bytes);
      });
}

}  // namespace vkbench::manifest
