#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace jsprof {

/// As a limit on rows: no limit.
inline constexpr size_t kAllRows = SIZE_MAX;

/// Keeps the `limit` items with the greatest `rank(item)`, in falling order.
template <typename Item, typename Rank>
void keepGreatest(std::vector<Item> &items, size_t limit, Rank rank) {
  const auto greater = [&](const Item &left, const Item &right) {
    return rank(right) < rank(left);
  };
  if (limit >= items.size())
    return std::sort(items.begin(), items.end(), greater);
  const auto last = items.begin() + static_cast<ptrdiff_t>(limit);
  std::partial_sort(items.begin(), last, items.end(), greater);
  items.erase(last, items.end());
}

} // namespace jsprof
