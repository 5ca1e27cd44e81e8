#pragma once

#include "Profiler/Sampling/MachineState.h"

#include <cstdint>
#include <vector>

namespace jsprof::quickjs {

/// The machine code of one C function.
struct CodeRange {
  uintptr_t begin = 0;
  uintptr_t end = 0;

  bool contains(uintptr_t pc) const { return pc - begin < end - begin; }
  bool empty() const { return begin == end; }

  /// The function that holds `pc`, from the unwind tables, which even a stripped program keeps.
  /// Empty if they do not cover it.
  static CodeRange around(uintptr_t pc);
  static CodeRange around(const void *code) { return around(reinterpret_cast<uintptr_t>(code)); }
};

/// The C functions that led to this call, innermost first, as each will be when its callee returns.
std::vector<MachineState> nativeCallers();

} // namespace jsprof::quickjs
