// Graphs that run, against formulas.
#include <random>
#include <thread>

#include "graphs.h"

namespace ge {
// As an example that includes its own prototype beside all_ops.h does. This one also spells the ports its own way.
REG_OP(FastGeluV2).INPUT(self, TensorType({NoSuchType})).OUTPUT(out, TensorType::ALL()).OP_END_FACTORY_REG(FastGeluV2)
}  // namespace ge

template <class Formula>
static Doubles Map(const Floats& values, Formula formula) {
  Doubles results(values.size());
  std::transform(values.begin(), values.end(), results.begin(), formula);
  return results;
}

static Floats Ramp(size_t count) {
  Floats values(count);
  for (size_t i = 0; i < count; ++i) values[i] = 8 * std::sin(static_cast<float>(i + 1));
  return values;
}

CASE(a_diamond_runs_on_each_shape_that_fits) {
  op::Data x("x");
  OK(x.update_input_desc_x(Desc({-1, 5})));
  // Made before what it reads, so only the edges give the order.
  op::SoftsignGrad y("y");
  const auto selu = op::Selu().set_input_x(x);
  y.set_input_gradients(selu).set_input_features(
      op::Celu().set_input_x(op::BNLL().set_input_x(x)).set_attr_alpha3(0.5));
  Runner runner({x}, {y, selu, x, y});
  for (const int64_t rows : {1, 0, 4001}) {
    const Floats values = Ramp(rows * 5);
    const Tensors outputs = runner.Run({TensorOf(values, {rows, 5})});
    EXPECT(outputs.size() == 4 && ShapeOf(outputs[0]) == Dims{rows, 5} && outputs[0].GetDataType() == ge::DT_FLOAT);
    EXPECT(IsClose(outputs[0], Map(values, [](double v) { return SoftsignGradOf(SeluOf(v), BnllOf(v) / 2); })));
    EXPECT(IsClose(outputs[1], Map(values, SeluOf)));
    EXPECT(ValuesOf(outputs[2]) == values && ValuesOf(outputs[3]) == ValuesOf(outputs[0]));
  }
  EXPECT(ge::GEGetErrorMsg().empty() && ge::GEGetWarningMsg().empty());
}

CASE(types_and_ranks_follow_the_inputs) {
  op::Data x;
  x.update_output_desc_y(ge::TensorDesc(ge::Shape(ge::UNKNOWN_RANK), ge::FORMAT_NCHW));
  Runner runner({x}, {op::Relu6().set_input_x(op::Shift().set_input_x(x))});
  const ge::Tensor whole = runner.Run({TensorOf<int32_t>({-400, -297, 5}, {1, 3, 1, 1}, ge::DT_INT32)})[0];
  EXPECT(whole.GetDataType() == ge::DT_INT32 && ValuesOf<int32_t>(whole) == std::vector<int32_t>{0, 3, 6});
  const ge::Tensor scalar = runner.Run({TensorOf({-7.5}, {})})[0];
  EXPECT(ShapeOf(scalar).empty() && ValuesOf(scalar) == Floats{2.5});
}

CASE(a_programs_own_prototype_takes_the_place_of_the_librarys) {
  const op::Data x;
  EXPECT(ValuesOf(Runner({x}, {op::FastGeluV2("own").set_input_self(x)}).Run({TensorOf({0, 4})})[0]) == Floats{0, 4});
  EXPECT(Has(ge::GEGetWarningMsgV2(), "node 'own' (FastGeluV2): input self is taken for x"));
}

CASE(inputs_go_by_index_or_else_by_the_order_of_set_inputs) {
  op::Data a, b, unused;
  const ge::Operator constant = ConstOf(TensorOf({0}));
  const Tensors inputs = {TensorOf({1}), TensorOf({2}), TensorOf({3})};
  const auto run = [&] {
    const Tensors outputs = Runner({b, constant, unused, a}, {a, b}).Run(inputs);
    return Floats{ValuesOf(outputs[0])[0], ValuesOf(outputs[1])[0]};
  };
  EXPECT(run() == Floats{3, 1} && ge::GEGetWarningMsg().empty());
  b.set_attr_index(2);
  EXPECT(run() == Floats{3, 1} && Has(ge::GEGetWarningMsgV2(), "order of SetInputs"));
  unused.set_attr_index(1);
  EXPECT(run() == Floats{1, 3} && ge::GEGetWarningMsg().empty());
}

CASE(optional_inputs_and_lists) {
  const op::Data x;
  const auto alone = op::Shift().set_input_x(x);
  const auto biased = op::Shift().set_input_x(x).set_input_bias(ConstOf(TensorOf({100, 200})));
  op::DoubleEach each;
  // Connected before the list has its length.
  const auto second = op::Shift().set_input_x(each, "y1").set_input_bias(each, 0);
  each.create_dynamic_input_x(2).set_dynamic_input_x(0, alone).set_dynamic_input_x(1, biased, "y");
  each.create_dynamic_output_y(2);
  EXPECT(each.GetInputsSize() == 2 && each.GetDynamicOutputNum("y") == 2);
  const Tensors outputs = Runner({x}, {each, second}).Run({TensorOf({1, 2})});
  EXPECT(outputs.size() == 3 && ValuesOf(outputs[0]) == Floats{22, 24} && ValuesOf(outputs[1]) == Floats{222, 424});
  EXPECT(ValuesOf(outputs[2]) == Floats{254, 458});
}

CASE(each_form_of_set_outputs) {
  const auto total = op::Total().set_input_x(op::Constant().set_attr_value(TensorOf({1, 2, 3, 4, 5, 6}, {2, 3})));
  const auto run = [](const auto& outputs) {
    std::vector<Floats> values;
    for (const ge::Tensor& tensor : Runner(ge::Graph().SetOutputs(outputs)).Run({})) values.push_back(ValuesOf(tensor));
    return values;
  };
  const Floats sum = {21};
  const Floats rows = {6, 15};
  EXPECT(run(Operators{total}) == std::vector{sum, rows});
  EXPECT(run(std::vector<std::pair<ge::Operator, std::vector<size_t>>>{{total, {1}}, {total, {}}}) ==
         std::vector{rows, sum, rows});
  EXPECT(run(std::vector<std::pair<ge::Operator, std::string>>{{total, op::Total::name_out_rows()}, {total, "sum"}}) ==
         std::vector{rows, sum});
  EXPECT(run(std::vector<std::pair<ge::Operator, ge::AscendString>>{{total, ""}}) == std::vector{sum, rows});
}

CASE(attributes_go_by_name) {
  const op::Data x;
  auto echo = op::Echo("echo").set_input_x(x).set_attr_whole(9);
  const auto run = [&] { return ValuesOf(Runner({x}, {echo}).Run({TensorOf({0})})[0]); };
  EXPECT(run() == Floats{7, 0, 9, 0.25, 'A', 1, 2, 3, 4, 5, 1, 0, 1, 6, 7});
  echo.set_attr_text(ge::AscendString("z")).set_attr_real(3).set_attr_ints({-1, -2, -3}).set_attr_floats({0.5, 1.5});
  echo.SetAttr("whole", ge::DT_BF16).SetAttr("bools", std::vector<bool>{false, true, false});
  echo.SetAttr("rows", std::vector<Dims>{{2}, {3, 8}}).SetAttr("colour", "red");
  EXPECT(run() == Floats{7, 0, 27, 3, 'z', -1, -2, -3, 0.5, 1.5, 0, 1, 0, 2, 11});
  EXPECT(Has(ge::GEGetWarningMsgV2(), "node 'echo' (Echo): its OpDef has no attribute colour"));
  float real = 0;
  EXPECT(echo.get_attr_ints() == Dims{-1, -2, -3} && echo.get_attr_real(real) == ge::GRAPH_SUCCESS && real == 3);
  EXPECT(echo.GetAttr("text", real) == ge::GRAPH_FAILED && echo.GetAttr("none", real) == ge::GRAPH_FAILED);
}

CASE(an_operator_needs_no_prototype) {
  const ge::Operator x("x", "Data");
  ge::Operator celu = ge::OperatorFactory::CreateOperator("celu", "Celu");
  celu.SetInput(0, x, 0).SetAttr("alpha1", 3.0F).SetAttr("alpha2", 2.0);
  const Floats values = Ramp(9);
  EXPECT(IsClose(Runner({x}, {celu}).Run({TensorOf(values)})[0],
                 Map(values, [](double v) { return CeluOf(v, 3, 2, 1); })));
  EXPECT(ge::OperatorFactory::IsExistOp("Shift") && !ge::OperatorFactory::IsExistOp("Shaft"));
}

CASE(an_in_place_operator_spares_other_readers) {
  const op::Data x;
  const ge::Operator constant = ConstOf(TensorOf({5, 5}));
  const auto once = op::Increment().set_input_x(x);
  const auto twice = op::Increment().set_input_x(once);
  const auto later = op::Shift().set_input_x(x).AddControlInput(twice);
  Runner runner({x}, {twice, later, once, op::Increment().set_input_x(op::Increment().set_input_x(constant))});
  const ge::Tensor input = TensorOf({1, 2});
  for (int run = 0; run < 3; ++run) {
    const Tensors outputs = runner.Run({input});
    EXPECT(ValuesOf(outputs[0]) == Floats{3, 2} && ValuesOf(outputs[1]) == Floats{11, 12});
    EXPECT(ValuesOf(outputs[2]) == Floats{2, 2} && ValuesOf(outputs[3]) == Floats{7, 5});
    EXPECT(ValuesOf(input) == Floats{1, 2});
  }
}

CASE(index_operators) {
  const op::Data x;
  const ge::Operator mask = ConstOf(TensorOf<int64_t>({1}, {1}, ge::DT_INT64));
  // x is both what is updated and what is added.
  auto put = op::IndexPutV2().set_input_x(x).set_input_value(x).set_attr_accumulate(true);
  put.set_input_indexed_sizes(mask).set_input_indexed_strides(mask).create_dynamic_input_indices(1);
  put.set_dynamic_input_indices(0, ConstOf(TensorOf<int32_t>({1, -1, 1}, {3}, ge::DT_INT32)));
  auto fill = op::IndexFillD().set_input_x(put).set_input_assist2(x).set_attr_dim(0);
  fill.set_input_assist1(ConstOf(TensorOf({1, 0, 1, 0, 1, 0}, {3, 2})));
  const Tensors outputs = Runner({x}, {put, fill}).Run({TensorOf({1, 2, 3, 4, 5, 6}, {3, 2})});
  EXPECT(ValuesOf(outputs[0]) == Floats{1, 2, 9, 12, 8, 10} && ValuesOf(outputs[1]) == Floats{1, 2, 9, 4, 8, 6});
}

CASE(jagged_split_undoes_concat) {
  const op::Data a, b;
  const Dims offsets = {0, 1, 3, 0, 2, 2};
  auto concat = op::ConcatJaggedTensor().set_attr_offsets(offsets).set_attr_offsetLen(3).set_attr_nPrefixFromRight(1);
  concat.create_dynamic_input_values(2).set_dynamic_input_values(0, a).set_dynamic_input_values(1, b);
  auto split = op::SplitJaggedTensor().set_attr_offsets(offsets).set_attr_offsetLen(3).set_attr_nPrefixToRight(1);
  split.set_input_values(concat).create_dynamic_output_result(2);
  const Tensors outputs = Runner({a, b}, {concat, split}).Run({TensorOf({1, 2, 3}, {3, 1}), TensorOf({8, 9}, {2, 1})});
  EXPECT(ValuesOf(outputs[0]) == Floats{8, 1, 9, 2, 3} && ShapeOf(outputs[0]) == Dims{5, 1});
  EXPECT(ValuesOf(outputs[1]) == Floats{1, 2, 3} && ValuesOf(outputs[2]) == Floats{8, 9});
}

CASE(on_950_an_attribute_chooses_the_output_type) {
  const op::Data x;
  auto quant = op::GroupedDynamicMxQuant().set_input_x(x).set_attr_dst_type(ge::DT_FLOAT8_E4M3FN);
  quant.set_input_group_index(ConstOf(TensorOf<int32_t>({4, 8}, {2}, ge::DT_INT32)));
  // 0, 8, 64 and 512, twice.
  const std::vector<uint16_t> bits = {0, 0x4100, 0x4280, 0x4400, 0, 0x4100, 0x4280, 0x4400};
  const Tensors outputs = Runner({x}, {quant}).Run({TensorOf(bits, {8, 1}, ge::DT_BF16)});
  using Bytes = std::vector<uint8_t>;
  EXPECT(outputs[0].GetDataType() == ge::DT_FLOAT8_E4M3FN && ShapeOf(outputs[1]) == Dims{2, 1, 2});
  EXPECT(ValuesOf<uint8_t>(outputs[0]) == Bytes{0, 72, 96, 120, 0, 72, 96, 120});
  EXPECT(ValuesOf<uint8_t>(outputs[1]) == Bytes{128, 0, 128, 0});
}

CASE(on_910_93_declared_shapes_serve_where_nothing_infers_them) {
  const op::Data x, indices;
  ge::Operator pick("pick", "Pick");
  pick.SetInput("x", x).SetInput("indices", op::Relu6().set_input_x(x)).SetInput("indices", indices);
  pick.SetInput("scale", ConstOf(TensorOf({2}, {})));
  const auto next = op::Relu6().set_input_x(pick);
  const Tensors inputs = {TensorOf({1, 2, 4}), TensorOf<int64_t>({2, 7, 0}, {3}, ge::DT_INT64)};
  EXPECT(Runner({x, indices}, {next}).RunFails(inputs, "the shape of output y must be given"));
  OK(pick.UpdateOutputDesc("y", Desc({3})));
  OK(pick.UpdateOutputDesc(1, Desc({1}, ge::DT_INT32)));
  // The kernel reports a shorter y, and that is what the next node gets.
  const Tensors outputs = Runner({x, indices}, {next, pick}).Run(inputs);
  EXPECT(ValuesOf(outputs[0]) == Floats{6, 2} && ValuesOf<int32_t>(outputs[2])[0] == 102);
}

CASE(an_inferred_shape_outranks_a_declared_one) {
  const op::Data x;
  auto y = op::Relu6("y").set_input_x(x);
  OK(y.update_output_desc_y(Desc({1})));
  EXPECT(ValuesOf(Runner({x}, {y}).Run({TensorOf({1, 7})})[0]) == Floats{1, 6});
  EXPECT(Has(ge::GEGetWarningMsgV2(), "output y is declared as float32[1], but is inferred as float32[2]"));
}

CASE(a_session_keeps_its_own_copy) {
  const op::Data x;
  ge::Tensor bias = TensorOf({1});
  auto y = op::Shift().set_input_x(x).set_input_bias(ConstOf(bias));
  OK(bias.SetData(TensorOf({50}).GetData(), sizeof(float)));
  Runner runner({x}, {y});
  y.set_input_bias(x);
  OK(runner.session.AddGraph(2, ge::Graph().SetOutputs({y})));
  Tensors tensors = {TensorOf({4})};
  EXPECT(ValuesOf(runner.Run(tensors)[0]) == Floats{15});
  OK(runner.session.RunGraph(2, tensors, tensors));
  EXPECT(ValuesOf(tensors[0]) == Floats{18});
}

CASE(threads_share_a_session) {
  const op::Data x;
  Runner runner({x}, {op::Increment().set_input_x(op::Shift().set_input_x(x))});
  std::vector<std::thread> threads;
  for (const float own : {1.0F, 2.0F, 3.0F}) {
    threads.emplace_back([&runner, own] {
      for (int run = 0; run < 30; ++run) EXPECT(ValuesOf(runner.Run({TensorOf({own, 0})})[0]) == Floats{own + 11, 10});
    });
  }
  for (std::thread& thread : threads) thread.join();
}

// The test gives this process a stack of 512 KiB.
CASE(a_very_deep_graph) {
  constexpr int kDepth = 30000;
  const op::Data x;
  ge::Operator last = x;
  for (int i = 0; i < kDepth; ++i) last = op::Increment().set_input_x(last);
  EXPECT(ValuesOf(Runner({x}, {last}).Run({TensorOf({0, 0})})[0]) == Floats{kDepth, 0});
  OK(ge::aclgrphDumpGraph(ge::Graph().SetOutputs({last}), "deep", 4));
}

CASE(random_graphs) {
  constexpr size_t kCount = 6;
  struct Known {
    ge::Operator node;
    uint32_t output;
    Doubles values;
  };
  for (uint32_t seed = 0; seed < 25; ++seed) {
    std::mt19937 random(seed);
    std::vector<Known> known;
    Operators sources;
    Tensors inputs;
    for (int i = 0; i < 4; ++i) {
      Floats values(kCount);
      for (float& value : values) value = static_cast<float>(random() % 1601) / 100 - 8;
      if (i < 2) inputs.push_back(TensorOf(values));
      sources.push_back(i < 2 ? op::Data().set_attr_index(i) : ConstOf(TensorOf(values)));
      known.push_back({sources.back(), 0, {values.begin(), values.end()}});
    }
    const auto pick = [&] { return known[known.size() - 1 - random() % std::min<size_t>(known.size(), 7)]; };
    while (known.size() < 40) {
      const Known a = pick();
      const Known b = pick();
      const auto add = [&](const ge::Operator& node, uint32_t output, auto formula) {
        Doubles values(kCount);
        for (size_t i = 0; i < kCount; ++i) values[i] = formula(a.values[i], b.values[i], i);
        known.push_back({node, output, values});
      };
      const auto unary = [&](auto node, auto formula) {
        add(node.set_input_x(a.node, a.output), 0, [&](double v, double, size_t) { return formula(v); });
      };
      switch (random() % 8) {
        case 0: unary(op::Relu6(), Relu6Of); break;
        case 1: unary(op::Selu(), SeluOf); break;
        case 2: unary(op::BNLL(), BnllOf); break;
        case 3:
          unary(op::Celu().set_attr_alpha1(3).set_attr_alpha2(2).set_attr_alpha3(-0.5),
                [](double v) { return CeluOf(v, 3, 2, -0.5); });
          break;
        case 4:
          add(op::SoftsignGrad().set_input_gradients(a.node, a.output).set_input_features(b.node, b.output), 0,
              [](double v, double w, size_t) { return SoftsignGradOf(v, w); });
          break;
        case 5: {
          auto each = op::DoubleEach().create_dynamic_input_x(2).create_dynamic_output_y(2);
          each.set_dynamic_input_x(0, a.node, a.output).set_dynamic_input_x(1, b.node, b.output);
          add(each, 0, [](double v, double, size_t) { return 2 * v; });
          add(each, 1, [](double, double w, size_t) { return 2 * w; });
          break;
        }
        default:
          add(op::Increment().set_input_x(a.node, a.output), 0,
              [](double v, double, size_t i) { return i < kCount / 2 ? v + 1 : v; });
      }
    }
    std::vector<Known> results = {known.back()};
    while (results.size() < 6) results.push_back(known[random() % known.size()]);
    std::shuffle(results.begin(), results.end(), random);
    std::vector<std::pair<ge::Operator, std::vector<size_t>>> chosen;
    for (const Known& result : results) chosen.push_back({result.node, {result.output}});
    Runner runner(ge::Graph().SetInputs(sources).SetOutputs(chosen));
    std::printf("seed %u\n", seed);
    for (int run = 0; run < 2; ++run) {
      const Tensors outputs = runner.Run(inputs);
      // Rounding adds up over as many as 36 nodes, some of which double it.
      for (size_t i = 0; i < results.size(); ++i) EXPECT(IsClose(outputs[i], results[i].values, 1e-4));
    }
  }
}

CASE(tensors_are_handles) {
  ge::Tensor tensor = TensorOf({1, 2});
  const ge::Tensor same = tensor;
  const ge::Tensor clone = tensor.Clone();
  OK(tensor.IsValid());
  OK(tensor.SetShapeDim(0, 1));
  EXPECT(FailsWith(same.IsValid(), "takes 4 bytes") && ShapeOf(clone) == Dims{2});
  float lent = 3;
  int releases = 0;
  OK(tensor.SetData(reinterpret_cast<uint8_t*>(&lent), sizeof lent, [&](uint8_t*) { ++releases; }));
  EXPECT(ValuesOf(same) == Floats{3} && ValuesOf(clone) == Floats{1, 2} && releases == 0);
  OK(tensor.SetData(std::vector<uint8_t>(4)));
  EXPECT(releases == 1 && FailsWith(tensor.SetData(nullptr, 4), "must not be null"));
  EXPECT(ge::Shape({-1, -1}).GetShapeSize() == -1 && ge::Shape({2, 3}).GetShapeSize() == 6);
}

CASE(a_graph_can_be_searched_and_dumped) {
  op::Data x("x");
  x.update_output_desc_y(Desc({-1, 2}));
  ge::Graph graph("small");
  EXPECT(!graph.IsValid());
  graph.SetOutputs({op::Echo("echo").set_input_x(x).set_attr_whole(3)});
  ge::Operator found;
  Operators ofType;
  std::vector<std::string> names;
  OK(graph.FindOpByName("echo", found));
  OK(graph.FindOpByType("Data", ofType));
  OK(graph.GetAllOpName(names));
  EXPECT(graph.IsValid() && found.GetOpType() == "Echo" && graph.FindOpByName("other", found) == ge::GRAPH_FAILED);
  EXPECT(ofType.size() == 1 && ofType[0].GetOutputDesc(0).GetShape().GetDims() == Dims{-1, 2});
  EXPECT(names == std::vector<std::string>{"x", "echo"});
  OK(ge::aclgrphDumpGraph(graph, "dumped", 4));
  EXPECT(FailsWith(ge::aclgrphDumpGraph(graph, "dump.txt/below", 14), "dump.txt"));
}
