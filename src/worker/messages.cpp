#include "worker/messages.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "results/fields.hpp"

namespace vkbench {

struct AnyField {
  void operator()(const char* /*key*/, auto& /*member*/) const {}
};

template <class T>
  requires requires(AnyField field, T value) { fields(field, value); }
void serialize(auto& archive, T& value) {
  const auto field = [&](const char* /*key*/, auto& member) { archive(member); };
  fields(field, value);
}

void serialize(auto& archive, Hex32& crc) { archive(*crc.value); }

namespace vulkan {
void serialize(auto& archive, ValidationLog& log) { archive(log.errors, log.first_messages); }
}  // namespace vulkan

namespace harness {
void serialize(auto& archive, FinishedCase& one) {
  archive(one.index, one.result, one.usage_error);
}
}  // namespace harness

namespace worker {

void serialize(auto& archive, Planned& planned) { archive(planned.run); }
void serialize(auto& archive, Concluded& concluded) { archive(concluded.run); }
void serialize(auto& archive, Thrown& thrown) { archive(thrown.what, thrown.usage_error); }
void serialize(auto& archive, Text& text) { archive(text.text); }

std::string encode(const Message& message) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive archive(bytes);
  archive(message);
  return std::move(bytes).str();
}

Message decode(std::string_view bytes) {
  std::istringstream stream{std::string(bytes)};
  cereal::BinaryInputArchive archive(stream);
  Message message;
  archive(message);
  return message;
}

}  // namespace worker
}  // namespace vkbench
