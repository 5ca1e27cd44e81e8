#pragma once

#include "Internals.h"

#include <vector>

namespace jsprof::quickjs {

/// The arguments of a class's `call`.
struct Call {
  JSContext *context;
  JSValue function;
  JSValue self;
  int argc;
  JSValue *argv;
  int flags;

  JSValue operator()(JSClassCall *call) const {
    return call(context, function, self, argc, argv, flags);
  }
};

/// The entries of a runtime's tables that the profiler has replaced, and what they held.
///
/// The engine reaches the host through these: C functions, C closures, the calls and finalizers of
/// the host's classes, and the module loader. Each hook puts the thread in a host scope.
class ClassHooks {
public:
  explicit ClassHooks(JSRuntime *runtime) : runtime_(runtime) {}

  void install();
  void uninstall();

  /// For a class or a module loader that the host adds later.
  void hookHostClass(uint32_t classId);
  void hookModuleLoader();

  /// Does nothing to a class that has no `call`, or whose `call` is hooked already.
  void hookCall(uint32_t classId, JSClassCall *hook);

  JSClassCall *originalCall(uint32_t classId) const { return originals_[classId].call; }
  JSClassFinalizer *originalFinalizer(uint32_t classId) const {
    return originals_[classId].finalizer;
  }
  JSModuleLoaderFunc2 *originalLoader() const { return loader_; }

private:
  /// Null where there is no hook.
  struct Originals {
    JSClassCall *call = nullptr;
    JSClassFinalizer *finalizer = nullptr;
  };

  Originals &originalsOf(uint32_t classId);
  void hookFinalizer(uint32_t classId, JSClassFinalizer *hook);

  JSRuntime *runtime_;
  std::vector<Originals> originals_;
  JSModuleLoaderFunc2 *loader_ = nullptr;
};

} // namespace jsprof::quickjs
