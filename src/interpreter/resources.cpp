#include "interpreter/resources.hpp"

#include "base/overloaded.hpp"

namespace vkbench::interpreter {
namespace {

using Role = program::Resource::Role;

bool is_addressed(const program::Resource& resource) {
  return resource.image() == nullptr && std::get<program::BufferType>(resource.type).addressed;
}

}  // namespace

/// The buffers are far apart, so that no stray address lands in another.
std::uint64_t Resources::address_of(std::uint32_t index) const {
  return device_addresses_.empty() ? std::uint64_t{index + 1} << 40 : device_addresses_.at(index);
}

Data::Content Resources::linked(Bytes bytes, std::span<const program::AddressSlot> slots) const {
  for (const auto& [at, resource] : slots)
    write_bytes(&bytes.at(at), read_bytes(&bytes.at(at), 8) + address_of(resource), 8);
  return std::make_shared<const Bytes>(std::move(bytes));
}

Memory& Resources::operator[](std::uint32_t index) {
  if (const auto known = memories_.find(index); known != memories_.end()) return known->second;
  const program::Resource& resource = program_->resources.at(index);
  if (!resource.initial) return memories_.try_emplace(index, resource.bytes()).first->second;
  Data::Content content = resource.initial->load();
  if (!resource.addresses.empty()) content = linked(*content, resource.addresses);
  return memories_.try_emplace(index, content, resource.role == Role::input).first->second;
}

View Resources::view_of(const program::Descriptor& descriptor) {
  const bool is_robust = program_->safety.robust;
  const auto whole = [&](std::uint32_t index, Space space) {
    return View{&(*this)[index], 0, (*this)[index].size(), space, is_robust};
  };
  const auto of_buffer = [&](const Buffer& range) {
    View view = whole(range.index, Space::buffer);
    const std::uint64_t end = view.size + Memory::overhang;
    view.start = std::min(range.offset, end);
    view.size = std::min(range.size, end - view.start);
    return view;
  };
  const auto of_texel_buffer = [&](const program::TexelBuffer& buffer) {
    View view = whole(buffer.resource, Space::image);
    view.start = buffer.offset;
    view.size = buffer.size.value_or(view.size - buffer.offset);
    const shader::TexelFormat format =
        std::get<program::BufferType>(program_->resources[buffer.resource].type).format.value();
    view.texels = {format, shader::ImageKind::line, {view.size / info_of(format).bytes(), 1, 1}};
    view.is_texel_buffer = true;
    return view;
  };
  const auto of_image = [&](const program::Image& image) {
    View view = whole(image.resource, Space::image);
    view.texels = program_->resources[image.resource].image()->shape;
    view.sampler = image.sampler.value_or(program::Sampler{});
    view.lacks_levels = !image.level && view.texels->levels < view.texels->most_levels();
    return image.level ? view.level(*image.level) : view;
  };
  return std::visit(
      Overloaded{of_buffer, of_texel_buffer, of_image,
                 [](const program::Sampler& sampler) { return View{.sampler = sampler}; }},
      descriptor);
}

std::vector<View> Resources::views_of(const program::Dispatch& dispatch) {
  std::vector<View> views(1);
  for (const program::Descriptor& descriptor : dispatch.descriptors)
    views.push_back(view_of(descriptor));
  const auto push = std::as_bytes(std::span(dispatch.push));
  push_constants_.emplace(linked({push.begin(), push.end()}, dispatch.push_addresses), true);
  views.push_back({&*push_constants_, 0, push.size()});
  return views;
}

std::map<std::uint64_t, View> Resources::addressed() {
  std::map<std::uint64_t, View> views;
  for (std::uint32_t index = 0; index < program_->resources.size(); ++index)
    if (const program::Resource& resource = program_->resources[index]; is_addressed(resource))
      views[address_of(index)] = {
          .memory = &(*this)[index], .size = resource.bytes(), .resource = resource.description};
  return views;
}

std::set<std::uint32_t> Resources::reached_by(const program::Step& step) const {
  std::set<std::uint32_t> reached;
  if (const auto* copy = std::get_if<program::Copy>(&step.command)) return {copy->to.index};
  if (const auto* fill = std::get_if<program::Fill>(&step.command)) return {fill->range.index};
  const auto* dispatch = std::get_if<program::Dispatch>(&step.command);
  if (dispatch == nullptr) return {};
  for (const program::Descriptor& descriptor : dispatch->descriptors)
    std::visit(Overloaded{[&](const Buffer& range) { reached.insert(range.index); },
                          [](const program::Sampler&) {},
                          [&](const auto& texels) { reached.insert(texels.resource); }},
               descriptor);
  for (std::uint32_t index = 0; index < program_->resources.size(); ++index)
    if (is_addressed(program_->resources[index])) reached.insert(index);
  return reached;
}

void Resources::replace(const std::set<std::uint32_t>& indices, const DeviceState& device) {
  device_addresses_ = device.addresses;
  for (std::uint32_t index = 0; index < program_->resources.size(); ++index) {
    const program::Resource& resource = program_->resources[index];
    if (resource.addresses.empty() && (resource.role == Role::input || !indices.contains(index)))
      continue;
    memories_.erase(index);
    memories_.try_emplace(index, resource.bytes(), std::bind_front(device.read, index));
  }
}

void Resources::forget_releases() {
  for (auto& [index, memory] : memories_) memory.released.clear();
}

std::uint64_t Resources::compared_elements(const Leeway& leeway) const {
  if (!leeway.length) return leeway.capacity;
  std::uint64_t count = low_bits(8 * leeway.length->bytes);  // If nothing has written it
  for (std::uint32_t index = 0, outputs = 0; index < program_->resources.size(); ++index)
    if (program_->resources[index].role == Role::output && outputs++ == leeway.length->output &&
        memories_.contains(index))
      memories_.at(index).read(
          leeway.length->at,
          std::as_writable_bytes(std::span(&count, 1)).first(leeway.length->bytes));
  return std::min(count, leeway.capacity);
}

void Resources::report_undefined(std::uint32_t index, DefectLog& log) const {
  if (program_->resources[index].role != Role::output || !memories_.contains(index)) return;
  const Leeway& leeway = program_->resources[index].leeway;
  const std::uint64_t elements = compared_elements(leeway);
  const std::span pages = memories_.at(index).pages();
  for (const std::unique_ptr<Page>& page : pages) {
    if (!page || page->origins.empty()) continue;
    const std::uint64_t start = (&page - pages.data()) * Page::bytes;
    for (std::size_t at = 0; at < Page::bytes; ++at) {
      if ((page->undefined[at] & ~leeway.ignored_bits(start + at, elements)) == std::byte{} ||
          page->is_unwritten(at))
        continue;
      const std::size_t cell = at >> page->cell_shift;
      Access write = page->atomic_writes.empty() ? Access{} : page->atomic_writes[cell][0];
      if (write.epoch() == 0 && !page->writes.empty()) write = page->writes[cell];
      if (write.epoch() != 0) log.add_undefined(page->origins[at], DefectLog::Sink::output, write);
      at |= low_bits(page->cell_shift);
    }
  }
}

}  // namespace vkbench::interpreter
