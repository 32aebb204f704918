#pragma once

#include <map>

#include "interpreter/memory/timeline.hpp"

namespace vkbench::interpreter {

/// Collects defects, each once for a line. A message is made only for the first time.
class DefectLog {
 public:
  /// What an undefined value may not reach.
  enum class Sink : std::uint8_t { output, address, branch };

  /// `timeline` must outlive this, as must all code that is added.
  explicit DefectLog(const Timeline& timeline) : timeline_(&timeline) {}

  OpId next_op_id() const { return static_cast<OpId>(ops_.size()); }
  void add_code(const Code& code);
  const Op& op(OpId id) const { return *ops_[id]; }
  /// The subgroup size that defects are put down to from now on.
  void set_subgroup_size(std::uint32_t size) { subgroup_size_ = size; }

  /// `describe()` gives sentences, the last of them with no full stop.
  template <class Describe>
  void add(DefectKind kind, const Op& op, const Describe& describe) {
    Defect& defect = entry_for(kind, op);
    if (defect.count++ == 0) defect.message = describe() + '.';
  }
  /// `use` is the access or the branch that the value has reached.
  void add_undefined(Origin origin, Sink sink, Access use);
  /// An operation that is undefined whatever becomes of its result.
  void add_at_once(Cause cause, Access operation);
  void note_same_value(const Op& op) { same_value_writes_.insert(op.id); }
  void note_missing_level(const Op& op, std::uint32_t wanted, std::uint32_t levels) {
    missing_levels_.try_emplace(op.id, wanted, levels);
  }

  /// Such as "invocation 5 of workgroup 2", with a capital if it `starts_sentence`.
  std::string who(Access access, bool starts_sentence = false) const;
  bool is_empty() const { return defects_.empty(); }
  std::vector<Defect> defects() const;
  std::vector<std::string> notes() const;

 private:
  using Key = std::pair<decltype(Place{}.key()), DefectKind>;

  Defect& entry_for(DefectKind kind, const Op& op);

  const Timeline* timeline_;
  std::vector<const Op*> ops_{nullptr};
  std::uint32_t subgroup_size_ = 0;
  std::map<Key, Defect> defects_;
  std::pair<std::pair<OpId, DefectKind>, Defect*> latest_{};  ///< The same one often comes again
  std::set<OpId> same_value_writes_;
  std::map<OpId, std::pair<std::uint32_t, std::uint32_t>> missing_levels_;
};

/// A defect at `place`, with no message or count yet.
Defect defect_at(DefectKind kind, const Place& place, std::uint32_t subgroup_size);
/// The op's variable in quotes, or else "a value".
std::string variable_text(const Op& op);

}  // namespace vkbench::interpreter
