#pragma once

#include "Profiler/Support/Error.h"

#include <string>
#include <utility>

namespace jsprof::readers {

/// Why an input cannot be read, without its name. It never leaves this library: readProfile() turns
/// it into an Error, so that the readers can spell out a format rather than pass failures along.
struct BadInput {
  Error error;
};

[[noreturn]] inline void refuse(std::string cause, std::string hint = {}) {
  throw BadInput{{std::move(cause), std::move(hint)}};
}

[[noreturn]] inline void refuseCutShort(const std::string &what) {
  refuse("the " + what + " is cut short",
         "the program that wrote it may not have finished; copy or record it again");
}

} // namespace jsprof::readers
