// The functions through which the host enters the engine, in every fork.

#include "Wrap.h"

namespace jsprof::quickjs {
namespace {

void noteModuleLoader(JSRuntime *runtime) {
  if (Attachment *attachment = Attachment::of(runtime))
    attachment->hooks.hookModuleLoader();
}

} // namespace

// clang-format off
ENTRY(V, JS_Call, (C c, V f, V self, int n, V *args), (c, f, self, n, args))
ENTRY(V, JS_CallConstructor, (C c, V f, int n, V *args), (c, f, n, args))
ENTRY(V, JS_CallConstructor2, (C c, V f, V target, int n, V *args), (c, f, target, n, args))
ENTRY(V, JS_Invoke, (C c, V self, JSAtom key, int n, V *args), (c, self, key, n, args))
ENTRY(V, JS_EvalFunction, (C c, V f), (c, f))
ENTRY(V, JS_LoadModule, (C c, const char *base, const char *name), (c, base, name))
ENTRY(int, JS_ResolveModule, (C c, V module), (c, module))
ENTRY(void, JS_RunGC, (JSRuntime *c), (c))
ENTRY(V, JS_JSONStringify, (C c, V value, V replacer, V space), (c, value, replacer, space))

ENTRY(V, JS_GetPropertyStr, (C c, V object, const char *key), (c, object, key))
ENTRY(V, JS_GetPropertyUint32, (C c, V object, uint32_t key), (c, object, key))
ENTRY(int, JS_SetPropertyStr, (C c, V object, const char *key, V value), (c, object, key, value))
ENTRY(int, JS_SetPropertyUint32, (C c, V object, uint32_t key, V value), (c, object, key, value))
ENTRY(int, JS_SetPropertyInt64, (C c, V object, int64_t key, V value), (c, object, key, value))
ENTRY(int, JS_HasProperty, (C c, V object, JSAtom key), (c, object, key))
ENTRY(int, JS_DeleteProperty, (C c, V object, JSAtom key, int flags), (c, object, key, flags))
ENTRY(int, JS_IsInstanceOf, (C c, V value, V type), (c, value, type))

CONVERSION(V, JS_ToString, (C c, V v), (c, v))
CONVERSION(int, JS_ToInt32, (C c, int32_t *out, V v), (c, out, v))
CONVERSION(int, JS_ToInt64, (C c, int64_t *out, V v), (c, out, v))
CONVERSION(int, JS_ToFloat64, (C c, double *out, V v), (c, out, v))

COMPILER(V, JS_Eval, (C c, const char *source, size_t size, const char *name, int flags), (c, source, size, name, flags), name)
COMPILER(V, JS_EvalThis, (C c, V self, const char *source, size_t size, const char *name, int flags), (c, self, source, size, name, flags), name)

CALLBACK(int, JS_EnqueueJob, (C c, JSJobFunc *f, int n, V *args), (c, f, n, args))
CALLBACK(V, JS_NewCFunctionData, (C c, JSCFunctionData *f, int length, int magic, int n, V *data), (c, f, length, magic, n, data))
// clang-format on

WRAP(int, JS_ExecutePendingJob, (JSRuntime * runtime, C *context)) {
  Attachment *attachment = Attachment::of(runtime);
  const void *job = attachment == nullptr
                        ? nullptr
                        : endOfList(addressOf(runtime, kRuntimeJobs), kListNext, kJobLink);
  if (job == nullptr)
    return __real_JS_ExecutePendingJob(runtime, context);
  const bool isHosts = HostCallbacks::contains(load(job, kJobCode));
  const Visit visit(*attachment, isHosts ? Scope::Kind::Host : Scope::Kind::Engine);
  return attachment->tasks.runJob(__real_JS_ExecutePendingJob, context);
}

// The rest tell the profiler of the host's classes and loaders, and of the runtime's end.

WRAP(int, JS_NewClass, (JSRuntime * runtime, JSClassID id, const JSClassDef *definition)) {
  const int result = __real_JS_NewClass(runtime, id, definition);
  if (Attachment *attachment = Attachment::of(runtime); attachment != nullptr && result == 0)
    attachment->hooks.hookHostClass(id);
  return result;
}

WRAP(void, JS_SetModuleLoaderFunc,
     (JSRuntime * runtime, JSModuleNormalizeFunc *normalize, JSModuleLoaderFunc *loader,
      void *opaque)) {
  __real_JS_SetModuleLoaderFunc(runtime, normalize, loader, opaque);
  noteModuleLoader(runtime);
}

WRAP(void, JS_SetModuleLoaderFunc2,
     (JSRuntime * runtime, JSModuleNormalizeFunc *normalize, JSModuleLoaderFunc2 *loader,
      JSModuleCheckSupportedImportAttributes *check, void *opaque)) {
  __real_JS_SetModuleLoaderFunc2(runtime, normalize, loader, check, opaque);
  noteModuleLoader(runtime);
}

WRAP(void, JS_FreeRuntime, (JSRuntime * runtime)) {
  entryPointsAreWrapped.store(true, std::memory_order_relaxed);
  if (Attachment *attachment = Attachment::of(runtime))
    attachment->profiler.lock()->detach();
  __real_JS_FreeRuntime(runtime);
}

} // namespace jsprof::quickjs
