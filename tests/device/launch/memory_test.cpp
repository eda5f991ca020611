// Queues, buffers, tensors and what prints them.
#include "support.h"

namespace kernel_test {
namespace {

TEST(Queues, CarryTilesThroughEveryCore) {
  constexpr int kCores = 60;
  constexpr int kTiles = 5;
  constexpr int kTile = 64;
  const Gm x(kCores * kTiles * kTile * 4);
  const Gm y(kCores * kTiles * kTile * 4);
  for (int i = 0; i < kCores * kTiles * kTile; ++i) x.As<int32_t>()[i] = i;
  const auto kernel = [&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 2> in;
    TQue<TPosition::VECOUT, 2> out;
    pipe.InitBuffer(in, 2, kTile * 4);
    pipe.InitBuffer(out, 2, kTile * 4);
    for (int tile = 0; tile < kTiles; ++tile) {
      const int64_t start = (GetBlockIdx() * kTiles + tile) * kTile;
      auto source = in.AllocTensor<int32_t>();
      DataCopy(source, x.Tensor<int32_t>()[start], kTile);
      in.EnQue(source);
      source = in.DeQue<int32_t>();
      auto result = out.AllocTensor<int32_t>();
      Adds(result, source, static_cast<int32_t>(GetBlockNum()), kTile);
      out.EnQue(result);
      in.FreeTensor(source);
      result = out.DeQue<int32_t>();
      DataCopy(y.Tensor<int32_t>()[start], result, kTile);
      out.FreeTensor(result);
    }
  };
  const LaunchResult result = Launch(kernel, kCores);
  ASSERT_FALSE(result.fault) << result.fault->message;
  EXPECT_EQ(result.localBytesUsed, 4U * kTile * 4);
  for (int i = 0; i < kCores * kTiles * kTile; ++i) ASSERT_EQ(y.As<int32_t>()[i], i + kCores);
}

TEST(Queues, AreFirstInFirstOut) {
  ExpectRuns([] {
    TPipe pipe;
    TQue<TPosition::VECIN, 2> queue;
    pipe.InitBuffer(queue, 2, 40);
    auto first = queue.AllocTensor<float>();
    auto second = queue.AllocTensor<float>();
    EXPECT_EQ(second.GetPhyAddr() - first.GetPhyAddr(), 64U);
    EXPECT_FALSE(queue.HasIdleBuffer() || queue.HasTensorInQue());
    second.SetUserTag(9);
    queue.EnQue(second);
    EXPECT_TRUE(queue.VacantInQue());
    queue.EnQue(first);
    EXPECT_FALSE(queue.VacantInQue());
    EXPECT_EQ(queue.GetTensorCountInQue(), 2);
    EXPECT_EQ(queue.DeQue<half>().GetUserTag(), 9);
    EXPECT_EQ(queue.DeQue<float>().GetPhyAddr(), first.GetPhyAddr());
    queue.FreeTensor(second);
    EXPECT_TRUE(queue.HasIdleBuffer());
    EXPECT_EQ(queue.AllocTensor<float>().GetPhyAddr(), second.GetPhyAddr());
  });
}

TEST(Queues, HoldMoreThanEightPendingBuffersOnlyOnThe950) {
  const auto kernel = [] {
    constexpr int kBuffers = 12;
    TPipe pipe;
    TQue<TPosition::VECIN, kBuffers> queue;
    pipe.InitBuffer(queue, kBuffers, 32);
    // The second round takes buffers whose FreeTensor is still pending.
    for (int round = 0; round < 2; ++round) {
      for (int i = 0; i < kBuffers; ++i) {
        auto tensor = queue.AllocTensor<int32_t>();
        tensor.SetValue(0, round + i);
        queue.EnQue(tensor);
      }
      for (int i = 0; i < kBuffers; ++i) {
        auto tensor = queue.DeQue<int32_t>();
        EXPECT_EQ(tensor.GetValue(0), round + i);
        queue.FreeTensor(tensor);
      }
    }
  };
  if constexpr (kIs950)
    ExpectRuns(kernel);
  else
    ExpectFault(FaultKind::FlagMisuse, "MTE2_V", kernel);
}

TEST(Queues, KeepATensorThatIsFreedWhileQueued) {
  ExpectRuns([] {
    TPipe pipe;
    TQue<TPosition::VECIN, 2> queue;
    pipe.InitBuffer(queue, 2, 32);
    auto first = queue.AllocTensor<float>();
    auto second = queue.AllocTensor<float>();
    queue.EnQue(first);
    queue.EnQue(second);
    queue.FreeTensor(first);
    EXPECT_EQ(queue.DeQue<float>().GetPhyAddr(), first.GetPhyAddr());
    EXPECT_EQ(queue.DeQue<float>().GetPhyAddr(), second.GetPhyAddr());
    EXPECT_FALSE(queue.HasTensorInQue());
  });
}

TEST(Queues, FailWhereTheChipWouldHang) {
  const auto withQueue = [](const char* words, auto use) {
    ExpectFault(FaultKind::QueueMisuse, words, [=] {
      TPipe pipe;
      TQue<TPosition::VECIN, 1> queue;
      pipe.InitBuffer(queue, 1, 32);
      use(queue);
    });
  };
  withQueue("the queue is empty", [](TQue<TPosition::VECIN, 1>& queue) { queue.DeQue<float>(); });
  withQueue("waits forever", [](TQue<TPosition::VECIN, 1>& queue) {
    queue.AllocTensor<float>();
    queue.AllocTensor<float>();
  });
}

TEST(Buffers, LieSideBySideUntilThePipeIsReset) {
  ExpectRuns([] {
    const uint64_t start = In<uint8_t>(kDst).GetPhyAddr();
    TPipe pipe;
    EXPECT_EQ(GetTPipePtr(), &pipe);
    TBuf<> first;
    TBuf<> second;
    pipe.InitBuffer(first, 100);
    pipe.InitBuffer(second, 256);
    EXPECT_EQ(first.Get<float>().GetSize(), 32U);
    EXPECT_EQ(second.Get<half>(10).GetSize(), 10U);
    EXPECT_EQ(second.GetWithOffset<float>(8, 64).GetPhyAddr(), start + 128 + 64);
    LocalTensor<uint8_t> rest;
    PopStackBuffer<uint8_t, TPosition::VECCALC>(rest);
    EXPECT_EQ(rest.GetPhyAddr(), start + 384);
    EXPECT_EQ(rest.GetSize(), TOTAL_UB_SIZE - 384);
    pipe.Reset();
    pipe.InitBuffer(second, 32);
    EXPECT_EQ(second.Get<float>().GetPhyAddr(), start);
  });
}

TEST(Buffers, EventIdsAreTakenAndGivenBack) {
  ExpectRuns([] {
    TPipe pipe;
    const TEventID first = pipe.AllocEventID<HardEvent::V_S>();
    EXPECT_NE(pipe.FetchEventID(HardEvent::V_S), first);
    pipe.ReleaseEventID<HardEvent::V_S>(first);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::V_S), first);
  });
}

TEST(Buffers, AllocatorHandsOutWholeBlocks) {
  ExpectRuns([] {
    LocalMemAllocator<> allocator;
    const auto first = allocator.Alloc<half>(17);
    const auto second = allocator.Alloc<TPosition::VECIN, float, 8>();
    EXPECT_EQ(first.GetSize(), 17U);
    EXPECT_EQ(second.GetPhyAddr() - first.GetPhyAddr(), 64U);
    EXPECT_EQ(second.GetPosition(), static_cast<int32_t>(TPosition::VECIN));
    EXPECT_EQ(allocator.GetCurAddr(), 96U);
  });
}

TEST(Tensors, LocalViewsShareTheirMemory) {
  ExpectRuns([] {
    const LocalTensor<int32_t> words(TPosition::VECCALC, 64, 32);
    words.SetValue(9, 0x12345678);
    words(10) = 5;
    words(10) += 1;
    EXPECT_EQ(words[8].GetValue(2), 6);
    EXPECT_EQ(words[8].GetSize(), 24U);
    EXPECT_EQ(words[16][-8].GetValue(1), 0x12345678);
    EXPECT_EQ(words.ReinterpretCast<int16_t>().GetValue(19), 0x1234);
    EXPECT_EQ(words.ReinterpretCast<int4b_t>().GetSize(), 256U);
    EXPECT_EQ(words.ReinterpretCast<int4b_t>().GetValue(73).bits, 7);
    EXPECT_EQ(*reinterpret_cast<int32_t*>(words.GetPhyAddr(10)), 6);
    LocalTensor<uint8_t> bytes;
    bytes.SetAddrWithOffset(words, 9);
    EXPECT_EQ(bytes.GetValue(0), 0x78);
    const uint32_t shape[] = {4, 23};
    bytes.SetShapeInfo(ShapeInfo(2, shape));
    EXPECT_EQ(GetShapeSize(bytes.GetShapeInfo()), 92);
  });
}

TEST(Tensors, GlobalViewsShareTheirMemory) {
  const Gm gm(64);
  ExpectRuns([&] {
    const auto words = gm.Tensor<int32_t>();
    words[2].SetValue(1, 0x10002);
    words(4) = words.ReinterpretCast<int16_t>().GetValue(7);
    EXPECT_EQ(words[3].GetSize(), 13U);
    EXPECT_EQ(words[3].GetPhyAddr(1), gm.As<int32_t>() + 4);
  });
  EXPECT_EQ(gm.As<int32_t>()[3], 0x10002);
  EXPECT_EQ(gm.As<int32_t>()[4], 1);
}

std::string Printed(const Kernel& kernel, uint32_t blocks = 1) {
  testing::internal::CaptureStdout();
  const LaunchResult result = Launch(kernel, blocks);
  const std::string text = testing::internal::GetCapturedStdout();
  return result.fault ? text + "fault: " + result.fault->message : text;
}

TEST(Printing, FormatsByTheTypeOfEachArgument) {
  const auto kernel = [] {
    AscendC::printf("%d %u %x %ld|%5.2f|%f|%s|%c|%*d|%%|%d\n", -1, 4000000000U, -1, -(int64_t{1} << 40), 1.5F,
                    half(0.25), "text", 'c', 3, 7);
  };
  EXPECT_EQ(Printed(kernel), "-1 4000000000 ffffffff -1099511627776| 1.50|0.250000|text|c|  7|%|%d\n");
}

TEST(Printing, KeepsTheCoresInOrder) {
  const auto kernel = [] {
    PRINTF("%da ", GetBlockIdx());
    SyncAll();
    PRINTF("%db ", GetBlockIdx());
  };
  EXPECT_EQ(Printed(kernel, 3), "0a 0b 1a 1b 2a 2b ");
}

TEST(Printing, DumpTensorFollowsTheShape) {
  const auto kernel = [] {
    CreateVecIndex(In<int16_t>(kSrc0), -1, 16);
    Duplicate(In<half>(kDst), 0.5, 16);
    const uint32_t shape[] = {2, 3};
    DumpTensor(In<int16_t>(kSrc0), 7, 5, ShapeInfo(2, shape));
    DumpTensor(In<half>(kDst)[2], 8, 2);
  };
  EXPECT_EQ(
      Printed(kernel),
      "DumpTensor: desc=7, addr=0x1000, data_type=int16, position=UB, dump_size=5, core=AIV0\n[[-1,0,1],\n[2,3,-]]\n"
      "DumpTensor: desc=8, addr=0x4, data_type=float16, position=UB, dump_size=2, core=AIV0\n[0.500000,0.500000]\n");
}

TEST(Printing, ShowsTheValuesOfSmallNumbers) {
  const auto kernel = [] {
    In<uint8_t>(kDst).SetValue(0, 0xC3);
    DumpTensor(In<fp8_e4m3fn_t>(kDst), 0, 1);
    DumpTensor(In<fp4x2_e2m1_t>(kDst), 0, 2);
    DumpTensor(In<int4b_t>(kDst), 0, 2);
    PRINTF("%f %f %d", hifloat8_t(-14), fp8_e8m0_t(0.25), int4b_t(-3));
  };
  const std::string text = Printed(kernel);
  for (const char* values : {"\n[-2.750000]\n", "\n[1.500000,-2.000000]\n", "\n[3,-4]\n", "\n-14.000000 0.250000 -3"})
    EXPECT_PRED_FORMAT2(testing::IsSubstring, values, text);
}

TEST(Printing, MarksForAProfilerLeaveNoTrace) {
  const auto kernel = [] {
    TRACE_START(PIPE_V, 1);
    MarkStamp<PIPE_V, 2>();
    asc_mark_stamp(3);
    asc_time_stamp(4);
    __trap();
  };
  EXPECT_EQ(Printed(kernel), "fault: the kernel called Trap");
}

TEST(Printing, SurvivesAFailedAssertion) {
  const auto kernel = [] {
    PRINTF("before\n");
    ascendc_assert(GetBlockNum() == 2, "got %d\n", GetBlockNum());
    PRINTF("after\n");
  };
  EXPECT_EQ(Printed(kernel), "before\nfault: assertion `GetBlockNum() == 2` failed: got 1");
}

uint64_t OffsetOf(const LocalTensor<float>& tensor) {
  return tensor.GetPhyAddr() - reinterpret_cast<uintptr_t>(GetTPipePtr()->GetBaseAddr(tensor.GetPosition()));
}

TEST(Pools, AreDividedSharedAndReused) {
  ExpectRuns([] {
    TPipe pipe;
    TBufPool<TPosition::VECCALC> outer, inner, twin;
    TBuf<> first, second, last;
    TQue<TPosition::VECIN, 2> queue;
    pipe.InitBuffer(first, 64);
    pipe.InitBufPool(outer, 1000);
    pipe.InitBuffer(last, 32);
    EXPECT_EQ(OffsetOf(last.Get<float>()), 64U + 1024);
    // More rounds than the core has flags or buffers.
    for (uint32_t round = 1; round < 200; ++round) {
      outer.InitBuffer(first, 100);
      outer.InitBufPool(inner, 512);
      outer.InitBufPool(twin, 256, inner);
      inner.InitBuffer(queue, 2, round);
      twin.InitBuffer(second, 32);
      const LocalTensor<float> tensors[] = {queue.AllocTensor<float>(), queue.AllocTensor<float>()};
      EXPECT_EQ(OffsetOf(second.Get<float>()), 64U + 128);
      EXPECT_EQ(OffsetOf(tensors[1]), 64 + 128 + AlignUp(round, 32));
      for (const auto& tensor : tensors) queue.FreeTensor(tensor);
      inner.Reset();
      outer.Reset();
    }
    EXPECT_EQ(OffsetOf(queue.AllocTensor<float>()), 64U + 128);
  });
}

// Lays each buffer below the one before.
struct FallingPool {
  template <class Buffer>
  void InitBuffer(Buffer& buffer, uint32_t bytes) {
    const TBufHandle handle = GetBufHandle(GetCurBufSize());
    SetCurAddr(GetCurAddr() - bytes);
    buffer.InitStartBufHandle(handle, 1, bytes);
    buffer.InitBufHandle(this, 0, handle, GetCurAddr(), bytes);
    SetCurBufSize(GetCurBufSize() + 1);
  }
  EXTERN_IMPL_BUFPOOL(FallingPool, TPosition::VECCALC, 2);
};

TEST(Pools, MayBeTheKernelsOwn) {
  FallingPool pool;
  TBuf<> buffer;
  ExpectFault(FaultKind::QueueMisuse, "call InitBufPool", [&] { pool.InitBuffer(buffer, 32); });
  ExpectFault(FaultKind::LocalMemoryFull, "at most 2 buffers", [&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBufPool(pool, 512);
    pool.SetCurAddr(512);
    pool.InitBuffer(buffer, 64);
    pool.InitBuffer(queue, 32);
    EXPECT_EQ(OffsetOf(buffer.Get<float>()), 448U);
    EXPECT_EQ(OffsetOf(queue.AllocTensor<float>()), 416U);
    pool.InitBuffer(buffer, 32);
  });
}

}  // namespace
}  // namespace kernel_test
