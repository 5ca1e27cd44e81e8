#pragma once

#include "Profiler/Analysis/CallTree.h"

#include <string>
#include <string_view>
#include <vector>

namespace jsprof {

/// What to add samples up by.
struct Grouping {
  enum class Kind { Function, File, Package, Category, State, Thread, Label };

  Kind kind = Kind::Function;
  /// For Kind::Label.
  std::string labelKey = {};

  /// Reads `function`, `file`, `package`, `category`, `state`, `thread` or `label:KEY`.
  static Expected<Grouping> parse(std::string_view text);
  /// The text that parse() reads.
  std::string name() const;
  /// Whether groups are of frames, so that one sample can count towards the total of several.
  bool nests() const { return kind < Kind::State; }
};

struct Group {
  std::string name;
  Cost cost = {};
};

/// The keys that Kind::Label can go by, sorted.
std::vector<std::string_view> labelKeys(const Tables &tables);

/// The heaviest groups by self weight. Idle samples count only by state. `tree` must be the one
/// whose keys are FunctionIds.
std::vector<Group> groupCosts(const Profile &profile, const CallTree &tree,
                              const Grouping &grouping, size_t limit);

} // namespace jsprof
