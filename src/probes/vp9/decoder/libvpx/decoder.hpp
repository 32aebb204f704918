#pragma once

#include <vpx/vpx_decoder.h>

#include "probes/vp9/decoder/libvpx/hooks.hpp"

namespace vkbench::vp9 {

/// libvpx's decoder, on the calling thread alone. It reports to the hooks.
class Decoder {
 public:
  /// Errors name `clip`, which must outlive the decoder.
  explicit Decoder(const Clip& clip);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { vpx_codec_destroy(&codec_); }

  static std::string version();
  /// Throws UsageError. `number` is the packet's, from 1. Its work is added to `tally`, unless
  /// that is null.
  void decode(Packet packet, std::uint64_t number, Tally* tally);

 private:
  void require_within_limit(Packet packet) const;

  const Clip* clip_;
  vpx_codec_ctx_t codec_{};
};

}  // namespace vkbench::vp9
