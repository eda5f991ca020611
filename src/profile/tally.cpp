#include "profile/tally.h"

namespace asctwin::profile {
namespace {

void AddLoads(PipeLoads& sums, const PipeLoads& more) {
  for (int pipe = 0; pipe < kPipes; ++pipe) sums[pipe] += more[pipe];
}

}  // namespace

Load& Load::operator+=(const Load& other) {
  return *this = {instructions + other.instructions, bytes + other.bytes,         lanes + other.lanes,
                  multiplyAdds + other.multiplyAdds, busyAlone + other.busyAlone, busyCrowded + other.busyCrowded};
}

void Tally::Merge(const Tally& core) {
  for (size_t kind = 0; kind < pipes.size(); ++kind) AddLoads(pipes[kind], core.pipes[kind]);
  for (const auto& [site, more] : core.sites) {
    SiteTally& sums = sites[site];
    AddLoads(sums.pipes, more.pipes);
    for (int world = 0; world < kWorlds; ++world) sums.waste[world] += more.waste[world];
    sums.serialWait += more.serialWait;
  }
  for (const auto& [route, bytes] : core.routeBytes) routeBytes[route] += bytes;
  threads += core.threads;
  traffic.Merge(core.traffic);
  kinds |= core.kinds;
  loadsAfterArithmetic += core.loadsAfterArithmetic;
  serialLoads += core.serialLoads;
}

}  // namespace asctwin::profile
