#include "asctwin/graph/session.h"

#include <atomic>
#include <mutex>

#include "asctwin/acl/runtime.h"
#include "graph/api_call.h"
#include "graph/run.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

std::atomic<bool> initialized = false;

void RequireInitialized() {
  if (!initialized) throw Error("GE is not initialised: call GEInitialize first");
}

// False if the chip is unknown, or the user has chosen another, as with --soc.
bool ChooseSocVersion(const std::string& name) try {
  const Chip& chip = FindChip(name);
  if (System::Instance().ChosenChip() == nullptr) System::Instance().ChooseChip(chip);
  return System::Instance().ChosenChip() == &chip;
} catch (const Error&) {
  return false;
}

// These two change what tiling sees, for the whole process. False for any other.
bool ApplyGlobalOption(const std::string& name, const std::string& value) {
  if (name == "ge.socVersion") return ChooseSocVersion(value);
  if (name != "ge.deterministic" || (value != "0" && value != "1")) return false;
  return aclrtSetSysParamOpt(ACL_OPT_DETERMINISTIC, value == "1" ? 1 : 0) == ACL_SUCCESS;
}

void WarnOfOption(const std::string& name, const std::string& value) {
  // These say where and how the vendor compiles, or ask for what is done anyway.
  const bool isMoot = name == "ge.exec.deviceId" || name == "ge.graphRunMode" || name == "ge.runFlag" ||
                      name == "ge.jit_compile" || value == "must_keep_origin_dtype" || value == "origin";
  if (!isMoot) Warn(fmt::format("the option {}={} is not supported, and is ignored", name, value));
}

void WarnOfOptions(const GraphOptions& options) {
  for (const auto& [name, value] : options.values) WarnOfOption(name, value);
}

}  // namespace
}  // namespace asctwin

namespace ge {

using asctwin::Error;
using asctwin::GuardGraph;

Status GEInitialize(const asctwin::GraphOptions& options) {
  return GuardGraph(__func__, [&] {
    for (const auto& [name, value] : options.values) {
      if (!asctwin::ApplyGlobalOption(name, value)) asctwin::WarnOfOption(name, value);
    }
    asctwin::initialized = true;
  });
}

Status GEFinalize() {
  asctwin::initialized = false;
  return SUCCESS;
}

std::string GEGetErrorMsg() { return std::exchange(asctwin::GraphMessages::OfThisThread().error, {}); }

std::string GEGetWarningMsg() { return std::exchange(asctwin::GraphMessages::OfThisThread().warnings, {}); }

struct Session::State {
  std::shared_ptr<const asctwin::Plan> Find(uint32_t id) {
    if (plans.contains(id)) return plans[id];
    if (refusals.contains(id)) throw Error("there is no graph {}, since AddGraph refused it: {}", id, refusals[id]);
    throw Error("there is no graph {} in this session", id);
  }

  std::mutex mutex;
  // A run holds its plan, which may be removed meanwhile.
  std::map<uint32_t, std::shared_ptr<const asctwin::Plan>> plans;
  // Many programs ignore what AddGraph returns.
  std::map<uint32_t, std::string> refusals;
};

Session::Session(const asctwin::GraphOptions& options) : state_(std::make_unique<State>()) {
  asctwin::WarnOfOptions(options);
}

Session::~Session() = default;

Status Session::AddGraph(uint32_t id, const Graph& graph, const asctwin::GraphOptions& options) {
  return GuardGraph(__func__, [&] {
    const std::lock_guard lock(state_->mutex);
    if (state_->plans.contains(id)) throw Error("this session already has a graph {}", id);
    try {
      asctwin::RequireInitialized();
      asctwin::WarnOfOptions(options);
      state_->plans.emplace(id, std::make_shared<asctwin::Plan>(MakePlan(graph.Roots())));
      state_->refusals.erase(id);
    } catch (const Error& error) {
      state_->refusals[id] = error.what();
      throw;
    }
  });
}

Status Session::RemoveGraph(uint32_t id) {
  return GuardGraph(__func__, [&] {
    const std::lock_guard lock(state_->mutex);
    state_->Find(id);
    state_->plans.erase(id);
  });
}

Status Session::RunGraph(uint32_t id, const std::vector<Tensor>& inputs, std::vector<Tensor>& outputs) {
  return GuardGraph(__func__, [&] {
    asctwin::RequireInitialized();
    std::unique_lock lock(state_->mutex);
    const auto plan = state_->Find(id);
    lock.unlock();
    outputs = RunPlan(*plan, inputs);
  });
}

}  // namespace ge
