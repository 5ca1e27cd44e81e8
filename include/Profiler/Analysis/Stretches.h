#pragma once

#include "Profiler/Analysis/CallTree.h"

#include <vector>

namespace jsprof {

/// A run of samples in which a thread never waited for work: while it lasts, no frame is drawn and
/// no event is handled.
struct Stretch {
  /// An index into Profile::threads.
  size_t thread = 0;
  /// Since the start of the profile.
  Nanos start = 0;
  Nanos duration = 0;
  /// The function with the most wall time of its own in the stretch, and that time.
  FunctionId hottest = {};
  Nanos hottestTime = 0;
};

/// Longest first; none for a profile with no timeline. An idle sample ends a stretch, and so does
/// time that no sample covers. `tree` must be the one whose keys are FunctionIds.
std::vector<Stretch> longestStretches(const Profile &profile, const CallTree &tree, size_t limit);

} // namespace jsprof
