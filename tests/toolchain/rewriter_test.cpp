// The rewriter, with text going in and text coming out.
#include <gtest/gtest.h>

#include <algorithm>
#include <regex>

#include "base/error.h"
#include "toolchain/ast/passes.h"
#include "toolchain/build/kernel_marks.h"
#include "toolchain/lower/kernels.h"

namespace asctwin {
namespace {

// What the passes on the syntax tree need to know of the kernel API.
constexpr std::string_view kApi = R"(# 1 "api.h" 1 3
namespace asctwin {
struct CoresPerBlock { int aics, aivs; };
constexpr unsigned long KernelKey(unsigned long, const char*) { return 0; }
template <unsigned long, auto kBody, bool, class... A> void CallStub(CoresPerBlock, A... a) { kBody(a...); }
int MeetWarp(int);
void AnnounceFence(bool);
}
template <class T> T asc_shfl(T value, int) { return asctwin::MeetWarp(value); }
inline void asc_threadfence() { asctwin::AnnounceFence(true); }
namespace cooperative_groups { struct Tile { void sync() { asctwin::MeetWarp(0); } }; }
template <auto function, class... A> void asc_vf_call(A... a) { function(a...); }
)";
constexpr std::string_view kUsersFile = "# 1 \"user.asc\" 2\n";

// Blanks take the place of what is removed, so only the tokens are compared.
std::string Normal(std::string_view text) {
  std::string words;
  for (const std::string_view token : Tokenize(text)) words.append(token) += ' ';
  return words;
}

std::string Rewritten(std::string_view source, int architecture = 3510) {
  const std::string text = fmt::format("{}{}{}\n", kApi, kUsersFile, source);
  const auto lexical = Rewrite(DeviceCode(text), {{ArchitectureNumbered(architecture)}});
  if (!lexical) return "";
  const std::string result =
      lexical->text.empty() ? RewriteWithSyntaxTree(lexical->withKeywords, {"-std=c++17"}) : lexical->text;
  EXPECT_EQ(std::ranges::count(result, '\n'), std::ranges::count(text, '\n')) << result;
  EXPECT_TRUE(std::ranges::none_of(Tokenize(result), IsKeyword)) << result;
  // Generated names end in the number of a token.
  return std::regex_replace(Normal(result.substr(result.find(kUsersFile))), std::regex("(asctwin[A-Za-z]+)[0-9]+"),
                            "$1");
}

size_t Count(const std::string& text, std::string_view part) {
  size_t count = 0;
  const std::string sought = Normal(part);
  for (size_t at = text.find(sought); at != std::string::npos; at = text.find(sought, at + 1)) ++count;
  return count;
}

#define EXPECT_TIMES(text, part, times) EXPECT_EQ(Count(text, part), times##U) << text

std::string Refusal(std::string_view source, int architecture = 3510) {
  try {
    return "accepted: " + Rewritten(source, architecture);
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(Rewriter, LeavesPlainCppAlone) {
  EXPECT_EQ(Rewritten(R"x(auto a = "k<<<1>>>()"; void f() { operator<<<int>(a, b); A<B<C<int>>>(); })x"), "");
}

TEST(Rewriter, ALaunchTakesEveryKindOfCallee) {
  for (const std::string_view callee :
       {"k", "::k", "a::b::k<int, (8 >> 1)>", "k<A<B<int>>>", "table[i + 1]", "(*pointer)", "(yes ? k : l)",
        "holder.kernel", "holder->kernels.at(2)", "pick<3>(x)", "T::template k<4>", "(**p++)"}) {
    for (const std::string_view before : {"", "if (x)", "else", "return", "x = 1,", "case 1:"}) {
      EXPECT_EQ(Rewritten(fmt::format("void f() {{ {} {}<<<n >> 1,\n 0, s>>>(a, b); }}", before, callee)),
                Normal(fmt::format("void f() {{ {} (::asctwin::StatedLaunch(3510, true, "
                                   "::asctwin::ShapeOf<3510>(n >> 1, 0, s)), {}(a, b)); }}",
                                   before, callee)));
    }
  }
}

TEST(Rewriter, AKernelBecomesItsCodeWithinAStub) {
  EXPECT_EQ(Rewritten("__global__ __aicore__ void k(const Pair<int, 2> p, unsigned long, T... rest) { Use(p); }"),
            Normal(R"(__attribute__((section("asctwin_kernels")))
                      void k(const Pair<int, 2> p, unsigned long asctwinUnnamed, T... rest) {
                        struct AscTwinKernel {
                          static void k(const Pair<int, 2> p, unsigned long, T... rest) { Use(p); }
                        };
                        ::asctwin::CallStub<::asctwin::KernelKey(0ULL, __PRETTY_FUNCTION__), AscTwinKernel::k, false>(
                            ::asctwin::CoresPerBlock{0, 0}, p, asctwinUnnamed, rest...);
                      })"));
}

TEST(Rewriter, ATaskTypeNeedsNoSemicolonAndMayDependOnTheTilingKey) {
  const std::string text = Rewritten(
      "__global__ __aicore__ void k() { __task_type__(KERNEL_TYPE_AIV_ONLY)\n"
      "__task_type__(KERNEL_TYPE_MIX_AIC_1_2, key == 1) Work(); }");
  EXPECT_TIMES(text, "void k() { Work(); }", 1);
  EXPECT_TIMES(
      text, "(key == 1) ? ::asctwin::CoresOf(KERNEL_TYPE_MIX_AIC_1_2) : ::asctwin::CoresOf(KERNEL_TYPE_AIV_ONLY)", 1);
}

TEST(Rewriter, The910BRefusesSimtByItsLine) {
  EXPECT_TRUE(Refusal("\n__simt_vf__ void f() {}", 2201).starts_with("user.asc:2: only the 950 has __simt_vf__"));
}

TEST(Rewriter, OverlappingEditsAreAnError) {
  constexpr std::string_view kText = "one two three";
  Edits edits;
  edits.Replace(kText.substr(0, 7), "a");
  edits.Replace(kText.substr(4, 9), "b");
  EXPECT_THROW(edits.AppliedTo(kText), Error);
}

TEST(Rewriter, ACheckedBuildWatchesTheArraysThatItCanRename) {
  const std::string text = fmt::format("{}{}", kUsersFile, R"(__aicore__ void f(int n) {
      int a[2]; std::uint8_t b[2][n] = {}; a[0] = 1; return c[1];
      int d[2], e; static int f[2]; struct { int g[2]; } s; switch (n) { case 0: ; int h[2]; } int i[2] = {1, i[0]}; })");
  const std::string result = Normal(Rewrite(DeviceCode(text), {{&kDav2201}, true})->text);
  EXPECT_TIMES(result, "::asctwin::LocalArray", 2);
  EXPECT_TIMES(result, "asctwinWatch_a(asctwinArray_a, false)", 1);
  EXPECT_TIMES(result, "asctwinWatch_b(asctwinArray_b, true)", 1);
}

TEST(OnChipVariables, OnlyWhatHoldsDataMoves) {
  const std::string text = Rewritten(R"(
      using Address = float*; using Value = float; typedef __ubuf__ int Word; template <class> struct Box {};
      __aicore__ void f(__ubuf__ float* p) {
        __ubuf__ float *q = p, *rows[2]; __ubuf__ Address r = p; Box<__ubuf__ float> box; Box<Word> words;
        __ubuf__ Value a, b[4]; Word c[2]; __cbuf__ char d[32];
      })");
  EXPECT_TIMES(text, "::asctwin::OnChip::UB", 3);
  EXPECT_TIMES(text, "::asctwin::OnChip::L1", 1);
  for (const char* name : {"a", "b", "c", "d"}) EXPECT_TIMES(text, fmt::format("auto&& {} =", name), 1);
}

TEST(OnChipVariables, UsesAreFoundByLookUp) {
  const std::string text = Rewritten(R"(
      namespace a::b { __ubuf__ int tile[8]; } namespace other { int tile[8]; } namespace alias = a::b;
      __aicore__ int Aliased() { return alias::tile[0] + other::tile[1]; }
      __aicore__ int Shadowed(int* tile) { using namespace a::b; return tile[2]; }
      namespace c { using a::b::tile; __aicore__ int Used() { return tile[3] + [] { return tile[4]; }(); } })");
  EXPECT_TIMES(text, "::asctwin::StaticLocal", 3);
  for (const char* kept : {"other::tile[1]", "return tile[2]", "using a::b::tile"}) EXPECT_TIMES(text, kept, 1);
  for (const char* moved : {"tile[0]", "tile[3]", "tile[4]"}) EXPECT_TIMES(text, moved, 0);
}

TEST(OnChipVariables, WhatTheChipCannotDoIsRefused) {
  for (const auto& [source, told] : {
           std::pair("using Count = int;\n__aicore__ void f() { __ubuf__ Count n = 0; }", "cannot have an initialiser"),
           {"\n__aicore__ void f() { __ubuf__ int n[2]{}; }", "cannot have an initialiser"},
           {"struct S {\n__ubuf__ int n[2]; };", "must be in a device function or at namespace scope"},
           {"void Host() {\n__ubuf__ int n[2]; }", "must be in a device function or at namespace scope"},
           {"\n__aicore__ void f() { __ubuf__ int n[2], *p; }", "declare the pointer p apart"},
       }) {
    const std::string message = Refusal(source);
    EXPECT_TRUE(message.starts_with("user.asc:2: ") && message.find(told) != std::string::npos) << message;
  }
}

constexpr std::string_view kGivesWay = "if (::asctwin::CountTurn(), false) {} else";

TEST(Polling, OnlyALoopThatUsesAVolatileWordGivesWay) {
  const std::string text = Rewritten(R"(
      using Flag = volatile int*;
      template <class P> __aicore__ void Wait(P p) { while (*p == 0) {} }
      __aicore__ int Read(Flag p) { return *p; }
      __aicore__ void f(Flag flag, int* plain) {
        Wait(flag);
        do Read(flag); while (*plain);
        for (;;) if (*flag) break;
        while (*plain) ++plain;
        for (int i = 0; i < 8; ++i) flag[i] = 0;
        do { *flag = 1; } while (0);
      })");
  EXPECT_TIMES(text, kGivesWay, 3);
  for (const char* head : {"while (*p == 0)", "do", "for (;;)"})
    EXPECT_TIMES(text, fmt::format("{} {}", head, kGivesWay), 1);
}

TEST(Polling, ThreadsOnlyPauseInAKernelThatSignalsToThem) {
  const std::string text = Rewritten(R"(
      __simt_vf__ void Threads(volatile int* go) { while (*go == 0) {} }
      __global__ __aicore__ void signals(volatile int* go) { asc_vf_call<Threads>(go); *go = 1; }
      __global__ __aicore__ void waits(volatile int* go, int n) { asc_vf_call<Threads>(go); while (--n) {} }
      __global__ __aicore__ void alone(volatile int* go) { while (*go == 0) {} })");
  EXPECT_TIMES(text, "LetThreadsPause", 1);
  EXPECT_TIMES(text, "void signals(volatile int* go) { ::asctwin::LetThreadsPause();", 1);
}

TEST(Warps, TurnsEndTogetherWhereLanesMaySkipAnOperation) {
  const std::string text = Rewritten(R"(
      struct Mine { __simt_callee__ void sync() {} };
      template <class Group> __simt_callee__ void Meet(Group group) { group.sync(); }
      __simt_callee__ void Alone(Mine mine) { mine.sync(); }
      __simt_vf__ void Threads(int x) {
        for (int a = 0; a < x; ++a) if (a < x) Meet(cooperative_groups::Tile());
        for (int b = 0; b < x; ++b) x > 1 && asc_shfl(x, b);
        for (int c = 0; c < x; ++c) x += asc_shfl(x, c);
        for (int d = 0; d < x; ++d) if (d < x) Alone({});
      })");
  EXPECT_TIMES(text, "TurnOfWarp", 2);
  EXPECT_TIMES(text, "++a) { const ::asctwin::TurnOfWarp", 1);
  EXPECT_TIMES(text, "x > 1 && asc_shfl(x, b); }", 1);
  EXPECT_TIMES(text, "always_inline", 1);
  EXPECT_TIMES(text, "__attribute__((always_inline)) void Meet", 1);
}

TEST(SyntaxTree, ASourceThatLibclangCannotReadDoesNotCompile) {
  const std::string text = RewriteWithSyntaxTree(
      fmt::format("{}__aicore__ void f() {{ __ubuf__ int a[2]; unknown(a); }}", kUsersFile), {"-std=c++17"});
  EXPECT_NE(text.find("static_assert(false, \"libclang could not read user.asc:1: "), std::string::npos) << text;
}

TEST(KernelMarks, FindTheStructsThatAKernelDefinesGlobally) {
  const KernelMarks marks(
      "struct A {}; struct alignas(8) B { struct C {}; }; class __attribute__((packed)) D {}; struct E;"
      "namespace n { struct F {}; }");
  EXPECT_EQ(marks.globalStructs, (std::set<std::string>{"A", "B", "D"}));
}

}  // namespace
}  // namespace asctwin
