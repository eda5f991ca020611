// Gives the operator of ../../projects/careless memory that is too small, or that lacks the usual padding.
#include "../../projects/careless/op_kernel/careless_tiling.h"
#include "../expect.h"
#include "aclnn_careless.h"

struct Call {
  void Run() const {
    const int64_t length = 64, one = 1;
    void *x, *y, *workspace;
    OK(allocateInput(&x, 256, ACL_MEM_MALLOC_HUGE_FIRST));
    OK(aclrtMemset(x, 256, 0, 256));
    OK(aclrtMalloc(&y, outputBytes, ACL_MEM_MALLOC_HUGE_FIRST));
    const auto tensor = [](const int64_t& count, void* data) {
      return aclCreateTensor(&count, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &count, 1, data);
    };
    uint64_t bytes;
    aclOpExecutor* executor;
    OK(aclnnCarelessGetWorkspaceSize(tensor(length, x), tensor(one, x), static_cast<int64_t>(slip), 0, nullptr,
                                     tensor(length, y), &bytes, &executor));
    OK(aclrtMalloc(&workspace, bytes - workspaceLacks, ACL_MEM_MALLOC_HUGE_FIRST));
    OK(aclnnCareless(workspace, bytes, executor, nullptr));
    aclrtSynchronizeStream(nullptr);
    for (void* memory : {x, y, workspace}) OK(aclrtFree(memory));
  }

  size_t outputBytes = 256;
  size_t workspaceLacks = 0;
  Slip slip = Slip::None;
  decltype(&aclrtMalloc) allocateInput = aclrtMalloc;
};

CASE(sound) { Call().Run(); }
CASE(short_output) { Call{64}.Run(); }
CASE(output_in_the_padding) { Call{252}.Run(); }
CASE(short_workspace) { Call{256, 128}.Run(); }
CASE(read_of_padding) { Call{256, 0, Slip::ReadsPastInput}.Run(); }
CASE(read_past_align32) { Call{256, 0, Slip::ReadsPastInput, aclrtMallocAlign32}.Run(); }

int main(int, char** argv) { return RunCase(argv[1]); }
