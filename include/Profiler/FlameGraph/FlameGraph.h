#pragma once

#include "Profiler/Model/Profile.h"
#include "Profiler/Support/Sink.h"

#include <string_view>

namespace jsprof {

/// Writes a profile as one HTML page that needs no network.
Status writeFlameGraph(const Profile &profile, const Sink &sink, std::string_view title = {});

} // namespace jsprof
