#include "probes/vp9/decoder/clip/containers.hpp"
#include "probes/vp9/decoder/study.hpp"
#include "vkbench/error.hpp"

namespace vkbench::vp9 {
namespace {

constexpr const char* what_to_install =
    "vp9 needs libvpx.a and libwebm, and vkbench was built without one of them; run `sudo apt "
    "install "
    "libvpx-dev libwebm-dev` on an x86-64 or arm64 system, then run cmake and build again";

}  // namespace

void read_webm(std::istream& /*file*/, std::uint64_t /*size*/, const TakePacket& /*take*/) {
  throw UsageError(what_to_install);
}

Study study(const Clip& /*clip*/, const StudyOptions& /*options*/) {
  throw UsageError(what_to_install);
}

}  // namespace vkbench::vp9
