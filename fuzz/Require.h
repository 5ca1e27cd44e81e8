#pragma once

#include <cstdio>
#include <cstdlib>

/// Makes a broken invariant a finding.
inline void require(bool holds, const char *invariant) {
  if (holds)
    return;
  std::fprintf(stderr, "broken invariant: %s\n", invariant);
  std::abort();
}
