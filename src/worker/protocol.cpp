#include "worker/protocol.hpp"

#include "analysis/findings.hpp"
#include "base/encoding.hpp"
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

void serialize(auto& archive, Ratio& ratio) { archive(ratio.value, ratio.low, ratio.high); }
void serialize(auto& archive, PairedRatio& paired) { archive(paired.ratio, paired.pairs); }

template <class Archive>
void serialize(Archive& archive, Verdict& verdict) {
  const auto field = [&](const char* /*key*/, auto& member) { archive(member); };
  fields(field, verdict);
  std::optional<decltype(Finding::facts)> facts;
  if (verdict.finding) facts = verdict.finding->facts;
  archive(facts);
  if (Archive::is_loading::value && facts)
    verdict.finding = std::make_shared<const Finding>(Finding{*std::move(facts)});
}

void serialize(auto& archive, Hex32& crc) { archive(*crc.value); }

namespace vulkan {
void serialize(auto& archive, ValidationLog& log) { archive(log.errors, log.first_messages); }
}  // namespace vulkan

namespace harness {
void serialize(auto& archive, FinishedCase& one) {
  archive(one.index, one.result, one.usage_error);
}
void serialize(auto& archive, Progress& so_far) {
  archive(so_far.processes, so_far.cases, so_far.after_death);
}
}  // namespace harness

namespace os {
void serialize(auto& archive, FileNotes& all) { archive(all.inputs, all.outputs, all.sources); }
}  // namespace os

namespace worker {

void serialize(auto& archive, Planned& planned) { archive(planned.run, planned.files); }
void serialize(auto& archive, Concluded& concluded) { archive(concluded.run); }
void serialize(auto& archive, Thrown& thrown) { archive(thrown.what, thrown.usage_error); }
void serialize(auto& archive, Job& job) { archive(job.details, job.earlier, job.run_start); }
void serialize(auto& archive, Request& request) { archive(request.job, request.files); }

std::string encode_request(const Request& request) { return to_bytes(request); }
Request decode_request(std::string_view bytes) { return from_bytes<Request>(bytes); }
std::string encode(const Message& message) { return to_bytes(message); }
Message decode(std::string_view bytes) { return from_bytes<Message>(bytes); }

}  // namespace worker
}  // namespace vkbench
