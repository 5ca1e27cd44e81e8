#pragma once

#include "Profiler/Support/Error.h"

#include <functional>
#include <string_view>

namespace jsprof {

/// Receives output a block at a time. After it fails it is not called again.
using Sink = std::function<Status(std::string_view bytes)>;

} // namespace jsprof
