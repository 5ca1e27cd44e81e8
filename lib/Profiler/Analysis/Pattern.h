#pragma once

#include "Profiler/Support/Error.h"

#include <functional>
#include <string>
#include <string_view>

namespace jsprof {

/// Tells whether a regular expression matches anywhere in a text.
using Pattern = std::function<bool(std::string_view text)>;

/// Compiles JavaScript's syntax, without backreferences and lookbehind.
Expected<Pattern> compilePattern(const std::string &source);

} // namespace jsprof
