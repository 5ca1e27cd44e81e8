#pragma once

#include "Binding.h"
#include "Profiler/Sampling/Options.h"
#include "Profiler/SourceMaps/Symbolicator.h"

#include <optional>

namespace jsprof::quickjs {

/// The options of `start` and `profile`.
struct ModuleOptions {
  SamplingOptions sampling;
  double durationMillis = 60'000;
  bool lineNumbers = false;
  std::optional<SourceMapOptions> sourceMaps;
};

/// Throws for an option that is unknown, of the wrong type or out of range.
ModuleOptions parseOptions(JSContext *context, JSValueConst object);

} // namespace jsprof::quickjs
