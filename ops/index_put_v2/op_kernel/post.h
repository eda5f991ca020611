// Hands each move to the core that owns its piece of x. A sender's moves arrive in their order.
#pragma once

#include "../inc/tiles.h"
#include "index_put_v2_tiling.h"
#include "threads.h"

namespace index_put {

class Post {
 public:
  __aicore__ Post(TPipe& pipe, const Tiling& tiling, GM_ADDR workspace)
      : mailboxes_(library::TensorAt<uint8_t>(workspace)),
        mailboxBytes_(tiling.mailboxBytes),
        groupShift_(kPlaceBits + tiling.groupBits),
        cores_(static_cast<uint32_t>(GetBlockNum())) {
    pipe.InitBuffer(outgoing_, mailboxBytes_);
    pipe.InitBuffer(bounds_, cores_ * ONE_BLK_SIZE);
  }

  // All cores call this together. Rounds take turns between two sets of mailboxes, so one barrier is enough.
  __aicore__ void Exchange(const LocalTensor<Move>& moves, uint32_t count) {
    set_ = (set_ + 1) % kMailboxesPerCore;
    SortByOwner(PointerTo(moves), count);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(MailboxOf(GetBlockIdx()), outgoing_.Get<uint8_t>(),
                library::Exactly<uint8_t>(kHeaderBytes + count * sizeof(Move)));
    SyncAll();

    // From each header, where this core's moves start and end.
    constexpr uint32_t kBytes = 2 * sizeof(uint32_t);
    const DataCopyExtParams fromEach(cores_, kBytes, mailboxBytes_ - kBytes, 0, 0);
    DataCopyPad(bounds_.Get<uint8_t>(), MailboxOf(0)[GetBlockIdx() * sizeof(uint32_t)], fromEach, {});
    PipeBarrier<PIPE_ALL>();
  }

  // Returns the number of moves.
  __aicore__ uint32_t Receive(uint32_t sender, const LocalTensor<Move>& moves) {
    const LocalTensor<uint32_t> bounds = bounds_.Get<uint32_t>()[sender * ONE_BLK_SIZE / sizeof(uint32_t)];
    const uint32_t begin = bounds.GetValue(0);
    const uint32_t count = bounds.GetValue(1) - begin;
    if (count == 0) return 0;
    DataCopyPad(moves.ReinterpretCast<uint8_t>(), MailboxOf(sender)[kHeaderBytes + begin * sizeof(Move)],
                library::Exactly<Move>(count), {});
    PipeBarrier<PIPE_ALL>();
    return count;
  }

 private:
  __aicore__ GlobalTensor<uint8_t> MailboxOf(uint64_t core) const {
    return mailboxes_[(set_ * cores_ + core) * mailboxBytes_];
  }

  // By a hash, so that indices that are sorted, or evenly spaced, still keep all cores busy.
  static __aicore__ uint32_t OwnerOf(uint64_t group, uint64_t cores) {
    constexpr uint32_t kGoldenRatio = 0x9E3779B9;
    const uint32_t hash = static_cast<uint32_t>(group) * kGoldenRatio;
    return static_cast<uint32_t>(hash * cores >> 32);
  }

  // A counting sort. Each owner's cursor ends where the next one's moves start, which makes the header.
  __aicore__ void SortByOwner(__ubuf__ const Move* moves, uint32_t count) {
    __ubuf__ uint32_t* header = PointerTo(outgoing_.Get<uint32_t>());
    __ubuf__ uint32_t* cursors = header + 1;
    __ubuf__ Move* sorted = PointerTo(outgoing_.Get<Move>()) + kHeaderBytes / sizeof(Move);
    const uint32_t cores = cores_;
    const uint32_t shift = groupShift_;
    for (uint32_t i = 0; i <= cores; ++i) header[i] = 0;
    for (uint32_t i = 0; i < count; ++i) {
      ++cursors[OwnerOf(moves[i] >> shift, cores)];
      // On a CPU the UB is cached memory, and scattered stores into a cold buffer would each wait for their line.
      sorted[i] = 0;
    }
    for (uint32_t owner = 0, start = 0; owner < cores; ++owner) {
      const uint32_t owned = cursors[owner];
      cursors[owner] = start;
      start += owned;
    }
    for (uint32_t i = 0; i < count; ++i) {
      const Move move = moves[i];
      sorted[cursors[OwnerOf(move >> shift, cores)]++] = move;
    }
  }

  GlobalTensor<uint8_t> mailboxes_;
  TBuf<TPosition::VECCALC> outgoing_;
  TBuf<TPosition::VECCALC> bounds_;
  uint32_t mailboxBytes_;
  uint32_t groupShift_;
  uint32_t cores_;
  uint32_t set_ = 0;
};

}  // namespace index_put
