#pragma once

#include "Attachment.h"
#include "Profiler/Sampling/Scripts.h"

/// How a function of QuickJS is wrapped. The linker sends the host's calls to the wrapper
/// (`--wrap`); CMakeLists.txt takes the names from the lines that begin with these macros. Each has
/// the function's result, name, parameters and arguments, of which the context or runtime is `c`.
namespace jsprof::quickjs {

using C = JSContext *;
using V = JSValue;

template <typename Owner, typename Work> auto inEngine(Owner *owner, Work work) {
  Attachment *attachment = Attachment::of(owner);
  if (attachment == nullptr || attachment->gate->scope().kind == Scope::Kind::Engine)
    return work();
  const Visit engine(*attachment, Scope::Kind::Engine);
  return work();
}

inline void noteScript(JSContext *context, const char *name, std::string_view source) {
  // Names such as `<input>` stand for any number of scripts.
  if (Attachment::of(context) != nullptr && name != nullptr && name[0] != '<')
    scripts::noteCompiled(name, source);
}

} // namespace jsprof::quickjs

/// The real function is weak, so that a host with explicit scopes links without `--wrap`.
#define WRAP(Result, name, parameters)                                                             \
  extern "C" decltype(name) __real_##name __attribute__((weak)), __wrap_##name;                    \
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

/// A function that compiles `size` bytes of `source`, which frames will call `script`.
#define COMPILER(Result, name, parameters, arguments, script)                                      \
  WRAP(Result, name, parameters) {                                                                 \
    noteScript(c, script, {source, size});                                                         \
    return inEngine(c, [&] { return __real_##name arguments; });                                   \
  }

/// A function that gives the engine a C function `f` to call later.
#define CALLBACK(Result, name, parameters, arguments)                                              \
  WRAP(Result, name, parameters) {                                                                 \
    HostCallbacks::note(codeOf(f));                                                                \
    return __real_##name arguments;                                                                \
  }
