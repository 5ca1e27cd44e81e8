#include "Profiler/Input/Input.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <sys/mman.h>
#include <unistd.h>

namespace jsprof {
namespace {

/// Faulting a large input in page by page takes longer than reading it.
void preferHugePages([[maybe_unused]] char *block, [[maybe_unused]] size_t size) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kWorthwhile = 4 << 20;
  const size_t offset = reinterpret_cast<uintptr_t>(block) % getpagesize();
  if (size >= kWorthwhile)
    madvise(block - offset, offset + size, MADV_HUGEPAGE);
#endif
}

} // namespace

InputBuffer::InputBuffer(std::string_view bytes) { append(bytes); }

char *InputBuffer::prepare(size_t count) {
  const size_t needed = size_ + count + kPadding;
  if (needed > capacity_) {
    const size_t capacity = std::max(needed, capacity_ + capacity_ / 2);
    char *const old = bytes_.release();
    char *const grown = static_cast<char *>(std::realloc(old, capacity));
    bytes_.reset(grown != nullptr ? grown : old);
    if (grown == nullptr)
      throw std::bad_alloc();
    capacity_ = capacity;
    preferHugePages(grown, capacity);
  }
  return data() + size_;
}

void InputBuffer::resize(size_t size) {
  size_ = size;
  std::memset(data() + size_, 0, kPadding);
}

void InputBuffer::append(std::string_view bytes) {
  std::copy(bytes.begin(), bytes.end(), prepare(bytes.size()));
  resize(size_ + bytes.size());
}

} // namespace jsprof
