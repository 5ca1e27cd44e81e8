#pragma once

#include "Profiler/Support/Error.h"
#include "Profiler/Support/KeepErrno.h"

#include <algorithm>
#include <cstring>
#include <exception>

/// For the functions of the C interface, which let no exception out.
namespace jsprof::c {

/// Keeps the error for jsprof_error(), and gives JSPROF_ERROR.
int fail(const Error &error) noexcept;

/// Runs `work`, which gives a Status or an Expected, and turns its outcome into a C result.
template <typename Work> int guard(Work work) noexcept {
  const KeepErrno keepErrno;
  try {
    const auto outcome = work();
    return outcome ? 0 : fail(outcome.error());
  } catch (const std::bad_alloc &) {
    return fail({"out of memory"});
  } catch (const std::exception &error) {
    return fail({error.what()});
  }
}

/// The fields that the caller's version of the structure has, and zeros for the rest.
template <typename Options> Expected<Options> complete(const Options *given) {
  Options options{};
  if (given == nullptr)
    return options;
  if (given->size < sizeof given->size)
    return Error{"the options have no size", "initialise them with their macro in jsprof.h"};
  std::memcpy(&options, given, std::min(given->size, sizeof options));
  return options;
}

} // namespace jsprof::c
