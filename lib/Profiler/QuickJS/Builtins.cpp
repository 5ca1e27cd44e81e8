#include "Builtins.h"

#include "Value.h"

#include <unordered_set>

namespace jsprof::quickjs {
namespace {

const void *cFunctionOf(JSValueConst value) {
  return hasClass(value, kCFunctionClass) ? load(objectOf(value), kObjectCFunction) : nullptr;
}

/// Every object that can be reached from the global object or from the prototype of a class.
std::vector<Value> reachableObjects(JSContext *context) {
  std::vector<Value> objects;
  std::unordered_set<const void *> seen;
  const auto reach = [&](JSValue reference) {
    Value value(context, reference);
    if (JS_IsObject(*value) && seen.insert(objectOf(*value)).second)
      objects.push_back(std::move(value));
  };
  reach(JS_GetGlobalObject(context));
  for (uint32_t id = 1; id < kFirstHostClass; ++id)
    reach(JS_GetClassProto(context, id));

  // The list grows as it is read.
  for (size_t next = 0; next < objects.size(); ++next) { // NOLINT(modernize-loop-convert)
    const JSValue object = *objects[next];
    reach(JS_GetPrototype(context, object));
    forEachKey(context, object, JS_GPN_STRING_MASK | JS_GPN_SYMBOL_MASK, [&](JSAtom key) {
      JSPropertyDescriptor property;
      if (JS_GetOwnProperty(context, &property, object, key) > 0)
        for (const JSValue &part : {property.value, property.getter, property.setter})
          reach(part);
    });
  }
  return objects;
}

} // namespace

void findBuiltins(JSContext *context, Build &build) {
  const auto method = [&](uint32_t classId, const char *name) {
    return cFunctionOf(*Value(context, JS_GetClassProto(context, classId))[name]);
  };
  build.promiseThen = method(kPromiseClass, "then");
  build.asyncGeneratorNext = method(kAsyncGeneratorClass, "next");
  build.atomicsWait = cFunctionOf(*evaluate(context, "globalThis.Atomics?.wait"));

  for (const Value &object : reachableObjects(context))
    if (const void *code = cFunctionOf(*object); code != nullptr && !build.isBuiltin(code))
      plainBuiltins.insert(code);
}

} // namespace jsprof::quickjs
