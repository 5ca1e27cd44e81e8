#pragma once

#include "Profiler/Model/Profile.h"

#include <string>

namespace jsprof {

/// A few lines for a terminal: the split by state, the hottest functions, and any lost samples.
std::string summarize(const Profile &profile, bool colour = false);

} // namespace jsprof
