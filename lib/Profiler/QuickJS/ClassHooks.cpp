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

[[gnu::noinline]] JSValue callWithAttention(JSContext *context, JSValueConst function,
                                            JSValueConst self, int argc, JSValueConst *argv,
                                            int flags) {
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

/// `then` is called often, and needs no attention until a context has been set.
JSValue callOtherCFunction(JSContext *context, JSValueConst function, JSValueConst self, int argc,
                           JSValueConst *argv, int flags) {
  const Attachment &attachment = *Attachment::ofHooked(runtimeOf(context));
  const bool isPlainThen =
      load(objectOf(function), kObjectCFunction) == attachment.build.promiseThen &&
      !attachment.tasks.inUse();
  JSClassCall *const next =
      isPlainThen ? routes[kToEngine].load(std::memory_order_relaxed) : callWithAttention;
  return next(context, function, self, argc, argv, flags);
}

/// Every call of a builtin comes through here. With no branch, the arguments stay where they are.
JSValue callCFunction(JSContext *context, JSValueConst function, JSValueConst self, int argc,
                      JSValueConst *argv, int flags) {
  const bool isPlain = plainBuiltins.surelyContains(load(objectOf(function), kObjectCFunction));
  return routes[isPlain ? kToEngine : kToHooks].load(std::memory_order_relaxed)(
      context, function, self, argc, argv, flags);
}

[[gnu::noinline]] JSValue callOtherCClosure(JSContext *context, JSValueConst function,
                                            JSValueConst self, int argc, JSValueConst *argv,
                                            int flags) {
  const Call call{context, function, self, argc, argv, flags};
  Attachment &attachment = *Attachment::ofHooked(runtimeOf(context));
  JSClassCall *original = attachment.hooks.originalCall(kCClosureClass);
  return isHostClosure(objectOf(function)) ? callHost(attachment, call, original)
                                           : attachment.tasks.resumeAsyncGenerator(call, original);
}

/// Most closures are the engine's own, for promises, and need no attention.
JSValue callCClosure(JSContext *context, JSValueConst function, JSValueConst self, int argc,
                     JSValueConst *argv, int flags) {
  JSClassCall *const next =
      isHostClosure(objectOf(function)) || AsyncTasks::resumesAsyncGenerator(objectOf(function))
          ? callOtherCClosure
          : Attachment::ofHooked(runtimeOf(context))->hooks.originalCall(kCClosureClass);
  return next(context, function, self, argc, argv, flags);
}

JSValue callHostObject(JSContext *context, JSValueConst function, JSValueConst self, int argc,
                       JSValueConst *argv, int flags) {
  Attachment &attachment = *Attachment::ofHooked(runtimeOf(context));
  return callHost(attachment, {context, function, self, argc, argv, flags},
                  attachment.hooks.originalCall(classOf(objectOf(function))));
}

void finalizeNothing(JSRuntime * /*runtime*/, JSValue /*object*/) {}

/// For the engine's own classes of native function, whose finalizers never block.
void finalizeFunction(JSRuntime *runtime, JSValue object) {
  Attachment &attachment = *Attachment::ofHooked(runtime);
  attachment.walker.functions().forget(objectOf(object));
  attachment.hooks.originalFinalizer(classOf(objectOf(object)))(runtime, object);
}

void finalizeHostObject(JSRuntime *runtime, JSValue object) {
  const Visit host(*Attachment::ofHooked(runtime), Scope::Kind::Host);
  finalizeFunction(runtime, object);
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

void ClassHooks::hookFinalizer(uint32_t classId, JSClassFinalizer *hook) {
  const void *entry = classEntry(runtime_, classId);
  auto *finalizer = load<JSClassFinalizer *>(entry, kClassFinalizer);
  // A class that can be called needs the hook even with no finalizer, for its objects' names.
  if (finalizer == hook || (finalizer == nullptr && load(entry, kClassCall) == nullptr))
    return;
  originalsOf(classId).finalizer = finalizer != nullptr ? finalizer : finalizeNothing;
  store(entry, kClassFinalizer, hook);
}

void ClassHooks::hookHostClass(uint32_t classId) {
  if (AsyncTasks::isTaskClass(classEntry(runtime_, classId)))
    return;
  hookCall(classId, callHostObject);
  hookFinalizer(classId, finalizeHostObject);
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
  hookFinalizer(kCFunctionClass, finalizeFunction);
  hookFinalizer(kCClosureClass, finalizeFunction);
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
