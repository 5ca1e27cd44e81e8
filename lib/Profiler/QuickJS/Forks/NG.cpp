// quickjs-ng.

#include "QuickJS/Fork.h"
#include "QuickJS/Wrap.h"

namespace jsprof::quickjs::fork {

JSClassID newClassId() {
  // Each runtime counts ids for itself, yet hosts reuse the first runtime's in all the others. So
  // an id from the engine may be one of theirs; these are far above any that it has given out.
  static std::atomic<JSClassID> next{2048};
  return next++;
}

JSValue newBufferOver(JSContext *context, std::span<uint8_t> bytes, std::shared_ptr<void> owner) {
  const auto resize = [](JSRuntime *, void *opaque, void *, size_t size) -> void * {
    if (size == 0)
      delete static_cast<std::shared_ptr<void> *>(opaque);
    return nullptr;
  };
  auto *kept = new std::shared_ptr<void>(std::move(owner));
  const JSValue buffer =
      JS_NewArrayBuffer(context, bytes.data(), bytes.size(), 0, resize, kept, false);
  if (JS_IsException(buffer))
    delete kept;
  return buffer;
}

JSValue newOtherCallable(JSContext *context, JSCFunction *callback) {
  const auto call = [](JSContext *c, V self, int argc, V *argv, int, void *opaque) {
    return reinterpret_cast<JSCFunction *>(opaque)(c, self, argc, argv);
  };
  return JS_NewCClosure(context, call, "", nullptr, 0, 0, reinterpret_cast<void *>(callback));
}

// SIGNAL CONTEXT, for the next three: no lock, no allocation, no waiting.

const std::byte *charactersOf(const void *string, const void *header,
                              const ObjectReader &reader) noexcept {
  const auto *body = static_cast<const std::byte *>(string) + kStringSize;
  const uint32_t kind = number(header, kStringKind);
  if (kind == kStringKindNormal)
    return body;
  // The body is a pointer to the characters, or else a slice of a normal string.
  const std::byte *target = nullptr;
  uint32_t start = 0;
  if (kind != kStringKindSlice)
    return reader.read(&target, body, sizeof target) ? target : nullptr;
  if (!reader.read(&target, addressOf(body, kSliceParent), sizeof target) ||
      !reader.read(&start, addressOf(body, kSliceStart), sizeof start))
    return nullptr;
  return target + kStringSize + start;
}

bool hasDebugInfo(const void *bytecode) noexcept {
  return load<JSAtom>(bytecode, kBytecodeScript) != JS_ATOM_NULL;
}

std::optional<Position> definitionOf(const void *bytecode) noexcept {
  return Position{number(bytecode, kBytecodeLine), number(bytecode, kBytecodeColumn)};
}

// clang-format off
ENTRY(V, JS_GetProperty, (C c, V object, JSAtom key), (c, object, key))
ENTRY(V, JS_GetPropertyInt64, (C c, V object, int64_t key), (c, object, key))
ENTRY(int, JS_SetProperty, (C c, V object, JSAtom key, V value), (c, object, key, value))
CONVERSION(const char *, JS_ToCStringLen2, (C c, size_t *size, V v, bool cesu8), (c, size, v, cesu8))
COMPILER(V, JS_Eval2, (C c, const char *source, size_t size, JSEvalOptions *options), (c, source, size, options), options->filename)
COMPILER(V, JS_EvalThis2, (C c, V self, const char *source, size_t size, JSEvalOptions *options), (c, self, source, size, options), options->filename)
CALLBACK(V, JS_NewCFunctionData2, (C c, JSCFunctionData *f, const char *name, int length, int magic, int n, V *data), (c, f, name, length, magic, n, data))
// clang-format on

} // namespace jsprof::quickjs::fork
