#include "Task.h"

#include "Fork.h"
#include "Value.h"

#include <memory>

namespace jsprof::quickjs {
namespace {

JSClassID taskClass() {
  static const JSClassID id = fork::newClassId();
  return id;
}

void release(JSRuntime *runtime, const Task &task) {
  JS_FreeValueRT(runtime, task.context);
  JS_FreeValueRT(runtime, task.callback);
}

void finalizeTask(JSRuntime *runtime, JSValue object) {
  if (const std::unique_ptr<Task> task{Task::in(object)})
    release(runtime, *task);
}

void markTask(JSRuntime *runtime, JSValueConst object, JS_MarkFunc *mark) {
  if (const Task *task = Task::in(object)) {
    JS_MarkValue(runtime, task->context, mark);
    JS_MarkValue(runtime, task->callback, mark);
  }
}

} // namespace

bool Task::registerClass(JSRuntime *runtime, JSClassCall *call) {
  const JSClassDef definition{
      .class_name = "Task", .finalizer = finalizeTask, .gc_mark = markTask, .call = call};
  return JS_IsRegisteredClass(runtime, taskClass()) ||
         JS_NewClass(runtime, taskClass(), &definition) == 0;
}

JSValue Task::create(JSContext *context, const Task &task) {
  Value object(context, JS_NewObjectProtoClass(context, JS_NULL, taskClass()));
  Task *payload = object.isException() ? nullptr : new (std::nothrow) Task(task);
  if (payload != nullptr) {
    JS_SetOpaque(*object, payload);
    return object.release();
  }
  if (object.isException())
    JS_FreeValue(context, JS_GetException(context));
  release(runtimeOf(context), task);
  return JS_UNDEFINED;
}

Task *Task::in(JSValueConst object) {
  return hasClass(object, taskClass()) ? load<Task *>(objectOf(object), kObjectData) : nullptr;
}

JSAtom newPrivateKey(JSRuntime *runtime) {
  // The C API cannot make one, and the host's contexts may have no compiler.
  const std::unique_ptr<JSContext, void (*)(JSContext *)> scratch(JS_NewContext(runtime),
                                                                  JS_FreeContext);
  if (!scratch)
    return JS_ATOM_NULL;
  JSContext *context = scratch.get();
  JSAtom key = JS_ATOM_NULL;
  const Value holder = evaluate(context, "new class { #task }");
  if (holder.isException() || !forEachKey(context, *holder, JS_GPN_PRIVATE_MASK,
                                          [&](JSAtom atom) { key = JS_DupAtom(context, atom); }))
    JS_FreeValue(context, JS_GetException(context));
  return key;
}

} // namespace jsprof::quickjs
