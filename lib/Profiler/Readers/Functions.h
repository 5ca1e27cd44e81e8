#pragma once

#include "Profiler/Model/Tables.h"

#include <optional>
#include <string_view>

namespace jsprof::readers {

/// A function as a file describes it.
struct Described {
  std::string_view name = {};
  std::string_view script = {};
  Position start = {};
  /// What the format's own fields say. The name or the script may say more.
  FunctionKind kind = FunctionKind::JavaScript;
};

/// Adds a function, and is the one place that tells its kind from its name and script.
FunctionId addFunction(Tables &tables, Described function);

/// Adds a frame, from a format that has lines and columns but no addresses.
FrameId addFrame(Tables &tables, FunctionId function, Position executing);

/// Cuts a final `(SCRIPT)` from `text` and gives SCRIPT, which may hold parentheses itself.
std::optional<std::string_view> cutParenthesized(std::string_view &text);

/// Cuts a final `:LINE:COLUMN` from `text`.
std::optional<Position> cutPosition(std::string_view &text);

} // namespace jsprof::readers
