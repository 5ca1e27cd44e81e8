// bellard/quickjs.

#include "QuickJS/Fork.h"
#include "QuickJS/Wrap.h"

namespace jsprof::quickjs::fork {

JSClassID newClassId() {
  JSClassID id = 0;
  return JS_NewClassID(&id);
}

JSValue newBufferOver(JSContext *context, std::span<uint8_t> bytes, std::shared_ptr<void> owner) {
  const auto release = [](JSRuntime *, void *opaque, void *data) {
    // Called again, with no data, when a buffer that was detached is freed.
    if (data != nullptr)
      delete static_cast<std::shared_ptr<void> *>(opaque);
  };
  auto *kept = new std::shared_ptr<void>(std::move(owner));
  const JSValue buffer = JS_NewArrayBuffer(context, bytes.data(), bytes.size(), release, kept, 0);
  if (JS_IsException(buffer))
    delete kept;
  return buffer;
}

JSValue newOtherCallable(JSContext * /*context*/, JSCFunction * /*callback*/) {
  return JS_UNDEFINED;
}

// SIGNAL CONTEXT, for the next three: no lock, no allocation, no waiting.

const std::byte *charactersOf(const void *string, const void * /*header*/,
                              const ObjectReader & /*reader*/) noexcept {
  return static_cast<const std::byte *>(string) + kStringSize;
}

bool hasDebugInfo(const void *bytecode) noexcept {
  return number(bytecode, kBytecodeHasDebug) != 0;
}

std::optional<Position> definitionOf(const void * /*bytecode*/) noexcept { return std::nullopt; }

// clang-format off
ENTRY(V, JS_GetPropertyInternal, (C c, V object, JSAtom key, V self, JS_BOOL strict), (c, object, key, self, strict))
ENTRY(int, JS_SetPropertyInternal, (C c, V object, JSAtom key, V value, V self, int flags), (c, object, key, value, self, flags))
CONVERSION(const char *, JS_ToCStringLen2, (C c, size_t *size, V v, JS_BOOL cesu8), (c, size, v, cesu8))
// clang-format on

} // namespace jsprof::quickjs::fork
