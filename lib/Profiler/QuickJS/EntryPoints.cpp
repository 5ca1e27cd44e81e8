// The linker sends the host's calls of these functions here (`--wrap`); CMakeLists.txt reads the
// names from this file. Calls from within quickjs.c do not come here, so each is the host entering
// the engine.

#include "Attachment.h"
#include "Profiler/Sampling/Scripts.h"

using namespace jsprof;
using namespace jsprof::quickjs;

namespace {

template <typename Owner, typename Work> auto inEngine(Owner *owner, Work work) {
  Attachment *attachment = Attachment::of(owner);
  if (attachment == nullptr || attachment->gate->scope().kind == Scope::Kind::Engine)
    return work();
  const Visit engine(*attachment, Scope::Kind::Engine);
  return work();
}

void noteScript(JSContext *context, const char *name, const char *source, size_t size) {
  // Names such as `<input>` stand for any number of scripts.
  if (Attachment::of(context) != nullptr && name != nullptr && name[0] != '<')
    scripts::noteCompiled(name, {source, size});
}

void noteModuleLoader(JSRuntime *runtime) {
  if (Attachment *attachment = Attachment::of(runtime))
    attachment->hooks.hookModuleLoader();
}

} // namespace

#define WRAP(Result, name, parameters)                                                             \
  extern "C" decltype(name) __real_##name, __wrap_##name;                                          \
  extern "C" Result __wrap_##name parameters

/// A function that may run JavaScript, or other engine work that takes time.
#define ENTRY(Result, name, parameters, arguments)                                                 \
  WRAP(Result, name, parameters) {                                                                 \
    return inEngine(c, [&] { return __real_##name arguments; });                                   \
  }

/// A conversion, which runs JavaScript only when its value `v` is an object.
#define CONVERSION(Result, name, parameters, arguments)                                            \
  WRAP(Result, name, parameters) {                                                                 \
    const auto convert = [&] { return __real_##name arguments; };                                  \
    return JS_IsObject(v) ? inEngine(c, convert) : convert();                                      \
  }

// clang-format off
using Context = JSContext *;
using V = JSValue;

ENTRY(V, JS_Call, (Context c, V f, V self, int n, V *args), (c, f, self, n, args))
ENTRY(V, JS_CallConstructor, (Context c, V f, int n, V *args), (c, f, n, args))
ENTRY(V, JS_CallConstructor2, (Context c, V f, V target, int n, V *args), (c, f, target, n, args))
ENTRY(V, JS_Invoke, (Context c, V self, JSAtom key, int n, V *args), (c, self, key, n, args))
ENTRY(V, JS_EvalFunction, (Context c, V f), (c, f))
ENTRY(V, JS_LoadModule, (Context c, const char *base, const char *name), (c, base, name))
ENTRY(int, JS_ResolveModule, (Context c, V module), (c, module))
ENTRY(void, JS_RunGC, (JSRuntime *c), (c))
ENTRY(V, JS_JSONStringify, (Context c, V value, V replacer, V space), (c, value, replacer, space))

ENTRY(V, JS_GetPropertyInternal, (Context c, V object, JSAtom key, V self, JS_BOOL strict), (c, object, key, self, strict))
ENTRY(V, JS_GetPropertyStr, (Context c, V object, const char *key), (c, object, key))
ENTRY(V, JS_GetPropertyUint32, (Context c, V object, uint32_t key), (c, object, key))
ENTRY(int, JS_SetPropertyInternal, (Context c, V object, JSAtom key, V value, V self, int flags), (c, object, key, value, self, flags))
ENTRY(int, JS_SetPropertyStr, (Context c, V object, const char *key, V value), (c, object, key, value))
ENTRY(int, JS_SetPropertyUint32, (Context c, V object, uint32_t key, V value), (c, object, key, value))

CONVERSION(V, JS_ToString, (Context c, V v), (c, v))
CONVERSION(const char *, JS_ToCStringLen2, (Context c, size_t *size, V v, JS_BOOL cesu8), (c, size, v, cesu8))
CONVERSION(int, JS_ToInt32, (Context c, int32_t *out, V v), (c, out, v))
CONVERSION(int, JS_ToInt64, (Context c, int64_t *out, V v), (c, out, v))
CONVERSION(int, JS_ToFloat64, (Context c, double *out, V v), (c, out, v))
// clang-format on

WRAP(V, JS_Eval, (Context c, const char *source, size_t size, const char *name, int flags)) {
  noteScript(c, name, source, size);
  return inEngine(c, [&] { return __real_JS_Eval(c, source, size, name, flags); });
}

WRAP(V, JS_EvalThis,
     (Context c, V self, const char *source, size_t size, const char *name, int flags)) {
  noteScript(c, name, source, size);
  return inEngine(c, [&] { return __real_JS_EvalThis(c, self, source, size, name, flags); });
}

WRAP(int, JS_ExecutePendingJob, (JSRuntime * runtime, Context *context)) {
  Attachment *attachment = Attachment::of(runtime);
  const void *job = attachment == nullptr
                        ? nullptr
                        : endOfList(addressOf(runtime, kRuntimeJobs), kListNext, kJobLink);
  if (job == nullptr)
    return __real_JS_ExecutePendingJob(runtime, context);
  const bool isHosts = hostCallbacks.contains(load(job, kJobCode));
  const Visit visit(*attachment, isHosts ? Scope::Kind::Host : Scope::Kind::Engine);
  return attachment->tasks.runJob(__real_JS_ExecutePendingJob, context);
}

// The rest tell the profiler of the host's callbacks, and of the runtime's end.

WRAP(int, JS_EnqueueJob, (Context c, JSJobFunc *job, int n, V *args)) {
  hostCallbacks.insert(codeOf(job));
  return __real_JS_EnqueueJob(c, job, n, args);
}

WRAP(V, JS_NewCFunctionData,
     (Context c, JSCFunctionData *function, int length, int magic, int n, V *data)) {
  hostCallbacks.insert(codeOf(function));
  return __real_JS_NewCFunctionData(c, function, length, magic, n, data);
}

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
