#include "Diagnostics.h"

#include "Profiler/Reports/Terminal.h"

#include <iostream>

namespace jsprof::tool {

void note(std::string_view message) { std::cerr << "jsprof: " << printable(message) << '\n'; }

int fail(const Error &error, int status) {
  note(error.message);
  if (!error.hint.empty())
    std::cerr << "hint: " << printable(error.hint) << '\n';
  return status;
}

} // namespace jsprof::tool
