#include "manifest/read/entries.hpp"

#include <cmath>

namespace vkbench::manifest {
namespace {

constexpr auto or_list = Section::Lists::allowed;

std::optional<program::Resource::Role> read_role(const Section& section) {
  const std::optional<std::string> role = section.text("role");
  if (role == "input") return program::Resource::Role::input;
  if (role == "output") return program::Resource::Role::output;
  if (role == "scratch") return program::Resource::Role::scratch;
  if (role) section.fault("role", fmt::format("'{}' is not input, output or scratch", *role));
  return std::nullopt;
}

std::optional<shader::Scalar> read_type(const Section& section) {
  const std::optional<std::string> name = section.text("type");
  const std::optional<shader::Scalar> type = shader::Scalar::named(name.value_or(""));
  if (name && !type)
    section.fault("type", fmt::format("'{}' is not a type; use f16, bf16, f32, f64, or i or u with "
                                      "8, 16, 32 or 64",
                                      *name));
  return type;
}

std::optional<shader::TexelFormat> read_format(const Section& section, std::string_view key) {
  const std::optional<std::string> name = section.text(key);
  if (!name) return std::nullopt;
  std::vector<std::string_view> known;
  for (const shader::FormatInfo& each : shader::texel_formats()) {
    if (each.name == *name) return each.format;
    known.push_back(each.name);
  }
  section.fault(key,
                fmt::format("'{}' is not a format; use one of {}", *name, fmt::join(known, ", ")));
  return std::nullopt;
}

std::vector<ContentFile> read_files(const Section& section, std::string_view key, bool is_image) {
  using enum ContentFile::Pictures;
  std::vector<ContentFile> files;
  for (const std::string& path : section.texts(key, "a file's name")) {
    try {
      files.emplace_back(section.files().locate_data(path), is_image ? decoded : as_bytes);
    } catch (const UsageError& error) {
      section.fault(key, error.what());
    }
  }
  return files;
}

program::Sampler read_sampler(const Section& section) {
  using program::Sampler;
  section.allow({"filter", "address", "reduction", "coordinates", "mipmap"});
  Sampler sampler;
  sampler.address = section.choice<Sampler::Address>("address").value_or(sampler.address);
  sampler.reduction = section.choice<Sampler::Reduction>("reduction").value_or(sampler.reduction);
  sampler.coordinates =
      section.choice<Sampler::Coordinates>("coordinates").value_or(sampler.coordinates);
  // The nearest texel alone leaves nothing to reduce.
  if (sampler.reduction != Sampler::Reduction::average) sampler.filter = Sampler::Filter::linear;
  sampler.filter = section.choice<Sampler::Filter>("filter").value_or(sampler.filter);
  sampler.mipmap = section.choice<Sampler::Filter>("mipmap").value_or(sampler.mipmap);
  if (sampler.coordinates == Sampler::Coordinates::texels &&
      sampler.mipmap == Sampler::Filter::linear)
    section.fault("mipmap", "coordinates in texels reach only one level; remove 'mipmap'");
  if (sampler.coordinates == Sampler::Coordinates::texels &&
      sampler.address < Sampler::Address::clamp)
    section.fault("address", "coordinates in texels cannot repeat; use \"clamp\" or \"border\"");
  return sampler;
}

/// Reads a value for each channel, such as `fill = [0, 0, 0, 1]`.
void read_colour(const Section& section, const Setting& fill, ResourceEntry& entry) {
  constexpr std::string_view channels = "rgba";
  if (fill.values.size() > channels.size())
    return section.fault("fill", "'fill' takes one value, or one for each channel");
  for (std::size_t index = 0; index < fill.values.size(); ++index)
    entry.values.push_back({{channels[index]}, fill.place, {fill.values[index]}});
}

void read_random(const Section& section, ResourceEntry& entry) {
  entry.drawn = section.setting("random", or_list);
  if (entry.drawn && !entry.drawn->listed && entry.drawn->values.front() == Literal("varied")) {
    entry.varied = {section.value<double>("largest", "a number")};
    if (const double largest = entry.varied->largest.value_or(1);
        std::isnan(largest) || largest < 1 || largest > 1e15)
      section.fault("largest", "'largest' must be from 1 to 1e15");
    entry.drawn = section.setting("integers", or_list);
  }
  if (entry.drawn && entry.drawn->values.size() != 2)
    section.fault(entry.drawn->name,
                  fmt::format("'{}' takes the least and the greatest value, as in [-1, 1]{}",
                              entry.drawn->name, entry.varied ? "" : ", or \"varied\""));
}

void read_ranges(const Section& section, ResourceEntry& entry) {
  entry.ranges = section.settings("random", or_list);
  for (const Setting& range : entry.ranges)
    if (range.listed && range.values.size() != 2)
      section.faults().add(
          range.place,
          fmt::format("'{}' takes the least and the greatest value, as in [-1, 1], or one value, "
                      "or \"varied\"",
                      range.name));
}

void read_distinct(const Section& section, ResourceEntry& entry) {
  entry.distinct = section.setting("distinct", or_list);
  if (!entry.distinct) return;
  if (entry.distinct->values.front() == Literal(false))
    entry.distinct.reset();
  else if (!section.has("random") || entry.varied)
    section.fault("distinct", "'distinct' goes with a range in 'random'; give one, or remove it");
}

void read_content(const Section& section, ResourceEntry& entry) {
  entry.files = read_files(section, "file", entry.is_image);
  if (section.has_table("values"))
    entry.values = section.settings("values", or_list);
  else
    entry.all_values = section.setting("values", or_list);
  entry.whole = section.value<bool>("whole", "true or false").value_or(false);

  // With a range for each member, `fill` is for the rest.
  const bool has_ranges = section.has_table("random");
  if (has_ranges && section.one_of({"file", "random"}) == "random") read_ranges(section, entry);
  const std::string_view source = section.one_of({"file", "fill", has_ranges ? "" : "random"});
  if (source == "fill") {
    entry.drawn = section.setting(source, entry.is_image ? or_list : Section::Lists::refused);
    if (entry.drawn && entry.drawn->listed)
      read_colour(section, *std::exchange(entry.drawn, {}), entry);
  }
  if (source == "random") read_random(section, entry);
  read_distinct(section, entry);
  entry.file_offset = section.setting("file_offset");
  if (entry.file_offset && !section.has("file"))
    section.fault("file_offset", "'file_offset' goes with 'file'; name one, or remove it");
  if (section.has("whole") && (!section.has("random") || entry.varied))
    section.fault("whole", "'whole' goes with a range in 'random'; remove it");
  for (const char* key : {"largest", "integers"})
    if (section.has(key) && !entry.varied)
      section.fault(key, fmt::format("'{}' goes with random = \"varied\"; remove it", key));
}

CheckEntry read_check(const Section& section) {
  CheckEntry check{.order = section.choice<ElementOrder>("order").value_or(ElementOrder::fixed),
                   .tolerance = read_tolerance(section)};
  if (section.text("length")) check.length = section.setting("length");
  if (!section.texts("ignore", "the names of members or components").empty())
    check.ignore = section.setting("ignore", or_list);
  for (const char* key : {"order", "length", "ignore", "ulp", "absolute", "relative"})
    if (!check.first_key && section.has(key))
      check.first_key = {key, section.place_of(key), {true}};
  return check;
}

/// Adds one table, such as `{ buffer = "arena", offset = 256 }`.
void read_view(const Section& table, Bind& bind) {
  const std::string_view kind = table.one_of({"buffer", "image"});
  if (kind.empty())
    return table.faults().add(
        table.place(),
        fmt::format(R"('{}' names nothing; add buffer = "NAME" or image = "NAME" to it)",
                    bind.name));
  table.allow(kind == "image" ? std::vector<std::string_view>{"image", "level"}
                              : std::vector<std::string_view>{"buffer", "offset", "size"});
  const std::optional<std::string> name = table.text(kind);
  if (!name) return;
  bind.values.emplace_back(*name);
  bind.views.push_back({table.setting("offset"), table.setting("size"), table.setting("level")});
}

ResourceEntry read_resource(const Section& section, bool is_image) {
  const std::size_t faults_before = section.faults().count();
  ResourceEntry entry{.name = section.name(), .place = section.place(), .is_image = is_image};
  if (is_image) {
    section.allow({"size",     "format",   "sampler",        "array",       "role",     "file",
                   "fill",     "random",   "whole",          "largest",     "integers", "values",
                   "expected", "levels",   "distinct",       "file_offset", "ignore",   "ulp",
                   "absolute", "relative", "declared_format"});
    entry.declared_format = read_format(section, "declared_format");
    entry.levels = section.setting("levels");
    entry.sides = section.setting("size", or_list);
    if (const std::optional<Section> sampler = section.section("sampler"))
      entry.sampler = read_sampler(*sampler);
  } else {
    section.allow({"count",  "size",     "type",     "format",      "array",   "role",
                   "file",   "fill",     "random",   "whole",       "largest", "integers",
                   "values", "expected", "distinct", "file_offset", "order",   "length",
                   "ignore", "ulp",      "absolute", "relative"});
    const std::string_view extent = section.one_of({"count", "size"});
    (extent == "count" ? entry.count : entry.bytes) = section.setting(extent);
    if (section.one_of({"type", "format"}) == "type") entry.type = read_type(section);
  }
  entry.format = read_format(section, "format");
  entry.array = section.setting("array");
  entry.role = read_role(section);
  read_content(section, entry);
  entry.expected = read_files(section, "expected", is_image);
  if (section.has("expected") &&
      entry.role.value_or(program::Resource::Role::output) != program::Resource::Role::output)
    section.fault("expected", "only an output takes 'expected'; remove it or the role");
  entry.check = read_check(section);
  entry.is_faulty = section.faults().count() > faults_before;
  return entry;
}

}  // namespace

Tolerance read_tolerance(const Section& section) {
  const auto bound = [&](const char* key) {
    const std::optional<double> value = section.value<double>(key, "a number");
    if (value && (!std::isfinite(*value) || *value < 0))
      section.fault(key, fmt::format("'{}' must be finite, and 0 or more", key));
    return value;
  };
  return {section.value<std::uint64_t>("ulp", "a whole number, 0 or more"), bound("absolute"),
          bound("relative")};
}

std::vector<Bind> read_binds(const Section& section) {
  std::vector<Bind> binds;
  const std::optional<Section> all = section.section("bind");
  for (const std::string& name : all ? all->keys() : std::vector<std::string>{}) {
    Bind bind{{name, all->place_of(name), {}, !all->has_table(name)}, {}};
    if (all->has_tables(name))
      for (const Section& table : all->sections(name)) read_view(table, bind);
    else if (const std::optional<Setting> names = all->setting(name, or_list))
      bind = {*names, std::vector<ViewEntry>(names->values.size())};
    if (!bind.values.empty()) binds.push_back(std::move(bind));
  }
  return binds;
}

std::vector<ResourceEntry> read_resources(const Section& top) {
  std::vector<ResourceEntry> entries;
  for (const Section& buffer : top.sections_in("buffers"))
    entries.push_back(read_resource(buffer, false));
  for (const Section& image : top.sections_in("images")) {
    if (std::ranges::count(entries, image.name(), &ResourceEntry::name) == 0)
      entries.push_back(read_resource(image, true));
    else
      top.faults().add(image.place(),
                       fmt::format("'{}' is a buffer too; keep one of the two", image.name()));
  }
  std::ranges::stable_sort(entries, {},
                           [](const ResourceEntry& entry) { return entry.place.line; });
  return entries;
}

std::vector<SamplerEntry> read_samplers(const Section& top) {
  std::vector<SamplerEntry> entries;
  for (const Section& section : top.sections_in("samplers"))
    entries.push_back({section.name(), section.place(), read_sampler(section)});
  return entries;
}

}  // namespace vkbench::manifest
