#include "ClassHooks.h"

#include "Attachment.h"

namespace jsprof::quickjs {
namespace {

JSClassCall callOtherCFunction;

/// Where the call of a C function goes. The engine's own `call` is the same in every runtime, so
/// the path of a builtin needs no lookup of one.
enum Route { kToHooks, kToEngine };
constinit std::array<std::atomic<JSClassCall *>, 2> routes{callOtherCFunction, nullptr};

JSValue callHost(Attachment &attachment, const Call &call, JSClassCall *original) {
  const Visit host(attachment, Scope::Kind::Host, objectOf(call.function));
  return call(original);
}

JSValue callOtherCFunction(JSContext *context, JSValueConst function, JSValueConst self, int argc,
                           JSValueConst *argv, int flags) {
  const Call call{context, function, self, argc, argv, flags};
  JSClassCall *original = routes[kToEngine].load(std::memory_order_relaxed);
  const void *code = load(objectOf(function), kObjectCFunction);
  Attachment &attachment = *Attachment::ofHooked(runtimeOf(context));
  if (code == attachment.build.promiseThen)
    return attachment.tasks.callThen(call, original);
  if (code == attachment.build.asyncGeneratorNext)
    return attachment.tasks.callAsyncGenerator(call, original);
  if (plainBuiltins.contains(code))
    return call(original);
  if (attachment.tasks.isTimerCall(call))
    return attachment.tasks.callTimer(
        call, [&](const Call &bound) { return callHost(attachment, bound, original); });
  return callHost(attachment, call, original);
}

/// Every call of a builtin comes through here. With no branch, the arguments stay where they are.
JSValue callCFunction(JSContext *context, JSValueConst function, JSValueConst self, int argc,
                      JSValueConst *argv, int flags) {
  const bool isPlain = plainBuiltins.surelyContains(load(objectOf(function), kObjectCFunction));
  return routes[isPlain ? kToEngine : kToHooks].load(std::memory_order_relaxed)(
      context, function, self, argc, argv, flags);
}

JSValue callCClosure(JSContext *context, JSValueConst function, JSValueConst self, int argc,
                     JSValueConst *argv, int flags) {
  const Call call{context, function, self, argc, argv, flags};
  Attachment &attachment = *Attachment::ofHooked(runtimeOf(context));
  JSClassCall *original = attachment.hooks.originalCall(kCClosureClass);
  if (isHostClosure(objectOf(function)))
    return callHost(attachment, call, original);
  return attachment.tasks.callEngineClosure(call, original);
}

JSValue callHostObject(JSContext *context, JSValueConst function, JSValueConst self, int argc,
                       JSValueConst *argv, int flags) {
  Attachment &attachment = *Attachment::ofHooked(runtimeOf(context));
  return callHost(attachment, {context, function, self, argc, argv, flags},
                  attachment.hooks.originalCall(classOf(objectOf(function))));
}

void finalizeNothing(JSRuntime * /*runtime*/, JSValue /*object*/) {}

void finalize(JSRuntime *runtime, JSValue object) {
  Attachment &attachment = *Attachment::ofHooked(runtime);
  const uint32_t classId = classOf(objectOf(object));
  JSClassFinalizer *original = attachment.hooks.originalFinalizer(classId);
  attachment.walker.functions().forget(objectOf(object));
  if (classId == kCFunctionClass || classId == kCClosureClass)
    return original(runtime, object);
  const Visit host(attachment, Scope::Kind::Host);
  original(runtime, object);
}

/// A loader that takes no attributes ignores the registers that hold them.
JSModuleDef *loadModule(JSContext *context, const char *name, void *opaque,
                        JSValueConst attributes) {
  Attachment &attachment = *Attachment::ofHooked(runtimeOf(context));
  const Visit host(attachment, Scope::Kind::Host);
  return attachment.hooks.originalLoader()(context, name, opaque, attributes);
}

} // namespace

ClassHooks::Originals &ClassHooks::originalsOf(uint32_t classId) {
  if (classId >= originals_.size())
    originals_.resize(classId + 1);
  return originals_[classId];
}

void ClassHooks::hookCall(uint32_t classId, JSClassCall *hook) {
  const void *entry = classEntry(runtime_, classId);
  JSClassCall *&original = originalsOf(classId).call;
  if (original == nullptr && (original = load<JSClassCall *>(entry, kClassCall)) != nullptr)
    store(entry, kClassCall, hook);
}

void ClassHooks::hookFinalizer(uint32_t classId) {
  const void *entry = classEntry(runtime_, classId);
  auto *finalizer = load<JSClassFinalizer *>(entry, kClassFinalizer);
  // A class that can be called needs the hook even with no finalizer, for its objects' names.
  if (finalizer == finalize || (finalizer == nullptr && load(entry, kClassCall) == nullptr))
    return;
  originalsOf(classId).finalizer = finalizer != nullptr ? finalizer : finalizeNothing;
  store(entry, kClassFinalizer, &finalize);
}

void ClassHooks::hookHostClass(uint32_t classId) {
  if (AsyncTasks::isTaskClass(classEntry(runtime_, classId)))
    return;
  hookCall(classId, callHostObject);
  hookFinalizer(classId);
}

void ClassHooks::hookModuleLoader() {
  auto *loader = load<JSModuleLoaderFunc2 *>(runtime_, kRuntimeModuleLoader);
  if (loader == loadModule)
    return;
  loader_ = loader;
  if (loader != nullptr)
    store(runtime_, kRuntimeModuleLoader, &loadModule);
}

void ClassHooks::install() {
  routes[kToEngine] = load<JSClassCall *>(classEntry(runtime_, kCFunctionClass), kClassCall);
  hookCall(kCFunctionClass, callCFunction);
  hookCall(kCClosureClass, callCClosure);
  hookFinalizer(kCFunctionClass);
  hookFinalizer(kCClosureClass);
  if (kHostClosureClass != 0)
    hookHostClass(kHostClosureClass);
  for (uint32_t id = kFirstHostClass; id < number(runtime_, kRuntimeClassCount); ++id)
    hookHostClass(id);
  hookModuleLoader();
}

void ClassHooks::uninstall() {
  for (uint32_t id = 0; id < originals_.size(); ++id) {
    const auto [call, finalizer] = originals_[id];
    if (call != nullptr)
      store(classEntry(runtime_, id), kClassCall, call);
    if (finalizer != nullptr)
      store(classEntry(runtime_, id), kClassFinalizer,
            finalizer != finalizeNothing ? finalizer : nullptr);
  }
  if (load<JSModuleLoaderFunc2 *>(runtime_, kRuntimeModuleLoader) == loadModule)
    store(runtime_, kRuntimeModuleLoader, loader_);
}

} // namespace jsprof::quickjs
