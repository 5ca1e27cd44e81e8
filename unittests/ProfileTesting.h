#pragma once

#include "Profiler/Model/Profile.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

/// Fails the test, with the error's message, unless a Status or an Expected holds a success.
#define ASSERT_OK(expression)                                                                      \
  do {                                                                                             \
    const auto &outcome = (expression);                                                            \
    ASSERT_TRUE(outcome) << outcome.error().message;                                               \
  } while (false)

namespace jsprof::test {

/// The names in a stack, root first: "main;parse;next".
std::string pathOf(const Tables &tables, StackId stack);

/// The stack that pathOf() would print as `path`. Its functions are in "app.js".
StackId addPath(Tables &tables, std::string_view path);

/// One thread, "main", that was sampled once a millisecond in each of `paths`.
Profile timelineOf(const std::vector<std::string> &paths);

/// The default value of all samples, summed by path.
std::map<std::string, int64_t> totalsByPath(const Profile &profile);

} // namespace jsprof::test
