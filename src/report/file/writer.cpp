#include "report/file/writer.hpp"

#include "report/file/json_writer.hpp"

namespace vkbench::report {

std::string result_json(Run run) {
  Json file{{"schema", result_schema}};
  file.update(FieldWriter::encode(run));
  return dump(file);
}

std::string devices_json(std::vector<DeviceInfo> devices, std::optional<std::uint32_t> chosen) {
  return dump(
      {{"default", FieldWriter::encode(chosen)}, {"devices", FieldWriter::encode(devices)}});
}

std::string counters_json(DeviceInfo device, std::vector<CounterInfo> counters) {
  return dump(
      {{"device", FieldWriter::encode(device)}, {"counters", FieldWriter::encode(counters)}});
}

std::string valid_utf8(const std::string& text) { return Json::parse(dump(text)); }

}  // namespace vkbench::report
