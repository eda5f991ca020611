#include "check/order/pipe_races.h"

#include <fmt/format.h>

#include <utility>

#include "chip/chip.h"

namespace asctwin {
namespace {

constexpr int kScalar = IndexOf(Pipe::S);
constexpr int kVector = IndexOf(Pipe::V);

// The hazards that the vendor's compiler closes under auto-sync.
bool CompilerOrders(int first, int second) {
  return first == kScalar || second == kScalar || (first == kVector && second == kVector);
}

bool IsOfCApi(const Actor& actor) { return std::string_view(actor.api).starts_with("asc_"); }

bool IsOfThread(const Actor& actor) { return std::string_view(actor.api).starts_with("a thread"); }

std::string RemedyFor(Pipe first, Pipe second, bool isAic) {
  if (first == Pipe::FIX && !isAic) return "wait for the Matmul first, as with WaitIterateAll";
  // A cube core has no flags for its scalar unit.
  if (isAic && (first == Pipe::S || second == Pipe::S)) return "put PipeBarrier<PIPE_ALL>() between them";
  if (first == second) return fmt::format("put PipeBarrier<PIPE_{}>() between them", NameOf(first));
  const std::string event = NameOf(FlagKind{first, second});
  const bool queueWould =
      event == "MTE2_V" || event == "V_MTE3" || event == "MTE2_MTE1" || event == "MTE1_M" || event == "M_FIX";
  return fmt::format("put SetFlag<HardEvent::{0}> and WaitFlag<HardEvent::{0}> between them{1}", event,
                     queueWould ? ", or pass the tensor through EnQue and DeQue" : "");
}

}  // namespace

PipeRaces::PipeRaces(CoreContext& context, bool autoSync)
    : context_(context), autoSync_(autoSync), isStrict_(Reporter::Instance().IsStrict()), actors_(1) {
  epochs_.fill(1);
}

uint32_t PipeRaces::NumberOf(const Actor& actor) {
  uint32_t& number = recentActors_[reinterpret_cast<uintptr_t>(actor.site) / 4 % recentActors_.size()];
  if (actors_[number] == actor) return number;
  number = std::ranges::find(actors_, actor) - actors_.begin();
  if (number == actors_.size()) actors_.push_back(actor);
  return number;
}

void PipeRaces::Join(Clock& into, const Clock& other) {
  for (int pipe = 0; pipe < kPipes; ++pipe) into[pipe] = std::max(into[pipe], other[pipe]);
}

PipeRaces::Clock PipeRaces::Complete(int pipe) {
  Clock done = known_[pipe];
  Join(done, known_[kScalar]);
  done[pipe] = epochs_[pipe]++;
  return done;
}

void PipeRaces::OnSetFlag(FlagKind kind, int slot) { flags_[slot] = Complete(IndexOf(kind.from)); }

void PipeRaces::OnWaitFlag(FlagKind kind, int slot) { Join(known_[IndexOf(kind.to)], flags_[slot]); }

void PipeRaces::OnPipeBarrier(Pipe pipe) {
  ++progress_;
  if (pipe != Pipe::All) return Join(known_[IndexOf(pipe)], Complete(IndexOf(pipe)));
  known_.fill(epochs_);
  for (uint32_t& epoch : epochs_) ++epoch;
}

void PipeRaces::OnGlobalBarrier() {
  ++progress_;
  for (const Pipe pipe : {Pipe::S, Pipe::MTE2, Pipe::MTE3, Pipe::FIX}) Join(known_[kScalar], Complete(IndexOf(pipe)));
  if (threadsUseGm_) Join(known_[kScalar], Complete(kVector));
}

const char* PipeRaces::WhyNoAutoSync(const Actor& first, const Actor& second) const {
  if (context_.core.role.isAic) return "on cube cores";
  if (IsOfCApi(first) || IsOfCApi(second)) return "to calls of the C API";
  if ((first.pipe == Pipe::S && first.atomic) || (second.pipe == Pipe::S && second.atomic)) return "to scalar atomics";
  return nullptr;
}

void PipeRaces::RequireOrder(const Actor& actor, const Access& access, Range range, int otherPipe, const Touch& touch,
                             bool otherWrites) {
  const int pipe = IndexOf(actor.pipe);
  if (touch.epoch <= known_[pipe][otherPipe]) return;
  const Actor& other = actors_[touch.actor];
  if (pipe == otherPipe && KeepsOwnOrder(actor.pipe)) return;
  const bool isForCompiler = autoSync_ && CompilerOrders(otherPipe, pipe);
  const char* exception = isForCompiler ? WhyNoAutoSync(other, actor) : nullptr;
  const bool isClosed = isForCompiler && exception == nullptr;
  // The compiler's flag is a real one, and may order other accesses as well.
  if (isClosed) Join(known_[pipe], Complete(otherPipe));
  if (isClosed && !isStrict_) return;

  // The vendor's own operators fill arrays for their threads, and start those without a barrier.
  const bool isShipped = otherPipe == kScalar && IsOfThread(actor) && access.place->space == Space::Local;
  const Pipe earlier = PipeAt(otherPipe);
  std::string remedy = RemedyFor(earlier, actor.pipe, context_.core.role.isAic);
  if (exception != nullptr) remedy += fmt::format("; auto-sync does not apply {}", exception);
  context_.Report(
      {FaultKind::PipeRace,
       actor.site,
       fmt::format("{}{} on pipe {} {} {} while {} on pipe {} may still be {} them",
                   isClosed ? "this relies on auto-sync, without which " : "", actor.api, NameOf(actor.pipe),
                   access.writes ? "writes" : "reads", context_.Describe(*access.place, range), other.api,
                   NameOf(earlier), otherWrites ? "writing" : "reading"),
       {{other.site, fmt::format("the earlier {} on pipe {}", otherWrites ? "write" : "read", NameOf(earlier))}},
       std::move(remedy),
       isClosed    ? Severity::Strict
       : isShipped ? Severity::Warning
                   : Severity::Error});
}

void PipeRaces::OnAccesses(const Actor& actor, std::span<const Access> accesses, bool recorded) {
  const int pipe = IndexOf(actor.pipe);
  ++progress_;
  // The scalar unit issues everything, so what it has waited for comes before every later instruction.
  Join(known_[pipe], known_[kScalar]);
  for (const Access& access : accesses) {
    if (access.place->space == Space::Global) RecordRivalsOf(actor.pipe, access.range, access.writes);
  }

  // An instruction does not race with itself, so all of it is checked before any of it is recorded.
  for (const Access& access : accesses) {
    history_[static_cast<int>(access.place->space)].ForEach(access.range, [&](Range range, const LastUses& history) {
      const bool bothAtomic =
          access.writes && actor.atomic && history.writer == pipe && actors_[history.write.actor].atomic;
      if (!bothAtomic) RequireOrder(actor, access, range, history.writer, history.write, true);
      for (int reader = 0; access.writes && reader < kPipes; ++reader) {
        if (history.reads[reader].epoch > known_[pipe][reader])
          RequireOrder(actor, access, range, reader, history.reads[reader], false);
      }
    });
  }
  if (!recorded) return;
  const Touch touch{epochs_[pipe], NumberOf(actor)};
  for (const bool writes : {false, true}) {
    // A scalar load has its value before the next instruction is issued.
    if (!writes && pipe == kScalar) continue;
    for (const Access& access : accesses) {
      if (access.writes != writes) continue;
      const Deferred::Entry entry{touch, actor.pipe, writes, access.range};
      access.place->space == Space::Global ? Defer(*access.place, entry) : Record(Space::Local, entry, access.range);
    }
  }
}

bool PipeRaces::IsOrderedAfter(const LastUses& history, Pipe pipe, bool writes) const {
  const auto isAfter = [&](int other, const Touch& touch) {
    return touch.epoch <= known_[IndexOf(pipe)][other] || (other == IndexOf(pipe) && KeepsOwnOrder(pipe));
  };
  bool isOrdered = isAfter(history.writer, history.write);
  for (int reader = 0; writes && reader < kPipes; ++reader) isOrdered &= isAfter(reader, history.reads[reader]);
  return isOrdered;
}

Range PipeRaces::OrderedAround(Pipe pipe, const Access& access, Range limit) const {
  Range ordered = limit;
  history_[static_cast<int>(Space::Local)].ForEach(limit, [&](Range range, const LastUses& history) {
    if (IsOrderedAfter(history, pipe, access.writes)) return;
    if (range.end <= access.range.begin)
      ordered.begin = range.end;
    else
      ordered.end = std::min(ordered.end, range.begin);
  });
  return ordered;
}

bool PipeRaces::TakesWhole(const Actor& actor, const Place& place, const std::shared_ptr<const Scatter>& scatter,
                           bool writes) {
  const int pipe = IndexOf(actor.pipe);
  Join(known_[pipe], known_[kScalar]);
  RecordRivalsOf(actor.pipe, scatter->Hull(), writes);
  bool areOrdered = true;
  history_[static_cast<int>(Space::Global)].ForEach(scatter->Hull(), [&](Range, const LastUses& history) {
    areOrdered &= IsOrderedAfter(history, actor.pipe, writes);
  });
  if (!areOrdered) return false;
  ++progress_;
  Defer(place, {{epochs_[pipe], NumberOf(actor)}, actor.pipe, writes, scatter->Hull(), scatter});
  return true;
}

void PipeRaces::RecordRivalsOf(Pipe pipe, Range hull, bool writes) {
  deferred_.RecordRivalsOf(hull, writes, pipe == Pipe::V && KeepsOwnOrder(pipe),
                           [&](const Deferred::Entry& access, Range range) { Record(Space::Global, access, range); });
}

void PipeRaces::Defer(const Place& place, Deferred::Entry entry) {
  threadsUseGm_ |= entry.pipe == Pipe::V;
  deferred_.Add(context_.RegionOf(place).range, std::move(entry),
                [&](const Deferred::Entry& access, Range range) { Record(Space::Global, access, range); });
}

// Deferred accesses through two views of one tensor may come in any order, and the later epoch must stay.
void PipeRaces::Record(Space space, const Deferred::Entry& access, Range range) {
  const int pipe = IndexOf(access.pipe);
  history_[static_cast<int>(space)].Update(range, [&](LastUses& history) {
    if (history.writer == pipe && history.write.epoch > access.touch.epoch) return;
    if (access.writes)
      history = {access.touch, pipe};
    else if (history.reads[pipe].epoch <= access.touch.epoch)
      history.reads[pipe] = access.touch;
  });
}

void PipeRaces::OnScalarAccessInVectorFunction(Actor actor, const Access& access) {
  const uint32_t knownOfScalar = std::exchange(known_[kVector][kScalar], epochs_[kScalar]);
  actor.pipe = Pipe::V;
  OnAccesses(actor, {&access, 1}, access.writes);
  known_[kVector][kScalar] = knownOfScalar;
}

}  // namespace asctwin
