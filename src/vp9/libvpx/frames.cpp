// The hooks that follow the decoder from frame to frame, and through the parts that are not
// replayed.
#include "vp9/libvpx/hooks.hpp"
#include "vp9/libvpx/internals.hpp"

namespace vkbench::vp9 {
namespace {

template <class Item>
void begin_frame(const Wanted<Item>* wanted) {
  std::vector<std::uint64_t>& bytes = hooks.moved_bytes[Item::stage];
  const bool is_wanted =
      wanted != nullptr && std::ranges::binary_search(wanted->frames, bytes.size());
  if (is_wanted) wanted->sample->frames.emplace_back();
  std::get<StageSample<Item>*>(hooks.recording) = is_wanted ? wanted->sample : nullptr;
  bytes.push_back(0);
}

}  // namespace

using DecodeFrame = void(void* decoder, const std::uint8_t* data, const void* end, void* next);
DecodeFrame real_decode_frame VKBENCH_REAL("vp9_decode_frame");
DecodeFrame decode_frame VKBENCH_WRAP("vp9_decode_frame");
void decode_frame(void* decoder, const std::uint8_t* data, const void* end, void* next) {
  constexpr std::uint8_t show_existing_frame = 0x08;
  std::apply([](const auto*... wanted) { (begin_frame(wanted), ...); }, hooks.wanted);
  hooks.census.decoded_frames += (*data & show_existing_frame) == 0 ? 1 : 0;
  real_decode_frame(decoder, data, end, next);
}

using ReadModes = void(void* tile, void* decoder, int row, int column, int across, int down);
ReadModes real_read_modes VKBENCH_REAL("vp9_read_mode_info");
ReadModes read_modes VKBENCH_WRAP("vp9_read_mode_info");
void read_modes(void* tile, void* decoder, int row, int column, int across, int down) {
  as_part(Part::parsing, [&] { real_read_modes(tile, decoder, row, column, across, down); });
}

using ReadCoefficients = int(void* tile, int plane, const void* order, int x, int y,
                             std::uint8_t size, int segment);
ReadCoefficients real_read_coefficients VKBENCH_REAL("vp9_decode_block_tokens");
ReadCoefficients read_coefficients VKBENCH_WRAP("vp9_decode_block_tokens");
int read_coefficients(void* tile, int plane, const void* order, int x, int y, std::uint8_t size,
                      int segment) {
  int coded = 0;
  as_part(Part::parsing,
          [&] { coded = real_read_coefficients(tile, plane, order, x, y, size, segment); });
  return coded;
}

using PredictIntra = void(const void* block, int log_width, std::uint8_t size, std::uint8_t mode,
                          const void* from, int from_pitch, void* to, int to_pitch, int x, int y,
                          int plane);
PredictIntra real_predict_intra VKBENCH_REAL("vp9_predict_intra_block");
PredictIntra predict_intra VKBENCH_WRAP("vp9_predict_intra_block");
void predict_intra(const void* block, int log_width, std::uint8_t size, std::uint8_t mode,
                   const void* from, int from_pitch, void* to, int to_pitch, int x, int y,
                   int plane) {
  as_part(Part::intra_prediction, [&] {
    real_predict_intra(block, log_width, size, mode, from, from_pitch, to, to_pitch, x, y, plane);
  });
}

}  // namespace vkbench::vp9
