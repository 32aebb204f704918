#include <fmt/format.h>
#include <webm/callback.h>
#include <webm/reader.h>
#include <webm/webm_parser.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "probes/vp9/decoder/clip/containers.hpp"

namespace vkbench::vp9 {
namespace {

using webm::Status;

/// libwebm's own reader can skip past the end of a file, and so miss that it was cut short.
class SizedReader final : public webm::Reader {
 public:
  SizedReader(std::istream& file, std::uint64_t size) : file_(&file), size_(size) {}

  Status Read(std::size_t wanted, std::uint8_t* buffer, std::uint64_t* done) override {
    file_->read(reinterpret_cast<char*>(buffer), static_cast<std::streamsize>(wanted));
    return advance(wanted, *done = static_cast<std::uint64_t>(file_->gcount()));
  }
  Status Skip(std::uint64_t wanted, std::uint64_t* done) override {
    *done = std::min(wanted, size_ - std::min(size_, position_));
    file_->seekg(static_cast<std::streamoff>(*done), std::ios::cur);
    return advance(wanted, *done);
  }
  std::uint64_t Position() const override { return position_; }

 private:
  Status advance(std::uint64_t wanted, std::uint64_t done) {
    position_ += done;
    return Status(done == wanted ? Status::kOkCompleted
                  : done > 0     ? Status::kOkPartial
                                 : Status::kEndOfFile);
  }

  std::istream* file_;
  std::uint64_t size_;
  std::uint64_t position_ = 0;
};

class VideoTrack final : public webm::Callback {
 public:
  explicit VideoTrack(const TakePacket& take) : take_(&take) {}

  Status OnTrackEntry(const webm::ElementMetadata& /*place*/,
                      const webm::TrackEntry& track) override {
    if (number_ || track.track_type.value() != webm::TrackType::kVideo) return done;
    if (track.codec_id.value() != "V_VP9")
      other_codec_ = track.codec_id.value();
    else if (track.content_encodings.is_present())
      throw BadClip("has its video encrypted or compressed by the container; use another copy");
    else
      number_ = track.track_number.value();
    return done;
  }
  Status OnSimpleBlockBegin(const webm::ElementMetadata& /*place*/, const webm::SimpleBlock& block,
                            webm::Action* action) override {
    return choose(block, action);
  }
  Status OnBlockBegin(const webm::ElementMetadata& /*place*/, const webm::Block& block,
                      webm::Action* action) override {
    return choose(block, action);
  }
  Status OnFrame(const webm::FrameMetadata& /*place*/, webm::Reader* reader,
                 std::uint64_t* left) override {
    if (*left > most_packet_bytes) return Status(Status::kInvalidElementSize);
    if (*left == 0) return done;
    packet_.resize(*left);
    std::uint64_t read = 0;
    if (!reader->Read(packet_.size(), packet_.data(), &read).completed_ok())
      return Status(Status::kEndOfFile);
    *left = 0;
    (*take_)(packet_);
    return done;
  }

  void require_vp9() const {
    if (number_) return;
    if (other_codec_.empty()) throw BadClip("has no video in it; give a clip that has");
    throw BadClip(fmt::format("holds {}, not VP9; {}",
                              other_codec_.substr(other_codec_.starts_with("V_") ? 2 : 0),
                              convert_remedy));
  }

 private:
  static constexpr Status done{Status::kOkCompleted};

  Status choose(const webm::Block& block, webm::Action* action) const {
    require_vp9();
    *action = block.track_number == number_ ? webm::Action::kRead : webm::Action::kSkip;
    return done;
  }

  const TakePacket* take_;
  std::optional<std::uint64_t> number_;
  std::string other_codec_;
  std::vector<std::uint8_t> packet_;
};

}  // namespace

void read_webm(std::istream& file, std::uint64_t size, const TakePacket& take) {
  SizedReader reader(file, size);
  VideoTrack track(take);
  const Status status = webm::WebmParser().Feed(&track, &reader);
  if (status.is_parsing_error())
    throw BadClip(fmt::format("is damaged: its WebM structure is broken near byte {}; {}",
                              reader.Position(), copy_remedy));
  if (!status.completed_ok())
    throw BadClip(
        fmt::format("is truncated: it ends at byte {}, and its WebM structure says that "
                    "there is more; {}",
                    size, copy_remedy));
  track.require_vp9();
}

}  // namespace vkbench::vp9
