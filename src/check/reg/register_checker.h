// Checks register code: the bounds and definedness of its loads and stores, and that LocalMemBar orders them within a
// vector function. Their races with other pipes are left to the batch.
#pragma once

#include <vector>

#include "check/access_batch.h"
#include "check/protocol/queue_rules.h"
#include "check/reg/register_values.h"

namespace asctwin {

class RegisterChecker final : private RegisterTracer {
 public:
  RegisterChecker(CoreContext& context, QueueRules& queues, AccessBatch& batch, Definedness& definedness);

  // What the steps of a function have touched, beside what is in the batch.
  struct Reach {
    std::vector<Range> loaded;
    std::vector<Place> buffers;
    bool choseAmongUndefined = false;
  };

  // A whole function's accesses stay in the batch until the caller flushes it.
  void Check(const RegisterTape& tape);
  // Of the last whole function.
  Reach TakeReach();

  bool InVectorFunction() const { return depth_ > 0; }
  // Something other than register code has happened, so a function that nothing announced has ended.
  void OnOtherWork();

 private:
  void OnVectorFunction(bool begins) override;
  void OnMemoryBarrier(MemoryBarrier barrier) override;
  History OnFlow(const LaneFlow& flow) override;
  History OnLoad(const LaneTransfer& load) override;
  void OnStore(const LaneTransfer& store, History value) override;
  void OnAddress(const char* api, const LaneFlow::Source& value) override;

  // Positions of a load that a store may change too early or too late.
  struct Hazard {
    LaneBits positions;
    Site store = nullptr;
  };
  struct Load {
    LaneTransfer transfer;
    Site site;
    std::vector<int32_t> offsets;
    LaneBits used;
    Hazard earlierStore;
    Hazard laterStore;
  };
  // The last store and load of one 32-byte block of the UB. Both are numbered from 1 for the whole run.
  struct Block {
    uint32_t store = 0;
    uint32_t storedBytes = 0;
    Site storeSite = nullptr;
    const void* storeOwner = nullptr;
    uint32_t load = 0;
  };

  template <class Visit>
  void ForEachBlock(Range bytes, Visit visit);
  void Use(const LaneFlow::Source& source);
  void OrderStore(const LaneTransfer& store, Range bytes);
  void ReportHazard(Site site, const std::string& what, Site other, const char* from, const char* to);
  void UseBuffer(const LaneTransfer& transfer);
  void EndFunction();

  CoreContext& context_;
  QueueRules& queues_;
  AccessBatch& batch_;
  Definedness& definedness_;
  RegisterValues values_;
  std::vector<History> histories_;
  int depth_ = 0;
  bool isWhole_ = false;
  Reach reach_;

  std::vector<Load> loads_;
  uint32_t firstLoad_ = 1;
  uint32_t stores_ = 0;
  std::vector<Block> blocks_;
  // The last store that loads wait for, the last that stores wait for, and the last load that stores wait for.
  uint32_t storeBeforeLoads_ = 0;
  uint32_t storeBeforeStores_ = 0;
  uint32_t loadBeforeStores_ = 0;
  std::vector<UndefinedPiece> pieces_;
};

}  // namespace asctwin
