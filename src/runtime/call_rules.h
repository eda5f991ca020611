// How a call of the acl API tells the checker of a broken rule.
#pragma once

#include <string>

#include "check/report/reporter.h"

namespace asctwin {

// An error among them fails the next synchronise, unless the caller collects its findings in a CheckScope.
void ReportFromHost(const FaultList& faults);
void ReportFromHost(Fault fault);

// A finding at the current call, which then goes on. It is silent while the checker is off.
void NoticeCall(FaultKind kind, Severity severity, const std::string& reason, const std::string& remedy = {});

// For what the vendor's runtime refuses with a code. Programs often ignore codes, so the checker also warns.
[[noreturn]] void RefuseCall(int code, const std::string& reason, const std::string& remedy = {});

// For the calls that allocate, free, submit or synchronise, none of which a stream's callback should make.
void NoticeIfInCallback();

}  // namespace asctwin
