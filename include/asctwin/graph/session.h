// Running graphs.
#pragma once

#include "asctwin/graph/graph.h"

#if defined(_GLIBCXX_USE_CXX11_ABI) && !_GLIBCXX_USE_CXX11_ABI
#error "asctwin's graph library has the C++11 std::string: compile without -D_GLIBCXX_USE_CXX11_ABI=0"
#endif

namespace asctwin {

// Either of the maps that the API takes.
struct GraphOptions {
  GraphOptions() = default;
  GraphOptions(std::map<std::string, std::string> options) : values(std::move(options)) {}
  GraphOptions(const std::map<ge::AscendString, ge::AscendString>& options) {
    for (const auto& option : options) values[option.first.GetString()] = option.second.GetString();
  }
  GraphOptions(std::initializer_list<std::pair<Text, Text>> options) {
    for (const auto& option : options) values[option.first.value] = option.second.value;
  }

  std::map<std::string, std::string> values;
};

}  // namespace asctwin

namespace ge {

Status GEInitialize(const asctwin::GraphOptions& options);
Status GEFinalize();

// This thread's last failure, and its warnings, one to a line. Reading clears them.
std::string GEGetErrorMsg();
std::string GEGetWarningMsg();
inline AscendString GEGetErrorMsgV2() { return GEGetErrorMsg().c_str(); }
inline AscendString GEGetWarningMsgV2() { return GEGetWarningMsg().c_str(); }

// Several threads may use one at a time.
class Session {
 public:
  explicit Session(const asctwin::GraphOptions& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // Checks the graph and keeps a copy, which later changes to its nodes do not reach.
  Status AddGraph(uint32_t id, const Graph& graph, const asctwin::GraphOptions& options = {});
  Status AddGraphWithCopy(uint32_t id, const Graph& graph, const asctwin::GraphOptions& options = {}) {
    return AddGraph(id, graph, options);
  }
  Status RemoveGraph(uint32_t id);
  // One input for each Data node. A failure leaves `outputs` as it was.
  Status RunGraph(uint32_t id, const std::vector<Tensor>& inputs, std::vector<Tensor>& outputs);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ge
