// What asc.lib.host stands on.
#include "asctwin/host/matmul_tiling.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>

#include "chip/chip.h"
#include "python/bindings.h"

namespace asctwin {
namespace {

using namespace nb::literals;
using namespace matmul_tiling;
using Tiler = MultiCoreMatmulTiling;
using Triple = std::tuple<int32_t, int32_t, int32_t>;

template <class Enum>
void BindEnum(nb::module_& module, const char* name, std::initializer_list<std::pair<const char*, Enum>> members) {
  nb::enum_<Enum> bound(module, name);
  for (const auto& [text, value] : members) bound.value(text, value);
}

void BindEnums(nb::module_& module) {
#define MEMBER(name) std::pair(#name, name)
  {
    using enum matmul_tiling::TPosition;
    BindEnum(module, "TPosition",
             {MEMBER(GM), MEMBER(A1), MEMBER(A2), MEMBER(B1), MEMBER(B2), MEMBER(C1), MEMBER(C2), MEMBER(CO1),
              MEMBER(CO2), MEMBER(VECIN), MEMBER(VECOUT), MEMBER(VECCALC), MEMBER(LCM), MEMBER(SPM), MEMBER(SHM),
              MEMBER(TSCM), MEMBER(MAX)});
  }
  {
    using enum matmul_tiling::CubeFormat;
    BindEnum(module, "CubeFormat",
             {MEMBER(ND), MEMBER(NZ), MEMBER(ZN), MEMBER(ZZ), MEMBER(NN), MEMBER(ND_ALIGN), MEMBER(SCALAR),
              MEMBER(VECTOR), MEMBER(ROW_MAJOR), MEMBER(COLUMN_MAJOR)});
  }
  using enum matmul_tiling::DataType;
  BindEnum(module, "DataType",
           {MEMBER(DT_FLOAT), MEMBER(DT_FLOAT16), MEMBER(DT_BF16), MEMBER(DT_BFLOAT16), MEMBER(DT_INT4),
            MEMBER(DT_INT8), MEMBER(DT_INT16), MEMBER(DT_INT32), MEMBER(DT_INT64), MEMBER(DT_UINT8), MEMBER(DT_UINT16),
            MEMBER(DT_UINT32), MEMBER(DT_UINT64), MEMBER(DT_DOUBLE), MEMBER(DT_BOOL), MEMBER(DT_UNDEFINED)});
  using enum MatrixTraverse;
  BindEnum(module, "MatrixTraverse", {MEMBER(NOSET), MEMBER(FIRSTM), MEMBER(FIRSTN)});
  using enum MatrixMadType;
  BindEnum(module, "MatrixMadType", {MEMBER(NORMAL), MEMBER(HF32)});
  using enum DequantType;
  BindEnum(module, "DequantType", {MEMBER(SCALAR), MEMBER(TENSOR)});
  using enum matmul_tiling::ScheduleType;
  BindEnum(module, "ScheduleType", {MEMBER(INNER_PRODUCT), MEMBER(OUTER_PRODUCT)});
#undef MEMBER
}

void Construct(Tiler* place, std::string_view soc) {
  const fe::PlatFormInfos platform(FindChip(soc));
  new (place) Tiler(platform_ascendc::PlatformAscendC(&platform));
}

nb::object Find(Tiler& tiler) {
  AscendC::tiling::TCubeTiling tiling;
  if (tiler.GetTiling(tiling) != 0) return nb::none();
  return nb::bytes(&tiling, sizeof tiling);
}

template <auto getter>
std::optional<Triple> ThreeOf(const Tiler& tiler) {
  Triple values;
  auto& [first, second, third] = values;
  return (tiler.*getter)(first, second, third) == 0 ? std::optional(values) : std::nullopt;
}

}  // namespace

void BindMatmulTiling(nb::module_& module) {
  using Params = MatmulConfigParams;
  using Schedule = matmul_tiling::ScheduleType;
  using Int = int32_t;
  BindEnums(module);
  nb::class_<Params>(module, "MatmulConfigParams")
      .def(nb::init<Int, bool, Schedule, MatrixTraverse, bool>(), "mm_config_type"_a = 1,
           "enable_l1_cache_ub"_a = false, "schedule_type"_a = Schedule::INNER_PRODUCT,
           "traverse"_a = MatrixTraverse::NOSET, "en_vec_nd2nz"_a = false)
      .def_rw("mm_config_type", &Params::mmConfigType)
      .def_rw("enable_l1_cache_ub", &Params::enableL1CacheUB)
      .def_rw("schedule_type", &Params::scheduleType)
      .def_rw("traverse", &Params::traverse)
      .def_rw("en_vec_nd2nz", &Params::enVecND2NZ);
  nb::class_<Tiler>(module, "MatmulTiler")
      .def("__init__", Construct)
      .def("_find", Find)
      .def("set_a_type", &Tiler::SetAType, "pos"_a, "type"_a, "data_type"_a, "is_trans"_a = false)
      .def("set_b_type", &Tiler::SetBType, "pos"_a, "type"_a, "data_type"_a, "is_trans"_a = false)
      .def("set_c_type", &Tiler::SetCType, "pos"_a, "type"_a, "data_type"_a)
      .def("set_bias_type", &Tiler::SetBiasType, "pos"_a, "type"_a, "data_type"_a)
      .def("enable_bias", &Tiler::EnableBias, "is_bias_in"_a = false)
      .def("set_shape", &Tiler::SetShape, "m"_a, "n"_a, "k"_a)
      .def("set_org_shape", nb::overload_cast<Int, Int, Int>(&Tiler::SetOrgShape), "org_m_in"_a, "org_n_in"_a,
           "org_k_in"_a)
      .def("set_org_shape", nb::overload_cast<Int, Int, Int, Int>(&Tiler::SetOrgShape), "org_m_in"_a, "org_n_in"_a,
           "org_ka_in"_a, "org_kb_in"_a)
      .def("set_a_layout", &Tiler::SetALayout, "b"_a, "s"_a, "n"_a, "g"_a, "d"_a)
      .def("set_b_layout", &Tiler::SetBLayout, "b"_a, "s"_a, "n"_a, "g"_a, "d"_a)
      .def("set_c_layout", &Tiler::SetCLayout, "b"_a, "s"_a, "n"_a, "g"_a, "d"_a)
      .def("set_batch_info_for_normal", &Tiler::SetBatchInfoForNormal, "batch_a"_a, "batch_b"_a, "m"_a, "n"_a, "k"_a)
      .def("set_batch_num", &Tiler::SetBatchNum, "batch"_a)
      .def("set_fix_split", &Tiler::SetFixSplit, "base_m_in"_a = -1, "base_n_in"_a = -1, "base_k_in"_a = -1)
      .def("set_split_range", &Tiler::SetSplitRange, "max_base_m"_a = -1, "max_base_n"_a = -1, "max_base_k"_a = -1,
           "min_base_m"_a = -1, "min_base_n"_a = -1, "min_base_k"_a = -1)
      .def("set_buffer_space", &Tiler::SetBufferSpace, "l1_size"_a = -1, "l0_c_size"_a = -1, "ub_size"_a = -1,
           "bt_size"_a = -1)
      .def("set_traverse", &Tiler::SetTraverse, "traverse"_a)
      .def("set_matmul_config_params", nb::overload_cast<const Params&>(&Tiler::SetMatmulConfigParams),
           "config_params"_a)
      .def("set_matmul_config_params",
           nb::overload_cast<Int, bool, Schedule, MatrixTraverse, bool>(&Tiler::SetMatmulConfigParams),
           "mm_config_type_in"_a = 1, "enable_l1_cache_ub_in"_a = false, "schedule_type_in"_a = Schedule::INNER_PRODUCT,
           "traverse_in"_a = MatrixTraverse::NOSET, "en_vec_nd2nz_in"_a = false)
      .def("set_dequant_type", &Tiler::SetDequantType, "dequant_type"_a)
      .def("set_mad_type", &Tiler::SetMadType, "mad_type"_a)
      .def("set_double_buffer", &Tiler::SetDoubleBuffer, "a"_a, "b"_a, "c"_a, "bias"_a, "trans_nd2nz"_a = true,
           "trans_nz2nd"_a = true)
      .def("set_dim", &Tiler::SetDim, "dim"_a)
      .def("set_single_shape", &Tiler::SetSingleShape, "single_m_in"_a = -1, "single_n_in"_a = -1, "single_k_in"_a = -1)
      .def("set_single_range", &Tiler::SetSingleRange, "max_m"_a = -1, "max_n"_a = -1, "max_k"_a = -1, "min_m"_a = -1,
           "min_n"_a = -1, "min_k"_a = -1)
      .def("set_align_split", &Tiler::SetAlignSplit, "align_m"_a, "align_n"_a, "align_k"_a)
      .def("enable_multi_core_split_k", &Tiler::EnableMultiCoreSplitK, "flag"_a)
      .def("get_base_m", &Tiler::GetBaseM)
      .def("get_base_n", &Tiler::GetBaseN)
      .def("get_base_k", &Tiler::GetBaseK)
      .def("get_single_shape", ThreeOf<&Tiler::GetSingleShape>)
      .def("get_core_num", ThreeOf<&Tiler::GetCoreNum>);
}

}  // namespace asctwin
