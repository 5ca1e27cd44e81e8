#pragma once

#include "CodeRange.h"
#include "HostCallbacks.h"
#include "Internals.h"
#include "Profiler/Support/Error.h"

#include <optional>
#include <vector>

namespace jsprof::quickjs {

/// What is true of the linked QuickJS but is not in its DWARF. calibrate() finds it out.
struct Build {
  CodeRange interpreter;
  /// Which of MachineState::preserved holds the interpreter's position in the bytecode.
  std::optional<size_t> positionRegister;

  /// The functions that call C functions. They link a frame before they have filled it in.
  std::vector<CodeRange> nativeCalls;
  /// How far above the stack pointer such a frame can be.
  uintptr_t nativeFrameReach = 0;

  /// The functions that only the collector runs, by address.
  std::vector<CodeRange> collector;

  /// Builtins that are not in `plainBuiltins`, because their calls need attention.
  const void *promiseThen = nullptr;
  const void *asyncGeneratorNext = nullptr;
  const void *atomicsWait = nullptr;

  bool isBuiltin(const void *code) const;
};

/// The C functions that never block and need no attention, so a call to one goes straight through.
inline constinit CodeSet plainBuiltins;

/// Set by the wrapper of JS_FreeRuntime, which shows that the linker has wrapped the entry points.
inline constinit std::atomic<bool> entryPointsAreWrapped{false};

inline bool Build::isBuiltin(const void *code) const {
  return plainBuiltins.contains(code) || code == promiseThen || code == asyncGeneratorNext ||
         code == atomicsWait;
}

inline bool isHostClosure(const void *closure) {
  return HostCallbacks::contains(load(load(closure, kObjectData), kClosureCode));
}

/// Runs small programs in a runtime of its own, once in a process, to check the generated layout
/// against the linked library and to learn the rest. Fails, rather than crashes, on a mismatch.
const Expected<Build> &calibrate();

} // namespace jsprof::quickjs
