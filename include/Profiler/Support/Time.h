#pragma once

#include <cstdint>

namespace jsprof {

/// Every time and duration in jsprof. Formats convert at their own edge.
using Nanos = int64_t;

inline constexpr Nanos kMicrosecond = 1'000;
inline constexpr Nanos kMillisecond = 1'000'000;
inline constexpr Nanos kSecond = 1'000'000'000;

} // namespace jsprof
