#include "ProfileTesting.h"

namespace jsprof::test {

std::string pathOf(const Tables &tables, StackId stack) {
  std::vector<std::string_view> names;
  for (; stack != StackId::Root; stack = tables[stack].parent)
    names.push_back(tables[tables[tables.leafOf(stack)].definition.name]);
  std::string path;
  for (auto name = names.rbegin(); name != names.rend(); ++name)
    path.append(name == names.rbegin() ? "" : ";").append(*name);
  return path;
}

StackId addPath(Tables &tables, std::string_view path) {
  StackId stack = StackId::Root;
  for (size_t from = 0; from <= path.size();) {
    const std::string_view name = path.substr(from, path.find(';', from) - from);
    const std::optional<FunctionKind> special = specialKind(name);
    stack =
        tables.push(stack, special ? tables.specialFrame(*special)
                                   : tables.intern(StackFrame{tables.addFunction(name, "app.js")}));
    from += name.size() + 1;
  }
  return stack;
}

Profile timelineOf(const std::vector<std::string> &paths) {
  Profile profile;
  profile.interval = kMillisecond;
  Thread &thread = profile.threads.emplace_back(
      Thread{.processId = 1, .threadId = 1, .name = "main", .start = kSecond, .end = kSecond});
  for (const std::string &path : paths) {
    thread.stacks.push_back(addPath(profile.tables, path));
    thread.timestamps.push_back(thread.end);
    thread.end += kMillisecond;
  }
  finishTimeline(profile);
  return profile;
}

std::map<std::string, int64_t> totalsByPath(const Profile &profile) {
  std::map<StackId, int64_t> byStack;
  for (const Thread &thread : profile.threads)
    for (size_t row = 0; row < thread.size(); ++row)
      byStack[thread.stacks[row]] += profile.weights(thread)[row];
  std::map<std::string, int64_t> totals;
  for (const auto &[stack, total] : byStack)
    totals[pathOf(profile.tables, stack)] += total;
  return totals;
}

} // namespace jsprof::test
