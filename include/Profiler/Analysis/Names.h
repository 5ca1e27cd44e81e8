#pragma once

#include "Profiler/Model/Profile.h"

#include <string>
#include <string_view>

namespace jsprof {

/// A function's name, or `(anonymous)`.
std::string_view displayName(const Tables &tables, FunctionId function);

/// A `file:` URL as the path that it stands for, and any other script as it is.
std::string displayScript(std::string_view script);

/// `script:line`, as far as they are known.
std::string locationOf(const Tables &tables, FunctionId function);

/// A label's text, or its number in decimal.
std::string labelValue(const Tables &tables, const StoredLabel &label);

/// `name (id)`, as far as they are known.
std::string threadTitle(const Thread &thread);

} // namespace jsprof
