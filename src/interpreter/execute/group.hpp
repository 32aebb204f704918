#pragma once

#include <bitset>

#include "interpreter/execute/defect_log.hpp"
#include "interpreter/execute/registers.hpp"
#include "interpreter/memory/clocks.hpp"
#include "interpreter/memory/memory.hpp"
#include "program/resource.hpp"

// What an op sees of the workgroup that runs it.
namespace vkbench::interpreter {

/// What a descriptor, an address or a shared variable lets a shader reach.
struct View {
  Memory* memory = nullptr;
  std::uint64_t start = 0;
  std::uint64_t size = 0;
  Space space = Space::buffer;
  bool is_robust = false;                      ///< An access outside it is dropped, and gives zero
  std::string_view resource{};                 ///< Its name in messages, if it has an address
  std::optional<shader::ImageShape> texels{};  ///< For an image or a texel buffer
  bool is_texel_buffer = false;
  program::Sampler sampler{};
  bool lacks_levels = false;  ///< The image could have more mip levels than it does

  /// One of an image's levels, by itself.
  View level(std::uint32_t number) const;
};

/// A dispatch, ready to run.
struct Launch {
  const Code* code;
  Geometry geometry;
  std::vector<View> views;                  ///< All but those of shared variables
  std::map<std::uint64_t, View> addressed;  ///< By device address
  Timeline* timeline;
  Releases* releases;
  DefectLog* log;
  std::optional<std::uint32_t> loop_limit;  ///< See Options
};

/// Unordered writes that have all put one value in a cell.
struct SameValueWrites {
  Access first;
  Access last;
  std::bitset<1 << lane_bits> lanes{};
};

struct Group {
  /// `source` must outlive this.
  explicit Group(const Launch& source);

  Access access(std::size_t lane, const Op& op) const { return clocks.access(lane, op.id); }
  /// Reports the active lanes in which a row is undefined.
  void require_defined(Row row, DefectLog::Sink sink, const Op& op);
  /// Notes what an op has read that others may change. The same again and again is a wait.
  void note_poll(const Op& op);

  const Launch* launch;
  DefectLog* log;
  std::uint32_t subgroup_size;
  std::vector<Lane> active;
  Registers registers;
  std::unique_ptr<Memory> shared;
  std::vector<View> views;
  Clocks clocks;
  std::vector<std::uint64_t> pointers;  ///< Where the current access goes, for each lane
  std::unordered_map<const Access*, SameValueWrites> same_value_writes{};

  struct Poll {
    std::uint64_t hash = 0;
    std::uint64_t repeats = 0;
  };
  std::unordered_map<OpId, Poll> polls{};
  bool may_be_waiting = false;  ///< Since the last round of a loop, a poll has seen no change
  bool is_waiting = false;      ///< It has seen none for so long that others should run
};

// Each carries out an op for the active lanes.
void execute(Group& group, const Op& op, const Arithmetic& arithmetic);
void execute(Group& group, const Op& op, const ops::Copy& copy);
void execute(Group& group, const Op& op, const ops::Unset& unset);
void execute(Group& group, const Op& op, const ops::LoadLocal& load);
void execute(Group& group, const Op& op, const ops::StoreLocal& store);
void execute(Group& group, const Op& op, const ops::Locate& locate);
void execute(Group& group, const Op& op, const ops::Load& load);
void execute(Group& group, const Op& op, const ops::Store& store);
void execute(Group& group, const Op& op, const ops::Atomic& atomic);
void execute(Group& group, const Op& op, const ops::ArrayLength& length);
void execute(Group& group, const Op& op, const ops::Reduce& reduce);
void execute(Group& group, const Op& op, const ops::Shuffle& shuffle);
void execute(Group& group, const Op& op, const ops::MatrixProduct& product);
void execute(Group& group, const Op& op, const ops::RequireSubgroup& require);
void execute(Group& group, const Op& op, const ops::ReadTexel& read);
void execute(Group& group, const Op& op, const ops::WriteTexel& write);
void execute(Group& group, const Op& op, const ops::LocateTexel& locate);
void execute(Group& group, const Op& op, const ops::ImageSize& size);
void execute(Group& group, const Op& op, const ops::ImageLevels& levels);
void execute(Group& group, const Op& op, const ops::Sample& sample);

}  // namespace vkbench::interpreter
