#pragma once

namespace jsprof::quickjs {

/// With `JSPROF_OUTPUT=FILE` in the environment, records the whole process from now on, once. FILE
/// is written whenever the last runtime has detached, and at exit if one is still attached.
void recordIfEnvironmentAsks();

/// Called after each detach.
void saveIfLastRuntime();

} // namespace jsprof::quickjs
