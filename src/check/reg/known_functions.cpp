#include "check/reg/known_functions.h"

#include <list>
#include <unordered_map>

namespace asctwin {
namespace {

// Past this many ranges, a thread forgets what it knows and starts again.
constexpr size_t kMostKnownRanges = 1 << 18;
constexpr size_t kOutcomesOfOneFunction = 4;
thread_local size_t knownRanges;

// Follows a function as if computed masks had chosen every position, or none, and notes what each store then uses.
class ExtremeChoices final : public RegisterTracer {
 public:
  ExtremeChoices(const RegisterTape& tape, const LaneBits& chosen) : chosen_(chosen) {
    std::vector<History> histories;
    tape.Play(*this, histories);
  }

  // By the store and the load.
  std::map<std::pair<uint32_t, uint32_t>, std::array<uint64_t, 4>> uses;

 private:
  void OnVectorFunction(bool) override {}
  void OnMemoryBarrier(MemoryBarrier) override {}
  History OnFlow(const LaneFlow& given) override {
    LaneFlow flow = given;
    for (LaneFlow::Source& source : flow.sources) source.matter = source.isChosen ? chosen_ : source.matter;
    return values_.AddResult(flow, site);
  }
  History OnLoad(const LaneTransfer&) override { return values_.AddLoad(loads_++, {}); }
  void OnStore(const LaneTransfer& store, History value) override { OnAddress(store.api, {value, store.positions}); }
  void OnAddress(const char*, const LaneFlow::Source& value) override {
    for (const auto& [load, positions] : values_.Use(value)) {
      for (int word = 0; word < 4; ++word) uses[{stores_, load}][word] |= positions.words[word];
    }
    ++stores_;
  }

  const LaneBits chosen_;
  RegisterValues values_;
  uint32_t loads_ = 0;
  uint32_t stores_ = 0;
};

// What any masks make the function use lies between these two.
bool UsesTheSameWhateverIsChosen(const RegisterTape& tape) {
  return ExtremeChoices(tape, {}).uses == ExtremeChoices(tape, kAllBytes).uses;
}

}  // namespace

struct KnownFunctions::Outcome {
  uint64_t choices;
  RegisterChecker::Reach reach;
  std::vector<UndefinedPiece> before;  // Within what it loads.
  std::vector<UndefinedPiece> after;   // Within what it stores.
  std::vector<AccessBatch::Series> accesses;
};

struct KnownFunctions::Function {
  std::optional<std::vector<Range>> loaded;  // In bits. It is known once the function has run.
  std::optional<bool> ignoresChoices;
  std::list<Outcome> outcomes;  // The newest comes first.
};

std::vector<UndefinedPiece> KnownFunctions::UndefinedIn(std::span<const Range> bits) const {
  std::vector<UndefinedPiece> pieces;
  for (const Range range : bits) definedness_.CollectLocal(range, pieces);
  return pieces;
}

bool KnownFunctions::Fits(const Outcome& outcome) const {
  return std::ranges::none_of(outcome.reach.buffers, [&](const Place& buffer) { return queues_.IsFree(buffer); }) &&
         UndefinedIn(outcome.reach.loaded) == outcome.before;
}

void KnownFunctions::Repeat(const Outcome& outcome) {
  for (const AccessBatch::Series& known : outcome.accesses) {
    AccessBatch::Series& series = batch_.SeriesOf(known.actor, known.place, known.kind, known.defines);
    for (const Range range : known.ranges) {
      batch_.Add(series, range);
      if (LoggedAccess::Writes(known.kind)) definedness_.Define(known.place, range);
    }
  }
  for (const UndefinedPiece& piece : outcome.after) definedness_.UndefineLocal(piece);
}

// What was undefined beforehand can only be noted once it is known where the function loads, so on its second run.
void KnownFunctions::Learn(const RegisterTape& tape, RegisterChecker& checker, Function& function) {
  const bool hasRun = function.loaded.has_value();
  Outcome outcome{tape.DigestOfChoices(), {}, hasRun ? UndefinedIn(*function.loaded) : std::vector<UndefinedPiece>()};
  const uint64_t reports = context_.Reports();
  checker.Check(tape);
  outcome.reach = checker.TakeReach();
  function.loaded = outcome.reach.loaded;
  knownRanges += 1 + outcome.reach.loaded.size();
  if (!hasRun || context_.Reports() != reports) return;

  outcome.accesses = batch_.Pending();
  for (const AccessBatch::Series& series : outcome.accesses) {
    knownRanges += 1 + series.ranges.size();
    for (size_t i = 0; LoggedAccess::Writes(series.kind) && i < series.ranges.size(); ++i)
      definedness_.CollectLocal(BitsOf(series.ranges[i]), outcome.after);
  }
  if (function.outcomes.size() == kOutcomesOfOneFunction) function.outcomes.pop_back();
  function.outcomes.push_front(std::move(outcome));
}

void KnownFunctions::Check(const RegisterTape& tape, RegisterChecker& checker) {
  // A thread's cores reuse one UB, so they share what is known, also from launch to launch.
  static thread_local std::unordered_map<uint64_t, Function> functions;
  if (knownRanges > kMostKnownRanges) {
    functions.clear();
    knownRanges = 0;
  }
  Function& function = functions[tape.Digest()];
  const auto isTheSame = [&](const Outcome& outcome) {
    if (outcome.choices == tape.DigestOfChoices()) return Fits(outcome);
    if (outcome.reach.choseAmongUndefined) return false;
    if (!function.ignoresChoices) function.ignoresChoices = UsesTheSameWhateverIsChosen(tape);
    return *function.ignoresChoices && Fits(outcome);
  };
  checker.OnOtherWork();
  const auto known = std::ranges::find_if(function.outcomes, isTheSame);
  known != function.outcomes.end() ? Repeat(*known) : Learn(tape, checker, function);
  batch_.Flush();
}

}  // namespace asctwin
