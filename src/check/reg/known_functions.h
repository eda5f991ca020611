// A fast path. A kernel runs the same vector function on tile after tile, with the same steps at the same addresses. If
// the same bytes are undefined beforehand too, the checker would find the same, so it repeats the outcome instead.
//
// Only the part within the function is repeated. Its accesses are compared with other pipes' and cores' each time.
#pragma once

#include "check/reg/register_checker.h"

namespace asctwin {

class KnownFunctions {
 public:
  KnownFunctions(CoreContext& context, QueueRules& queues, AccessBatch& batch, Definedness& definedness)
      : context_(context), queues_(queues), batch_(batch), definedness_(definedness) {}

  // The tape is a whole function. If that is new, the checker gets it.
  void Check(const RegisterTape& tape, RegisterChecker& checker);

 private:
  struct Outcome;
  struct Function;

  std::vector<UndefinedPiece> UndefinedIn(std::span<const Range> bits) const;
  bool Fits(const Outcome& outcome) const;
  void Repeat(const Outcome& outcome);
  void Learn(const RegisterTape& tape, RegisterChecker& checker, Function& function);

  CoreContext& context_;
  QueueRules& queues_;
  AccessBatch& batch_;
  Definedness& definedness_;
};

}  // namespace asctwin
