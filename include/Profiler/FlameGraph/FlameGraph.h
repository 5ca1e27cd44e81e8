#pragma once

#include "Profiler/Model/Profile.h"
#include "Profiler/Support/Sink.h"

#include <string_view>

namespace jsprof {

class Diff;

/// Writes a profile as one HTML page that needs no network.
Status writeFlameGraph(const Profile &profile, const Sink &sink, std::string_view title = {});

/// The same page for two profiles, coloured by what grew and what shrank.
Status writeFlameGraph(const Diff &diff, const Sink &sink, std::string_view title = {});

} // namespace jsprof
