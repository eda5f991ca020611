// Starting and ending, choosing a device, and contexts.
#include <cstdio>

#include "asctwin/shims/version.h"
#include "base/files.h"
#include "base/settings.h"
#include "check/report/reporter.h"
#include "numerics/elements.h"
#include "runtime/call_log.h"
#include "runtime/call_rules.h"
#include "runtime/handles.h"
#include "runtime/streams/stream.h"
#include "runtime/system.h"

namespace asctwin {
namespace {

std::atomic<bool> initialized;

// aclrtSetDevice makes this context, and counts its users.
std::mutex primaryMutex;
Context* primaryContext;
int primaryUsers;

thread_local const void* threadContext;
thread_local int threadDevice;

void RequireDevice(int64_t device) { System::Instance().DeviceAt(device); }

// Programs seldom look at what their first call returns, so a bad setting is also printed.
void ReadSettings() {
  try {
    LimitVectorsOnce();
    TakesFastPaths();
    CurrentChip();
    ThreadCount();
    TimeoutSeconds();
    Reporter::Instance();
    LogsCalls();
  } catch (const Error& error) {
    static std::once_flag printed;
    std::call_once(printed, [&] { fmt::print(stderr, "asctwin: error: {}\n", error.what()); });
    throw;
  }
}

void DestroyContext(const void* handle) {
  for (const auto& stream : Handles<Context>::Instance().Get(handle)->Streams()) {
    stream->JoinHost();
    Handles<Stream>::Instance().TryDestroy(stream.get());
  }
  Handles<Context>::Instance().Destroy(handle);
}

// The caller destroys the context that this gives, without the lock, which a host function of its streams may need.
Context* ReleasePrimaryContext() {
  const std::lock_guard lock(primaryMutex);
  return primaryUsers > 0 && --primaryUsers == 0 ? std::exchange(primaryContext, nullptr) : nullptr;
}

Context* PrimaryContext() {
  const std::lock_guard lock(primaryMutex);
  return primaryContext;
}

void SynchronizeDevice(progress::Deadline deadline) {
  NoticeIfInCallback();
  const auto streams = Context::Current()->Streams();
  for (const auto& stream : streams) stream->JoinHost(deadline);
  for (const auto& stream : streams) stream->ThrowFailure();
}

int64_t AttributeOf(const Chip& chip, aclrtDevAttr attribute) {
  switch (attribute) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM: return chip.cubeCores;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM: return chip.VectorCores();
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE: return chip.architecture->ubBytes;
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE: return int64_t{chip.memoryGibibytes} << 30;
    case ACL_DEV_ATTR_L2_CACHE_SIZE: return int64_t{chip.l2Mebibytes} << 20;
    case ACL_DEV_ATTR_NPU_ARCH: return chip.architecture->number;
  }
  throw Error("attribute {} is not supported", static_cast<int>(attribute)).WithCode(ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
}

std::atomic<int64_t> processDeterminism = 0;

// Without a context, it is that of the process.
std::atomic<int64_t>& OptionOf(Context* context, aclSysParamOpt option) {
  if (option != ACL_OPT_DETERMINISTIC)
    throw Error("option {} is not supported", static_cast<int>(option)).WithCode(ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  return context != nullptr ? context->deterministic : processDeterminism;
}

}  // namespace

std::shared_ptr<Context> Context::Current() {
  if (auto context = Find()) return context;
  throw Error("this thread has no context; call aclrtSetDevice first").WithCode(ACL_ERROR_RT_CONTEXT_NULL);
}

std::shared_ptr<Context> Context::Find() { return Handles<Context>::Instance().Find(threadContext); }

void Context::MakeCurrent(const void* handle) {
  threadContext = handle;
  if (const auto context = Find()) threadDevice = context->device.index;
}

int Context::CurrentDeviceIndex() { return threadDevice; }

void Context::Add(std::shared_ptr<Stream> stream) {
  const std::lock_guard lock(mutex_);
  const uint64_t number = stream->number;
  if (stopsOnFailure_) stream->StopOnFailure();
  streams_[number] = std::move(stream);
}

void Context::Remove(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  streams_.erase(stream.number);
}

void Context::StopOnFailure() {
  const std::lock_guard lock(mutex_);
  stopsOnFailure_ = true;
  defaultStream->StopOnFailure();
  for (const auto& [number, stream] : streams_) stream->StopOnFailure();
}

std::vector<std::shared_ptr<Stream>> Context::Streams() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<Stream>> all = {defaultStream};
  for (const auto& [number, stream] : streams_) all.push_back(stream);
  return all;
}

int32_t Context::CurrentDeterminism() {
  const auto context = Find();
  return static_cast<int32_t>(std::max<int64_t>(context ? context->deterministic.load() : 0, processDeterminism));
}

}  // namespace asctwin

using namespace asctwin;

aclError aclInit(const char* configPath) {
  return Guard(__func__, [&] {
    ReadSettings();
    // The file configures the vendor's dumps and profiler, which do not change results.
    if (configPath != nullptr && *configPath != '\0' && !fs::exists(configPath)) {
      throw Error("the configuration file {} does not exist", configPath).WithCode(ACL_ERROR_INVALID_FILE);
    }
    if (initialized.exchange(true)) throw Error("it has already been called").WithCode(ACL_ERROR_REPEAT_INITIALIZE);
  });
}

aclError aclFinalize() {
  return Guard(__func__, [] {
    // A program that never called aclInit may still call this, once.
    static std::atomic<bool> calledBefore;
    const bool isRepeat = calledBefore.exchange(true);
    if (!initialized.exchange(false) && isRepeat)
      throw Error("it has already been called").WithCode(ACL_ERROR_REPEAT_FINALIZE);
  });
}

const char* aclrtGetSocName() {
  const char* name = nullptr;
  Guard(__func__, [&] { name = CurrentChip().name.c_str(); });
  return name;
}

size_t aclDataTypeSize(aclDataType type) { return BytesOf(static_cast<ElementType>(type)); }

float aclFloat16ToFloat(aclFloat16 value) { return Half::FromBits(value); }

aclFloat16 aclFloatToFloat16(float value) { return Half(value).Bits(); }

aclError aclrtGetDeviceCount(uint32_t* count) {
  return Guard(__func__, [&] { NotNull(count, "the result") = 1; });
}

aclError aclrtSetDevice(int32_t device) {
  return Guard(__func__, [&] {
    ReadSettings();
    RequireDevice(device);
    const std::lock_guard lock(primaryMutex);
    if (primaryUsers == 0) primaryContext = Handles<Context>::Instance().Create(System::Instance().DeviceAt(device));
    ++primaryUsers;
    Context::MakeCurrent(primaryContext);
  });
}

aclError aclrtGetDevice(int32_t* device) {
  return Guard(__func__, [&] {
    Context::Current();
    NotNull(device, "the result") = 0;
  });
}

aclError aclrtResetDevice(int32_t device) {
  return Guard(__func__, [&] {
    RequireDevice(device);
    if (const Context* released = ReleasePrimaryContext()) DestroyContext(released);
  });
}

// Kernels only hand the address back to SetSyncBaseAddr, so any that is not null will do.
aclError aclrtGetHardwareSyncAddr(void** address) {
  static uint64_t registers;
  return Guard(__func__, [&] { NotNull(address, "the result") = &registers; });
}

aclError aclsysGetVersionNum(const char* package, int32_t* version) {
  return Guard(__func__, [&] {
    NotNull(package, "the package's name");
    NotNull(version, "the result") = ASC_DEVKIT_VERSION_NUM;
  });
}

aclError aclsysGetVersionStr(const char* package, char* version) {
  return Guard(__func__, [&] {
    NotNull(package, "the package's name");
    *fmt::format_to(&NotNull(version, "the result"), "{}.{}.{}", ASC_DEVKIT_MAJOR, ASC_DEVKIT_MINOR, ASC_DEVKIT_PATCH) =
        0;
  });
}

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value) {
  return Guard(__func__, [&] {
    RequireDevice(device);
    NotNull(value, "the result") = AttributeOf(CurrentChip(), attribute);
  });
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo what, int64_t* value) {
  return Guard(__func__, [&] {
    constexpr aclrtDevAttr kAttributes[] = {ACL_DEV_ATTR_AICORE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM,
                                            ACL_DEV_ATTR_L2_CACHE_SIZE};
    RequireDevice(device);
    if (what < 0 || what >= std::ssize(kAttributes))
      throw Error("the kind of information must be 0 to 2, but is {}", static_cast<int>(what));
    NotNull(value, "the result") = AttributeOf(CurrentChip(), kAttributes[what]);
  });
}

uint64_t aclprofStr2Id(const char* text) { return text != nullptr ? std::hash<std::string_view>()(text) : UINT64_MAX; }

aclError aclprofRangePushEx(aclprofEventAttributes* attributes) {
  return Guard(__func__, [&] { NotNull(reinterpret_cast<char*>(attributes), "the attributes"); });
}

aclError aclprofRangePop() { return ACL_SUCCESS; }

aclError aclrtGetRunMode(aclrtRunMode* mode) {
  return Guard(__func__, [&] { NotNull(mode, "the result") = ACL_HOST; });
}

aclError aclrtSynchronizeDevice() {
  return Guard(__func__, [] { SynchronizeDevice({}); });
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t milliseconds) {
  return Guard(__func__, [&] { SynchronizeDevice(progress::After(milliseconds)); });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
  return Guard(__func__, [&] {
    ReadSettings();
    RequireDevice(device);
    aclrtContext& result = NotNull(context, "the result");
    Context::MakeCurrent(result = Handles<Context>::Instance().Create(System::Instance().DeviceAt(device)));
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return Guard(__func__, [&] {
    if (context == nullptr || context == PrimaryContext())
      throw Error("the context must be one that aclrtCreateContext made");
    DestroyContext(context);
    if (threadContext == context) Context::MakeCurrent(PrimaryContext());
  });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return Guard(__func__, [&] { Context::MakeCurrent(Handles<Context>::Instance().Get(context).get()); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return Guard(__func__, [&] { NotNull(context, "the result") = Context::Current().get(); });
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt option, int64_t value) {
  return Guard(__func__, [&] { OptionOf(Context::Current().get(), option) = value; });
}

aclError aclrtCtxGetSysParamOpt(aclSysParamOpt option, int64_t* value) {
  return Guard(__func__, [&] {
    int64_t& result = NotNull(value, "the result");
    const int64_t own = OptionOf(Context::Current().get(), option);
    if (own == Context::kUnset)
      throw Error("a context's options have no defaults, and this one is not set")
          .WithCode(ACL_ERROR_RT_SYSPARAMOPT_NOT_SET);
    result = own;
  });
}

aclError aclrtSetSysParamOpt(aclSysParamOpt option, int64_t value) {
  return Guard(__func__, [&] { OptionOf(nullptr, option) = value; });
}

aclError aclrtGetSysParamOpt(aclSysParamOpt option, int64_t* value) {
  return Guard(__func__, [&] { NotNull(value, "the result") = OptionOf(nullptr, option); });
}
