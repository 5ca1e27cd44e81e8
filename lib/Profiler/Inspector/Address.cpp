#include "Address.h"

#include <llvm/ADT/StringExtras.h>

#include <arpa/inet.h>

namespace jsprof::inspector {
namespace {

template <typename Keep> std::string encodeUnless(std::string_view text, Keep keep) {
  std::string encoded;
  for (const char byte : text)
    encoded += keep(byte) ? std::string(1, byte) : "%" + llvm::toHex(llvm::StringRef(&byte, 1));
  return encoded;
}

bool isAddressOf(int family, const std::string &host) {
  in6_addr parsed{};
  return inet_pton(family, host.c_str(), &parsed) == 1;
}

bool isHostName(llvm::StringRef host) {
  return !host.empty() && llvm::all_of(host, [](char byte) {
    return llvm::isAlnum(byte) || byte == '.' || byte == '-' || byte == '_';
  });
}

} // namespace

Expected<Address> Address::parse(std::string_view text, uint16_t defaultPort) {
  llvm::StringRef rest(text.data(), text.size());
  if (rest.consume_front("https://") || rest.consume_front("wss://"))
    return Error{std::string(text) + ": TLS is not supported",
                 "forward the port to this machine, with ssh -L or adb forward"};
  if (!rest.consume_front("http://"))
    rest.consume_front("ws://");

  Address address{.host = "127.0.0.1", .port = defaultPort};
  const llvm::StringRef authority = rest.take_front(rest.find_first_of("/?#"));
  llvm::StringRef target = rest.drop_front(authority.size()).split('#').first;
  target.consume_front("/");
  address.target += encodeUnless(target, [](char byte) { return byte > ' ' && byte < '\x7f'; });

  llvm::StringRef port = authority;
  bool isValid = true;
  if (port.consume_front("[")) {
    address.host = port.split(']').first.lower();
    isValid = port.contains(']') && isAddressOf(AF_INET6, address.host);
    port = port.split(']').second;
  } else if (port.empty() || (port.front() != ':' && !llvm::all_of(port, llvm::isDigit))) {
    address.host = port.split(':').first.lower();
    isValid = isHostName(address.host);
    port = port.drop_front(address.host.size());
  }
  const bool hasPort = port.consume_front(":") || !port.empty();
  if (!isValid || (hasPort && port.getAsInteger(10, address.port)))
    return Error{"'" + std::string(text) + "' is not an address",
                 "give a host and a port, such as 127.0.0.1:" + std::to_string(defaultPort)};
  return address;
}

std::string Address::authority() const {
  const bool isIPv6 = host.find(':') != std::string::npos;
  return (isIPv6 ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

bool Address::isNumeric() const {
  return isAddressOf(AF_INET, host) || isAddressOf(AF_INET6, host);
}

bool Address::isLoopback() const {
  return host == "localhost" || host == "::1" || (isNumeric() && host.starts_with("127."));
}

std::string percentEncode(std::string_view text) {
  return encodeUnless(text,
                      [](char byte) { return llvm::isAlnum(byte) || byte == '.' || byte == '-'; });
}

std::string_view pathOf(std::string_view target) { return target.substr(0, target.find('?')); }

std::optional<std::string_view> queryValue(std::string_view target, std::string_view key) {
  for (const llvm::StringRef pair : llvm::split(llvm::StringRef(target).split('?').second, '&'))
    if (const auto [name, value] = pair.split('='); name == llvm::StringRef(key))
      return value;
  return std::nullopt;
}

} // namespace jsprof::inspector
