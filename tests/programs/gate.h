// Holds up a stream with a host function, until the thread that launched it opens the gate.
#pragma once

#include <future>

#include "expect.h"

class Gate {
 public:
  explicit Gate(aclrtStream stream) {
    OK(aclrtLaunchHostFunc(stream, Pass, new std::future<void>(opened_.get_future())));
  }
  void Open() { opened_.set_value(); }

 private:
  static void Pass(void* opened) {
    std::unique_ptr<std::future<void>>(static_cast<std::future<void>*>(opened))->wait();
  }

  std::promise<void> opened_;
};
