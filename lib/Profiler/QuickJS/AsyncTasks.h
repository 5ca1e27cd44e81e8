#pragma once

#include "ClassHooks.h"
#include "Task.h"

#include <atomic>
#include <functional>

namespace jsprof::quickjs {

class Attachment;

/// Makes the current context follow work across awaits, promise callbacks and timers.
///
/// Invariant: work resumes under the context that it had when it was put aside, and what was
/// current before comes back when it stops again. A suspended async function or generator is marked
/// with a Task, under a private key of its promise or of itself. A callback is replaced by a Task
/// that calls it. No job is added or moved, so programs behave as they do without all this.
///
/// Until the first context is set there is nothing to carry, and only timers get a Task. So a
/// function or a callback that resumes without one had no context.
///
/// A module's top level is no task, since no hook sees it start. Like the host's own code it runs
/// under the context that is current between jobs, and what it sets stays so.
class AsyncTasks {
public:
  explicit AsyncTasks(Attachment &attachment) : attachment_(attachment) {}
  AsyncTasks(const AsyncTasks &) = delete;
  AsyncTasks &operator=(const AsyncTasks &) = delete;

  /// Hooks async functions and timers. A function that is running by then keeps no context of its
  /// own until after its next await, so this must come before any script that may set one.
  void install();
  /// Call it before setting a context or collecting ids.
  void use() {
    if (!inUse_) [[unlikely]]
      beginUse();
    if (job_ != nullptr && job_->mayRunTopLevel) [[unlikely]]
      checkForTopLevel();
  }
  bool inUse() const { return inUse_; }

  /// A new reference to a function that calls `callback` under the current context.
  JSValue bind(JSContext *context, JSValueConst callback, bool isJob = false);

  /// \name For the hooks. Each makes `call`, and carries the context as that call needs.
  /// @{
  JSValue callThen(const Call &call, JSClassCall *original);
  JSValue callAsyncGenerator(const Call &call, JSClassCall *original);
  JSValue resumeAsyncGenerator(const Call &call, JSClassCall *original);
  bool isTimerCall(const Call &call) const { return installed_ && namesTimer(call); }
  JSValue callTimer(const Call &call, const std::function<JSValue(const Call &)> &original);
  int runJob(int (*execute)(JSRuntime *, JSContext **), JSContext **context);
  /// @}

  static bool resumesAsyncGenerator(const void *engineClosure);
  static bool isTaskClass(const void *classEntry);

private:
  class Resumption;
  struct Job {
    /// The engine's top frame when the job began.
    const void *base;
    /// It has resumed no task, and is not known to be a module's.
    bool mayRunTopLevel = true;
    bool keepsContext = false;
  };

  static JSClassCall startAsyncFunction, resumeAsyncFunction, resolvePromise, callTask;
  void beginUse();
  void beginTask();
  void enter(const Task &task);
  void checkForTopLevel();
  bool namesTimer(const Call &call) const;
  Task *taskOf(JSContext *context, JSValueConst owner) const {
    return inUse_ ? Task::markOf(context, owner) : nullptr;
  }
  void suspend(JSContext *context, JSValueConst owner, Task *task, bool finished) const;
  JSValue runAsyncGenerator(const Call &call, JSClassCall *original, JSValueConst generator,
                            bool resumes);
  bool isSettling(JSContext *context, JSValueConst promise) const;
  int64_t newId() { return ++lastId_; }

  Attachment &attachment_;
  bool installed_ = false;
  bool inUse_ = false;
  int64_t lastId_ = 0;
  /// The innermost job that is running, if any.
  Job *job_ = nullptr;
  /// The promise that was last resolved with an object, and so may be done though still pending.
  const void *lastResolved_ = nullptr;
};

} // namespace jsprof::quickjs
