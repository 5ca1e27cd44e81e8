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

/// A private key that the engine has ready, so that using it allocates and compiles nothing. The
/// engine itself puts it only on classes and their prototypes.
constexpr JSAtom kMarkKey = kPrivateBrandAtom;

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

void Task::mark(JSContext *context, JSValueConst owner, const Task &task) {
  const JSValue object = create(context, task);
  // A frozen object takes private fields too, but the C API cannot add one to it.
  const bool wasExtensible = exchangeFlag(objectOf(owner), kObjectIsExtensible, true);
  if (JS_DefinePropertyValue(context, owner, kMarkKey, object, 0) < 0)
    JS_FreeValue(context, JS_GetException(context));
  exchangeFlag(objectOf(owner), kObjectIsExtensible, wasExtensible);
}

Task *Task::markOf(JSContext *context, JSValueConst owner) {
  JSPropertyDescriptor property;
  if (JS_GetOwnProperty(context, &property, owner, kMarkKey) <= 0)
    return nullptr;
  return in(*Value(context, property.value));
}

} // namespace jsprof::quickjs
