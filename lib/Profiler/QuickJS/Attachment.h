#pragma once

#include "AsyncTasks.h"
#include "ClassHooks.h"
#include "Contexts.h"
#include "Profiler/Sampling/SamplingProfiler.h"
#include "Walker.h"

#include <memory>

namespace jsprof::quickjs {

/// All that the profiler keeps for one runtime. Only the runtime's thread uses it, apart from the
/// sampler's use of `walker` and `contexts`.
class Attachment {
public:
  /// Keeps an attachment alive, so that a hook can finish even if what it calls detaches.
  class Pin {
  public:
    explicit Pin(Attachment &attachment) : attachment_(attachment) { ++attachment_.pins_; }
    ~Pin() {
      if (--attachment_.pins_ == 0)
        delete &attachment_;
    }
    Pin(const Pin &) = delete;
    Pin &operator=(const Pin &) = delete;

    Attachment *operator->() const { return &attachment_; }

  private:
    Attachment &attachment_;
  };

  Attachment(JSRuntime *runtime, const Build &build, std::shared_ptr<Gate> gate)
      : runtime(runtime), build(build), gate(std::move(gate)), walker(runtime, build),
        contexts(runtime), hooks(runtime), tasks(*this) {}

  /// Null for a runtime that is not attached.
  static Attachment *of(const JSRuntime *runtime) {
    return layoutIsChecked_.load(std::memory_order_relaxed) ? ofHooked(runtime) : nullptr;
  }
  static Attachment *of(JSContext *context) {
    return layoutIsChecked_.load(std::memory_order_relaxed) ? ofHooked(runtimeOf(context))
                                                            : nullptr;
  }

  /// The runtime's opaque pointer is the host's. Class 0 is no class, so its entry is free.
  static Attachment *ofHooked(const JSRuntime *runtime) {
    return load<Attachment *>(classEntry(runtime, 0), kClassExotic);
  }
  static void publish(const JSRuntime *runtime, Attachment *attachment) {
    layoutIsChecked_.store(true, std::memory_order_relaxed);
    store(classEntry(runtime, 0), kClassExotic, attachment);
  }

  JSRuntime *const runtime;
  const Build &build;
  const std::shared_ptr<Gate> gate;
  std::weak_ptr<SamplingProfiler> profiler;
  Walker walker;
  Contexts contexts;
  ClassHooks hooks;
  AsyncTasks tasks;
  /// The C handles that are open on this runtime.
  unsigned handles = 0;
  /// What the JavaScript module keeps for this runtime.
  std::shared_ptr<void> moduleState;

private:
  /// The wrapped entry points see every runtime, and must read nothing of one until this is set.
  static inline constinit std::atomic<bool> layoutIsChecked_{false};
  unsigned pins_ = 0;
};

/// Holds the runtime's thread in a scope for the length of a call.
class Visit {
public:
  Visit(Attachment &attachment, Scope::Kind kind, const void *callee = nullptr)
      : scope_{.kind = kind, .frame = topFrame(attachment.runtime), .callee = callee},
        attachment_(attachment) {
    if (kind == Scope::Kind::Engine)
      attachment.gate->bindToThisThread();
    attachment.gate->enter(scope_);
  }
  ~Visit() { attachment_->gate->leave(scope_); }
  Visit(const Visit &) = delete;
  Visit &operator=(const Visit &) = delete;

private:
  Scope scope_;
  Attachment::Pin attachment_;
};

} // namespace jsprof::quickjs
