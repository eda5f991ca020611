// Graphs that must be refused, by name. Also the main function of the graph tests, which use no acl call.
#include "graphs.h"

// clang-format off
namespace ge {
REG_OP(Nowhere).INPUT(x, "T").OUTPUT(y, "T").OP_END_FACTORY_REG(Nowhere)
REG_OP(Branch).INPUT(x, "T").OUTPUT(y, "T").GRAPH(then_branch).OP_END_FACTORY_REG(Branch)
}  // namespace ge
// clang-format on

CASE(a_cycle) {
  const op::Data x;
  op::SoftsignGrad a("a");
  const auto c = op::Selu("c").set_input_x(op::Selu("b").set_input_x(a));
  a.set_input_gradients(x).set_input_features(c);
  Runner runner({x}, {c});
  EXPECT(runner.IsRefused("AddGraph: graph 'g': it has a cycle: 'c' -> 'a' -> 'b' -> 'c'"));
  Tensors outputs;
  EXPECT(FailsWith(runner.session.RunGraph(1, {}, outputs), "since AddGraph refused it: graph 'g': it has a cycle"));

  auto self = op::Selu("self").set_input_x(x);
  self.AddControlInput(self);
  ge::Graph aside;
  OK(aside.SetOutputs({x}).AddOp(self));
  EXPECT(Runner(aside).IsRefused("cycle: 'self' -> 'self'"));

  op::Selu first("first");
  ge::Operator last = first;
  for (int i = 0; i < 20000; ++i) last = op::Selu().set_input_x(last);
  EXPECT(Runner({}, {first.set_input_x(last)}).IsRefused("-> 19992 more -> 'first'"));
}

CASE(an_unknown_operator) {
  const op::Data x;
  const auto known = op::Selu().set_input_x(op::Nowhere("n").set_input_x(x));
  EXPECT(Runner({x}, {known}).IsRefused("node 'n' (Nowhere): there is no operator Nowhere"));
  EXPECT(Runner({x}, {ge::Operator("Never").SetInput("x", x)}).IsRefused("there is no operator Never"));
  EXPECT(Runner({x}, {op::Branch().set_input_x(x)}).IsRefused("subgraphs are not supported, and then_branch is one"));
  EXPECT(Runner({x}, {ge::Operator("GroupedDynamicMxQuant")}).IsRefused("ascend950"));
}

CASE(a_missing_or_wrong_port) {
  const op::Data x("x");
  const auto refuses = [&](const ge::Operator& y, const char* text) { return Runner({x}, {y}).IsRefused(text); };
  EXPECT(refuses(op::SoftsignGrad("s").set_input_gradients(x),
                 "node 's' (SoftsignGrad): its required input features is not connected"));
  EXPECT(refuses(op::Selu().SetInput("z", x), "it has no input 'z', only [x]"));
  EXPECT(refuses(op::Selu().set_input_x(x, 1), "reading node 'x' (Data): it has no output 1, only [y]"));
  EXPECT(refuses(op::Selu().set_input_x_by_name(x, "y0"), "it has no output 'y0'"));
  EXPECT(refuses(op::Selu().set_input_x(ge::Operator()), "connected to an empty Operator"));
  EXPECT(refuses(op::Data().set_input_x(x), "its input must not be connected"));
  EXPECT(refuses(ge::Operator().SetInput("x", x), "SetOutputs got an empty Operator"));
  EXPECT(Runner({x}, {}).IsRefused("it has no outputs"));

  const auto list = [&](uint32_t length) { return op::DoubleEach().create_dynamic_input_x(length); };
  EXPECT(refuses(list(1).set_dynamic_input_x(0, x), "call create_dynamic_output_y"));
  EXPECT(refuses(list(2).set_dynamic_input_x(0, x), "its required input x1 is not connected"));
  EXPECT(refuses(list(2).set_dynamic_input_x(2, x), "it has no input x[2], only [x (a list of 2)]"));
  EXPECT(refuses(list(-1), "may have up to 65536 members"));

  auto extra = op::Selu("extra").set_input_x(x);
  EXPECT(FailsWith(extra.UpdateOutputDesc("z", Desc({1})), "node 'extra' (Selu): it has no output 'z'"));
  extra.InputRegister("more");
  EXPECT(refuses(extra.SetInput("more", x), "its OpDef has no input more, only [x]"));
}

CASE(a_missing_or_wrong_attribute) {
  const op::Data x;
  const auto refuses = [&](const ge::Operator& y, const char* text) { return Runner({x}, {y}).IsRefused(text); };
  EXPECT(refuses(op::Echo().set_input_x(x), "its required attribute whole is not set"));
  EXPECT(refuses(ge::Operator("Echo").SetInput("x", x), "its required attribute whole is not set"));
  EXPECT(refuses(op::Celu().set_input_x(x).SetAttr("alpha1", 2), "attribute alpha1 must be of type Float, but is Int"));
  EXPECT(refuses(op::Const(), "its required attribute value is not set"));
  EXPECT(refuses(op::Const().SetAttr("value", {1, 2}), "must be of type Tensor, but is ListInt"));
  EXPECT(refuses(op::Const("c").set_attr_value(TensorOf({1}, {2})),
                 "AddGraph: graph 'g': node 'c' (Const): a float32[2] takes 8 bytes, but the tensor's data has 4"));
  EXPECT(Runner({x}, {op::Celu("c").set_input_x(x).set_attr_alpha2(0)})
             .RunFails({TensorOf({1})}, "node 'c' (Celu): the tiling of Celu failed"));
}

CASE(a_type_mismatch) {
  const op::Data x;
  const ge::Tensor halves = TensorOf<uint16_t>({0}, {1}, ge::DT_FLOAT16);
  const auto fails = [&](const ge::Operator& y, const char* text) { return Runner({x}, {y}).RunFails({halves}, text); };
  EXPECT(fails(op::SoftsignGrad().set_input_gradients(x).set_input_features(ConstOf(TensorOf({1}))),
               "but got (float16, float32)"));
  auto y = op::Selu("y").set_input_x(x);
  y.update_output_desc_y(Desc({1}, ge::DT_INT32));
  EXPECT(fails(y, "but got (float16, int32)"));
  y.update_input_desc_x(Desc({1}));
  EXPECT(fails(y, "node 'y' (Selu): type mismatch: input x is declared as float32[1], but is float16[1]"));
}

CASE(wrong_inputs) {
  op::Data x("x");
  ge::TensorDesc declared = Desc({-1, 2});
  OK(declared.SetShapeRange({{1, 2}, {2, 2}}));
  x.update_output_desc_y(declared);
  Runner runner({x}, {op::Relu6().set_input_x(x)});
  const ge::Tensor good = TensorOf({1, 7}, {1, 2});
  EXPECT(runner.RunFails({}, "takes 1 inputs, one for each Data node, but got 0"));
  EXPECT(runner.RunFails({good, good}, "but got 2"));
  EXPECT(runner.RunFails({TensorOf({1, 2}, {2, 2})}, "input 0, for node 'x' (Data): a float32[2, 2] takes 16 bytes"));
  EXPECT(runner.RunFails({TensorOf({1, 2, 3}, {1, 2})}, "the tensor's data has 12"));
  EXPECT(runner.RunFails({ge::Tensor()}, "the tensor's data has 0"));
  EXPECT(runner.RunFails({TensorOf({1, 2}, {-1, 2})}, "must not be negative"));
  EXPECT(runner.RunFails({TensorOf({}, {1L << 62, 4})}, "more than 2^52 elements"));
  EXPECT(runner.RunFails({TensorOf({1, 2}, {2, 1})}, "shape mismatch"));
  EXPECT(runner.RunFails({TensorOf({1, 2})}, "shape mismatch"));
  EXPECT(runner.RunFails({TensorOf(Floats(6), {3, 2})}, "declared as float32[-1 (1 to 2), 2], but got float32[3, 2]"));
  EXPECT(runner.RunFails({TensorOf(Floats(2), {1, 2}, ge::DT_INT32)}, "type mismatch"));
  EXPECT(runner.RunFails({TensorOf(Floats(2), {1, 2}, ge::DT_STRING)}, "DT_STRING are not supported"));
  EXPECT(runner.RunFails({TensorOf(Floats(2), {1, 2}, static_cast<ge::DataType>(256))}, "are not supported"));
  EXPECT(ValuesOf(runner.Run({good})[0]) == Floats{1, 6} && ge::GEGetErrorMsg().empty());
}

CASE(global_options_reach_tiling) {
  int64_t deterministic = 0;
  OK(ge::GEInitialize({{"ge.socVersion", "Ascend910B4"}, {"ge.deterministic", "1"}}));
  OK(aclrtGetSysParamOpt(ACL_OPT_DETERMINISTIC, &deterministic));
  EXPECT(aclrtGetSocName() == std::string("Ascend910B4") && deterministic == 1 && ge::GEGetWarningMsg().empty());
  OK(ge::GEInitialize({{"ge.socVersion", "Ascend910B2"}, {"ge.deterministic", "1"}}));
  EXPECT(Has(ge::GEGetWarningMsgV2(), "ge.socVersion=Ascend910B2") && aclrtGetSocName() == std::string("Ascend910B4"));
}

CASE(a_misused_session) {
  const ge::Graph graph = ge::Graph().SetOutputs({ConstOf(TensorOf({1}))});
  ge::Session session({{"ge.outputDatatype", "FP16"}, {"ge.exec.deviceId", "0"}});
  EXPECT(ge::GEGetWarningMsg() == "the option ge.outputDatatype=FP16 is not supported, and is ignored\n");
  Tensors outputs;
  EXPECT(FailsWith(session.AddGraph(3, graph), "call GEInitialize first"));
  OK(ge::GEInitialize(std::map<std::string, std::string>()));
  OK(session.AddGraph(3, graph));
  EXPECT(FailsWith(session.AddGraph(3, graph), "already has a graph 3"));
  OK(session.RemoveGraph(3));
  EXPECT(FailsWith(session.RemoveGraph(3), "there is no graph 3 in this session"));
  EXPECT(FailsWith(session.RunGraph(3, {}, outputs), "there is no graph 3 in this session"));
  OK(session.AddGraphWithCopy(3, graph));
  OK(session.RunGraph(3, {}, outputs));
  OK(ge::GEFinalize());
  EXPECT(FailsWith(session.RunGraph(3, {}, outputs), "call GEInitialize first"));
}

CASE(only_what_outputs_and_targets_need_runs) {
  const op::Data x;
  const auto crashing = op::Faulty("f").set_input_x(x).set_attr_fault("crashes");
  const Tensors inputs = {TensorOf(Floats(8))};
  ge::Graph graph;
  OK(graph.SetOutputs({x}).AddOp(crashing));
  EXPECT(Runner(graph).Run(inputs).size() == 1);
  EXPECT(Runner(graph.SetTargets({crashing})).RunFails(inputs, "node 'f' (Faulty): the tiling of Faulty crashed"));
  EXPECT(Runner({x}, {op::Selu().set_input_x(x).AddControlInput(crashing)}).RunFails(inputs, "crashed"));
}

static void ExpectFault(const char* fault) {
  const op::Data x;
  const Tensors inputs = {TensorOf(Floats(8, 1))};
  const auto after = [&](const char* which) {
    return op::Relu6().set_input_x(op::Faulty("f").set_input_x(x).set_attr_fault(which));
  };
  Runner runner({x}, {after(fault)});
  for (int run = 0; run < 2; ++run) EXPECT(runner.RunFails(inputs, "faulty.cpp:"));
  EXPECT(ValuesOf(Runner({x}, {after("none")}).Run(inputs)[0]) == Floats(8, 3));
}

CASE(a_kernel_fault) { ExpectFault("lacks_workspace"); }

CASE(a_finding) { ExpectFault("writes_past"); }

int main(int, char** argv) {
  Cases().at(argv[1])();
  std::printf("%s passed\n", argv[1]);
}
