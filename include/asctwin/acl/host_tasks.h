// For a framework's operators that run on the host but stand for tasks of a stream, as those of the PyTorch device do.
// Those that give no aclError throw.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "asctwin/acl/base.h"

namespace asctwin {

class Stream;

// A source line for findings to name, which stands where the address of a call would.
const void* SiteOfLine(const char* file, int line, const char* function);

// The stream that the framework has chosen for this thread.
aclrtStream& CurrentStream();
// Waits for its tasks, if the thread has a context, and leaves their faults for the next synchronise.
void JoinCurrentStream();
// Waits for the stream alone, and then gives the failure of any.
aclError SynchronizeAndFail(aclrtStream stream);

struct HostTask {
  struct Access {
    const void* address;
    uint64_t bytes;
    bool writes;
  };

  const char* name;  // It must last as long as the process.
  const void* site;
  std::vector<Access> accesses = {};  // Only needed while checking.
};

// Waits until the stream's earlier tasks have run. For the checker, they are still under way.
Stream& AwaitTurn(aclrtStream stream);
// The task runs now, in its stream's turn.
void BeginTask(Stream& stream, const HostTask& task);
// Within such a task. Undefined data stays undefined.
void CopyWithinTask(void* to, const void* from, uint64_t bytes);

bool IsCapturing(aclrtStream stream);
// The model of the stream's capture keeps the task, and runs it at each replay.
void CaptureTask(aclrtStream stream, std::function<void(Stream&)> task);

aclError MallocAt(const void* site, void** address, size_t bytes);
// As a caching allocator frees: tasks that are under way may still use the memory.
void FreeForReuse(void* address) noexcept;

}  // namespace asctwin
