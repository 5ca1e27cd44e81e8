#pragma once

#include "Profiler/Support/OutputStream.h"

#include <concepts>
#include <string_view>

namespace jsprof {

/// Streams compact JSON, placing the commas. The caller keeps brackets balanced.
///
///     json.beginObject().member("id", 1).key("children").beginArray();
///     json.value(2).endArray().endObject();
class JSONWriter {
public:
  explicit JSONWriter(OutputStream &out) : out_(out) {}

  JSONWriter &beginObject() { return open('{'); }
  JSONWriter &endObject() { return close('}'); }
  JSONWriter &beginArray() { return open('['); }
  JSONWriter &endArray() { return close(']'); }

  /// A key that the program chose, which is written unescaped.
  JSONWriter &key(std::string_view name) {
    separate() << '"' << name << "\":";
    needsComma_ = false;
    return *this;
  }
  /// A key of any bytes.
  JSONWriter &escapedKey(std::string_view name);

  /// Any bytes give a valid string.
  JSONWriter &value(std::string_view text);
  /// null unless finite.
  JSONWriter &value(double number);
  template <std::integral Integer> JSONWriter &value(Integer number) {
    if constexpr (std::same_as<Integer, bool>)
      separate() << (number ? "true" : "false");
    else
      separate() << number;
    return *this;
  }
  /// An integer as a string of digits.
  template <std::integral Integer> JSONWriter &quoted(Integer number) {
    separate() << '"' << number << '"';
    return *this;
  }
  /// A value that is JSON already.
  JSONWriter &raw(std::string_view json) {
    separate() << json;
    return *this;
  }

  template <typename T> JSONWriter &member(std::string_view name, const T &item) {
    return key(name).value(item);
  }

  /// Begins another document on the same stream.
  JSONWriter &restart() {
    needsComma_ = false;
    return *this;
  }

private:
  OutputStream &separate() {
    if (needsComma_)
      out_ << ',';
    needsComma_ = true;
    return out_;
  }
  JSONWriter &open(char bracket) {
    separate() << bracket;
    needsComma_ = false;
    return *this;
  }
  JSONWriter &close(char bracket) {
    out_ << bracket;
    needsComma_ = true;
    return *this;
  }

  OutputStream &out_;
  bool needsComma_ = false;
};

} // namespace jsprof
