#include "Profiler/Support/CBoundary.h"

#include "Profiler/jsprof.h"

#include <array>
#include <cstdio>

namespace {

/// Fixed, so that reporting a lack of memory needs none.
thread_local std::array<char, 1024> lastError{};

} // namespace

int jsprof::c::fail(const Error &error) noexcept {
  std::snprintf(lastError.data(), lastError.size(), "%s%s%s", error.message.c_str(),
                error.hint.empty() ? "" : "\nhint: ", error.hint.c_str());
  return JSPROF_ERROR;
}

const char *jsprof_error(void) { return lastError.data(); }
