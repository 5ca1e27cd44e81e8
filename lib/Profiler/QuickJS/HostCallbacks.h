#pragma once

#include "CodeSet.h"

struct JSContext;

namespace jsprof::quickjs {

/// Tells the C closures and jobs that the host has made from the engine's own. Safe from any
/// thread.
class HostCallbacks {
public:
  /// Called by the wrappers of the functions that take a callback.
  static void note(const void *code) {
    if (isLearning_)
      engines_.insert(code);
    else
      noted_.insert(code);
  }

  /// Safe in a signal handler.
  static bool contains(const void *code) {
    return noted_.contains(code) && !engines_.contains(code);
  }

  /// GNU's linkers wrap only the calls from other files. LLVM's also wraps those within quickjs.c,
  /// so this has the engine make each of its own callbacks, in a context that has no others.
  static void learnTheEngines(JSContext *context);

private:
  static inline constinit CodeSet noted_;
  static inline constinit CodeSet engines_;
  static inline constinit thread_local bool isLearning_ = false;
};

} // namespace jsprof::quickjs
