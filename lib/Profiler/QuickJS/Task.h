#pragma once

#include "Internals.h"
#include "Profiler/Sampling/Engine.h"

namespace jsprof::quickjs {

/// Work that will go on later, with the context and the id to go on under. It is the payload of a
/// JavaScript object that scripts never see, so the collector looks after the references.
struct Task {
  JSValue context = JS_UNDEFINED;
  int64_t id = kNoAsyncId;
  /// What calling the object calls. Undefined for a task that only marks a suspended function.
  JSValue callback = JS_UNDEFINED;
  /// The callback is a job's, so its context lasts until the job ends.
  bool isJob = false;

  /// Makes the class known to a runtime, with `call` for its objects. False on failure.
  static bool registerClass(JSRuntime *runtime, JSClassCall *call);

  /// An object that takes over the references in `task`; undefined if there is no memory for one.
  static JSValue create(JSContext *context, const Task &task);

  /// Null unless `object` came from create().
  static Task *in(JSValueConst object);

  /// Keeps `task` on a promise or an async generator, under a key that no script can list or name.
  /// Takes over its references, and drops them if there is no memory.
  static void mark(JSContext *context, JSValueConst owner, const Task &task);
  /// The task that `owner` is marked with and keeps alive, or null.
  static Task *markOf(JSContext *context, JSValueConst owner);
};

} // namespace jsprof::quickjs
