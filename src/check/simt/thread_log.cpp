#include "check/simt/thread_log.h"

#include "base/coverage.h"
#include "check/order/conflict_screen.h"

namespace asctwin {

bool ThreadLog::IsDefined(Source& source, Range range) {
  const Place& place = source.series->place;
  source.sound = source.buffer;
  if (source.use == ScalarUse::Write) return true;
  source.sound = definedness_.DefinedAround(place, range.begin).Within(source.buffer);
  if (source.sound.Holds(range)) return true;
  // Other threads may have stored it before the last barrier, or the host through a raw pointer.
  if (place.space == Space::Local) batch_.DefineLocalWrites();
  const uint64_t definedBytes = std::countr_one(definedness_.DefinedBytes(place, range.begin));
  source.sound = Range{range.begin, range.begin + definedBytes}.Within(source.buffer);
  return source.sound.Holds(range);
}

ThreadLog::Source* ThreadLog::SourceOf(const Place& given, Range range, ScalarUse use, Site site) {
  Source*& recent = recent_[reinterpret_cast<uintptr_t>(site) / 4 % recent_.size()];
  if (recent != nullptr && recent->Takes(given, range, use, site)) return recent;
  if (use == ScalarUse::UncachedRead || use == ScalarUse::UncachedWrite || sources_.size() == kMeeting) return nullptr;
  const Place place = given.origin != nullptr ? given : context_.WithOrigin(given);
  const Range buffer = context_.BoundsOf(place);
  if (!buffer.Holds(range) || buffer.Size() > UINT32_MAX) return nullptr;
  Source*& source = known_[{site, use, range.Size(), place.origin}];
  if (source == nullptr) {
    const Source made{site,
                      use,
                      static_cast<uint16_t>(sources_.size()),
                      range.Size(),
                      &ThreadChecker::SeriesFor(batch_, place, use, site),
                      buffer};
    source = sources_.emplace_back(std::make_unique<Source>(made)).get();
  }
  return source->buffer == buffer && (source->sound.Holds(range) || IsDefined(*source, range)) ? recent = source
                                                                                               : nullptr;
}

void ThreadLog::SettlePoll() {
  if (polled_ && log_.HasNews(*polled_)) Exact();
  polled_.reset();
}

bool ThreadLog::MakeRoom() {
  constexpr size_t kFirstEntries = 4096;
  if (windows_.next != windows_.end) return true;
  const std::span<const Entry> entries = Entries();
  if (entries.size() == kMostEntries) return false;
  const size_t room = std::max(2 * entries.size(), kFirstEntries);
  auto larger = std::make_unique_for_overwrite<Entry[]>(room);
  windows_.next = std::copy(entries.begin(), entries.end(), larger.get());
  windows_.end = larger.get() + room;
  entries_ = std::move(larger);
  return true;
}

void ThreadLog::OnAccess(const Place& place, Range range, ScalarUse use, Site site, bool mayRepeat) {
  SettlePoll();
  const Source* const source = !isExact_ && MakeRoom() ? SourceOf(place, range, use, site) : nullptr;
  const auto thread = static_cast<uint16_t>(ThreadRank());
  if (source == nullptr) return Exact().OnAccess(place, range, use, site, thread);
  const auto offsetOf = [&](uint64_t address) { return static_cast<uint32_t>(address - source->buffer.begin); };
  if (use == ScalarUse::Atomic) {
    // As for the ThreadChecker, a load that an atomic follows is only that atomic's first guess.
    if (const Entry* last = Entries().empty() ? nullptr : &Entries().back();
        last != nullptr && last->source != kMeeting) {
      const Source& earlier = *sources_[last->source];
      if (last->thread == thread && earlier.use == ScalarUse::Read && range.Holds(earlier.RangeAt(last->offset)))
        --windows_.next;
    }
    if (place.space == Space::Global) polled_ = ScalarCache::ChannelOf(range.begin);
  } else if (mayRepeat) {
    const Range sound = source->sound;
    windows_.offer = {site, sound.begin, static_cast<uint32_t>(sound.Size() - source->bytes + 1), offsetOf(sound.begin),
                      source->number};
  }
  *windows_.next++ = {offsetOf(range.begin), source->number, thread};
}

void ThreadLog::Measure() {
  for (const auto& source : sources_) {
    source->hull = {~0ULL, 0};
    source->offsets = 0;
    source->isAscending = true;
  }
  for (const Entry& entry : Entries()) {
    if (entry.source == kMeeting) continue;
    Source& source = *sources_[entry.source];
    const Range range = source.RangeAt(entry.offset);
    source.isAscending &= range.begin >= source.hull.end;
    source.hull = {std::min(source.hull.begin, range.begin), std::max(source.hull.end, range.end)};
    source.offsets |= entry.offset;
  }
}

// A few accesses to a large tensor are quicker to sort than its shadow is to clear.
bool ThreadLog::MayRaceInSparseLog(Range hull) const {
  struct Touch {
    Range range;
    uint16_t thread;
    ScalarUse use;
  };
  std::vector<Touch> touches;
  for (const Entry& entry : Entries()) {
    if (entry.source == kMeeting || !sources_[entry.source]->hull.Meets(hull)) continue;
    touches.push_back({sources_[entry.source]->RangeAt(entry.offset), entry.thread, sources_[entry.source]->use});
  }
  std::sort(touches.begin(), touches.end(),
            [](const Touch& a, const Touch& b) { return a.range.begin < b.range.begin; });
  for (auto first = touches.begin(), next = first; first != touches.end(); first = next) {
    bool isShared = false;
    bool conflicts = false;
    for (uint64_t end = first->range.end; next != touches.end() && next->range.begin < end; ++next) {
      end = std::max(end, next->range.end);
      isShared |= next->thread != first->thread;
      conflicts |= next->use == ScalarUse::Write || next->use != first->use;
    }
    if (isShared && conflicts) return true;
  }
  return false;
}

bool ThreadLog::MayRaceWithin(Range hull) const {
  std::vector<const Source*> involved(sources_.size() + 1);
  uint64_t ends = 0;
  for (const auto& source : sources_) {
    if (!source->hull.Meets(hull)) continue;
    involved[source->number] = source.get();
    ends |= source->buffer.begin | source->offsets | source->bytes;
  }
  constexpr uint64_t kBytesClearedInOneSortStep = 256;
  if (ConflictScreen::BytesFor(hull, ends) > kBytesClearedInOneSortStep * Entries().size())
    return MayRaceInSparseLog(hull);

  const auto sourceOf = [&](const Entry& entry) { return involved[std::min<size_t>(entry.source, sources_.size())]; };
  ConflictScreen screen(hull, ends);
  for (auto first = Entries().begin(), next = first; first != Entries().end();) {
    bool conflicts = false;
    for (; next != Entries().end() && next->thread == first->thread; ++next) {
      if (const Source* source = sourceOf(*next))
        conflicts |= screen.Conflicts(source->RangeAt(next->offset), source->series->kind);
    }
    if (conflicts) return true;
    for (; first != next; ++first) {
      if (const Source* source = sourceOf(*first)) screen.Mark(source->RangeAt(first->offset), source->series->kind);
    }
  }
  return false;
}

// Sources whose hulls overlap are screened together.
bool ThreadLog::MayRace() const {
  std::vector<const Source*> used;
  for (const auto& source : sources_) {
    if (!source->hull.Empty()) used.push_back(source.get());
  }
  std::ranges::sort(used, {}, [](const Source* source) { return source->hull.begin; });
  for (auto first = used.begin(), next = first; first != used.end(); first = next) {
    Range hull = (*first)->hull;
    bool conflicts = false;
    for (; next != used.end() && (*next)->hull.begin < hull.end; ++next) {
      hull.end = std::max(hull.end, (*next)->hull.end);
      conflicts |= (*next)->use == ScalarUse::Write || (*next)->use != (*first)->use;
    }
    const bool isAlone = next == first + 1 && (*first)->isAscending;
    if (conflicts && !isAlone && MayRaceWithin(hull)) return true;
  }
  return false;
}

void ThreadLog::Clear() {
  CountObservedEvents(Entries().size());
  windows_.next = entries_.get();
  polled_.reset();
}

void ThreadLog::Commit() {
  SettlePoll();
  const auto isByAnother = [&](const Entry& entry) { return entry.thread != Entries().front().thread; };
  if (std::ranges::any_of(Entries(), isByAnother)) {
    Measure();
    if (MayRace()) Exact();
  }
  for (const Entry& entry : Entries()) {
    if (entry.source != kMeeting)
      batch_.Add(*sources_[entry.source]->series, sources_[entry.source]->RangeAt(entry.offset));
  }
  Clear();
}

ThreadChecker& ThreadLog::Exact() {
  if (std::exchange(isExact_, true)) return *exact_;
  if (!exact_) exact_.emplace(context_, batch_, definedness_, log_, count_);
  for (const Entry& entry : Entries()) {
    if (entry.source == kMeeting) {
      exact_->OnWarpMeeting(entry.offset);
    } else {
      const Source& source = *sources_[entry.source];
      Place place = source.series->place;
      const Range range = source.RangeAt(entry.offset);
      place.address = reinterpret_cast<std::byte*>(range.begin);
      exact_->OnAccess(place, range, source.use, source.site, entry.thread);
    }
  }
  Clear();
  windows_.Close();
  return *exact_;
}

void ThreadLog::OnBarrier() {
  Commit();
  if (isExact_) exact_->OnBarrier();
  isExact_ = staysExact_;
}

void ThreadLog::OnWarpMeeting(uint32_t warp) {
  SettlePoll();
  if (isExact_ || !MakeRoom()) return Exact().OnWarpMeeting(warp);
  if (Entries().empty()) return;
  const uint16_t thread = Entries().back().thread;
  *windows_.next++ = {warp, kMeeting, thread};
}

void ThreadLog::OnFence(bool acrossBlocks) {
  staysExact_ = true;
  Exact().OnFence(acrossBlocks);
}

void ThreadLog::OnEnd() {
  Commit();
  isExact_ ? exact_->OnPause() : batch_.Flush();
}

}  // namespace asctwin
