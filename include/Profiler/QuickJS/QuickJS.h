#pragma once

#include "Profiler/Sampling/SamplingProfiler.h"
#include "Profiler/Sampling/Scopes.h"
#include "Profiler/Writers/Writers.h"

#include <memory>
#include <string>

struct JSContext;
struct JSRuntime;

/// Profiling QuickJS from C++. Everything here is for the runtime's thread.
namespace jsprof::quickjs {

struct AttachOptions {
  /// The runtime's name in profiles. By default, its thread's.
  std::string name = {};
  /// The host puts an EngineScope around each call into the engine, since its linker cannot wrap
  /// them. It must then also detach before it frees the runtime.
  bool explicitScopes = false;
  /// Whether `JSPROF_OUTPUT=FILE` in the environment records the runtime from attach to detach.
  bool obeyEnvironment = true;
  Timing timing = {};
};

/// Attaches a profiler to the runtime of `context`, and so to all its contexts, or gives the one
/// that is attached already. No JavaScript may be running in the runtime. The profiler stays
/// attached until SamplingProfiler::detach() or JS_FreeRuntime.
Expected<std::shared_ptr<SamplingProfiler>> attach(JSContext *context,
                                                   const AttachOptions &options = {});

/// A reference to a context: the object whose properties label samples. It may be empty, and must
/// not outlive its runtime.
class Context {
public:
  /// The runtime's current context, to restore later in a callback of the host's.
  static Context capture(JSRuntime *runtime);
  /// A new context with these labels.
  static Expected<Context> withLabels(JSContext *context, const Labels &labels);

  /// Makes this the runtime's current context, and gives the one that was.
  Context restore() const;

  explicit Context(JSRuntime *runtime) : runtime_(runtime) {}
  Context(Context &&other) noexcept;
  Context &operator=(Context &&other) noexcept;
  ~Context();

private:
  Context(JSRuntime *runtime, const void *object) : runtime_(runtime), object_(object) {}

  JSRuntime *runtime_;
  const void *object_ = nullptr;
};

/// Makes a context current for as long as the object lives. Async work that starts meanwhile keeps
/// the context.
class ContextScope {
public:
  explicit ContextScope(const Context &context) : previous_(context.restore()) {}
  ~ContextScope() { previous_.restore(); }
  ContextScope(const ContextScope &) = delete;
  ContextScope &operator=(const ContextScope &) = delete;

private:
  Context previous_;
};

} // namespace jsprof::quickjs
