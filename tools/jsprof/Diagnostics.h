#pragma once

#include "Profiler/Support/Error.h"

#include <string_view>

namespace jsprof::tool {

inline constexpr int kExitFailure = 1;
inline constexpr int kExitUsage = 2;

/// Prints one line on stderr, after the command's name.
void note(std::string_view message);

/// Prints an error and its hint on stderr, and gives back `status`.
int fail(const Error &error, int status = kExitFailure);

} // namespace jsprof::tool
