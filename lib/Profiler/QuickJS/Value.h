#pragma once

#include <quickjs.h>

#include <string_view>
#include <utility>

namespace jsprof::quickjs {

/// Owns one reference to a JavaScript value.
class Value {
public:
  Value(JSContext *context, JSValue value) : context_(context), value_(value) {}
  Value(Value &&other) noexcept : context_(other.context_), value_(other.release()) {}
  Value &operator=(Value &&other) noexcept {
    std::swap(context_, other.context_);
    std::swap(value_, other.value_);
    return *this;
  }
  ~Value() { JS_FreeValue(context_, value_); }

  JSValueConst operator*() const { return value_; }
  JSValue release() { return std::exchange(value_, JS_UNDEFINED); }
  JSValue copy() const { return JS_DupValue(context_, value_); }
  bool isException() const { return JS_IsException(value_); }

  Value operator[](const char *name) const {
    return {context_, JS_GetPropertyStr(context_, value_, name)};
  }

private:
  JSContext *context_;
  JSValue value_;
};

/// Runs one of the profiler's own scripts. `source` must end in a null character.
inline Value evaluate(JSContext *context, std::string_view source) {
  return {context, JS_Eval(context, source.data(), source.size(), "<jsprof>", JS_EVAL_TYPE_GLOBAL)};
}

/// Calls `visit` with the key of each own property that `flags` selects. False on an exception.
template <typename Visit>
bool forEachKey(JSContext *context, JSValueConst object, int flags, Visit visit) {
  JSPropertyEnum *keys = nullptr;
  uint32_t count = 0;
  if (JS_GetOwnPropertyNames(context, &keys, &count, object, flags) < 0)
    return false;
  struct Free {
    JSContext *context;
    JSPropertyEnum *keys;
    uint32_t count;
    ~Free() { JS_FreePropertyEnum(context, keys, count); }
  } const freeKeys{context, keys, count};
  for (uint32_t i = 0; i < count; ++i)
    visit(keys[i].atom);
  return true;
}

} // namespace jsprof::quickjs
