#include "probes/vp9/decoder/libvpx/decoder.hpp"

#include <fmt/core.h>
#include <vpx/vp8dx.h>

#include "probes/vp9/decoder/clip/containers.hpp"

namespace vkbench::vp9 {
namespace {

void count_shown_frame(const vpx_image_t& frame, WorkCounts& counts) {
  if (counts.shown_frames++ > 0 && (frame.d_w != counts.width || frame.d_h != counts.height))
    counts.changes_size = true;
  if (frame.d_w * frame.d_h <= counts.width * counts.height) return;
  counts.width = frame.d_w;
  counts.height = frame.d_h;
}

}  // namespace

Decoder::Decoder(const Clip& clip) : clip_(&clip) {
  hook_loop_filters();
  const vpx_codec_dec_cfg_t one_thread{1, 0, 0};
  if (vpx_codec_dec_init(&codec_, vpx_codec_vp9_dx(), &one_thread, 0) != VPX_CODEC_OK)
    throw std::bad_alloc();
}

std::string Decoder::version() { return fmt::format("libvpx {}", vpx_codec_version_str()); }

void Decoder::require_within_limit(Packet packet) const {
  constexpr std::uint64_t most_pixels = 8192 * 4352;  // The limit of VP9's highest level
  vpx_codec_stream_info_t frame{sizeof frame, 0, 0, 0};
  vpx_codec_peek_stream_info(vpx_codec_vp9_dx(), packet.data(),
                             static_cast<unsigned>(packet.size()), &frame);
  if (std::uint64_t{frame.w} * frame.h > most_pixels)
    clip_->refuse(
        fmt::format("has a frame of {}x{}, and the limit is as many pixels as 8192x4352; "
                    "use a smaller clip",
                    frame.w, frame.h));
}

void Decoder::decode(Packet packet, std::uint64_t number, Tally* tally) {
  require_within_limit(packet);
  enter(Part::other);
  hooks.tally = tally;
  hooks.is_decoding = true;
  const vpx_codec_err_t status =
      vpx_codec_decode(&codec_, packet.data(), static_cast<unsigned>(packet.size()), nullptr, 0);
  hooks.is_decoding = false;
  hooks.tally = nullptr;
  if (status == VPX_CODEC_MEM_ERROR) throw std::bad_alloc();
  if (status != VPX_CODEC_OK) {
    const char* detail = vpx_codec_error_detail(&codec_);
    clip_->refuse(fmt::format("is damaged{}: libvpx cannot decode packet {} ({}); {}",
                              number == 1 ? ", or does not start with a key frame" : "", number,
                              detail != nullptr ? detail : vpx_codec_error(&codec_), copy_remedy));
  }
  vpx_codec_iter_t next = nullptr;
  while (const vpx_image_t* frame = vpx_codec_get_frame(&codec_, &next)) {
    if (frame->bit_depth != 8)
      clip_->refuse(fmt::format("is {}-bit video, and vkbench's kernels are for 8-bit; {}",
                                frame->bit_depth, convert_remedy));
    if (tally != nullptr) count_shown_frame(*frame, tally->counts);
  }
}

}  // namespace vkbench::vp9
