// The signal by which one core of a block tells the others that it has done their work too.
#pragma once

namespace asctwin {

class Core;

void PassResultsOn(Core& core);
void AwaitResults(Core& core, const char* api, const Core& worker);

}  // namespace asctwin
