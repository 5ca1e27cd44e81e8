#include "Profiler/Support/OutputStream.h"

namespace jsprof {

Sink appendTo(std::string &text) {
  return [&text](std::string_view bytes) {
    text.append(bytes);
    return Status();
  };
}

OutputStream::OutputStream(Sink sink)
    : sink_(std::move(sink)), block_(std::make_unique_for_overwrite<char[]>(kBlockSize)),
      next_(block_.get()), end_(next_ + kBlockSize) {}

Status OutputStream::flush() {
  drain();
  return status_;
}

void OutputStream::drain() {
  send({block_.get(), next_});
  next_ = block_.get();
}

void OutputStream::send(std::string_view bytes) {
  drained_ += bytes.size();
  if (status_ && !bytes.empty())
    status_ = sink_(bytes);
}

void OutputStream::writeLarge(std::string_view bytes) {
  drain();
  if (bytes.size() >= kBlockSize)
    send(bytes);
  else
    next_ += bytes.copy(next_, bytes.size());
}

} // namespace jsprof
