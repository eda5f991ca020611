// From the timelines of a launch's cores to its duration, and to advice.
#pragma once

#include <string>

#include "profile/launch_profiler.h"

namespace asctwin::profile {

struct Advice {
  const char* kind;
  Site site;
  std::string message;
  double gainMicroseconds;
};

class Estimate {
 public:
  explicit Estimate(const LaunchRecord& launch);

  double Microseconds(double cycles) const { return cycles / launch_.chip->megahertz; }
  double Duration() const { return DurationWith(cores_[kAlone]); }
  // The mean over the cores of this kind.
  double BusyMicroseconds(bool onAic, Pipe pipe) const;
  uint32_t CoresOfKind(bool isAic) const;
  Pipe BusiestPipe() const;
  // The largest gain comes first.
  std::vector<Advice> Advise() const;

  Traffic::Totals traffic;
  double crowding;  // Between 0 for kAlone and 1 for kCrowded.

 private:
  double DurationWith(double coreMicroseconds) const;
  template <class Weigh>
  Site WorstSite(Weigh weigh) const;

  const LaunchRecord& launch_;
  Cycles cores_;     // In microseconds, until the last core ends.
  double meanCore_;  // The same for the mean core that has work, in kAlone.
};

}  // namespace asctwin::profile
