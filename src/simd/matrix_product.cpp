#include "simd/matrix_product.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <semaphore.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "base/modules.h"
#include "base/settings.h"

namespace asctwin::simd {
namespace {

// CBLAS's numbers.
enum Layout { kRowMajor = 101 };
enum Transpose { kAsItIs = 111, kTransposed = 112 };

// OpenBLAS has a fixed table of buffers, with at least 50 entries, and each running product takes one.
constexpr unsigned kBuffers = 48;

// OpenBLAS goes by the processor's model, and takes SSE3 for one that is newer than itself. So go by the features.
const char* KernelSetting() {
  if (HostVectorBits() == 512) return "OPENBLAS_CORETYPE=SkylakeX";
  return HostVectorBits() == 256 ? "OPENBLAS_CORETYPE=Haswell" : nullptr;
}

// OpenBLAS's settings are global, and it reads them from the environment and starts its threads as it is loaded. In a
// linker namespace of its own it has a C library, and so an environment, of its own. It then shares nothing with the
// program's BLAS, even if that is the same file.
void* LoadPrivately(const std::string& file) {
  static const char* environment[] = {"OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", KernelSetting(), nullptr};
  void* const libc = dlmopen(LM_ID_NEWLM, LIBC_SO, RTLD_NOW);
  Lmid_t space = 0;
  if (libc == nullptr || dlinfo(libc, RTLD_DI_LMID, &space) != 0) return nullptr;
  *static_cast<const char***>(dlsym(libc, "environ")) = environment;
  return dlmopen(space, file.c_str(), RTLD_LAZY);
}

// OpenBLAS's kernels prefetch beyond what a small product packs into its buffer. Where no page has been mapped there,
// each such prefetch walks the page tables, which makes the product three times as slow on some processors.
void MapBuffers(void* library) {
  constexpr size_t kMappedBytes = 2 << 20;
  const auto take = reinterpret_cast<void* (*)(int)>(dlsym(library, "blas_memory_alloc"));
  const auto giveBack = reinterpret_cast<void (*)(void*)>(dlsym(library, "blas_memory_free"));
  if (take == nullptr || giveBack == nullptr) return;
  std::vector<void*> buffers(std::min(std::thread::hardware_concurrency(), kBuffers));
  for (void*& buffer : buffers) {
    buffer = take(0);
    for (size_t at = 0; buffer != nullptr && at < kMappedBytes; at += 4096) static_cast<volatile char*>(buffer)[at] = 0;
  }
  for (void* buffer : buffers) giveBack(buffer);
}

struct OpenBlas {
  OpenBlas() {
    sem_init(&freeBuffers, 0, kBuffers);
    // pip installs this one beside the package. Its names have a prefix.
    const fs::path fromPip = FileMappedAt(reinterpret_cast<const void*>(&LoadPrivately)).parent_path() /
                             "../../../scipy_openblas32/lib/libscipy_openblas.so";
    const bool isFromPip = fs::exists(fromPip);
    void* const library = LoadPrivately(isFromPip ? fromPip.string() : "libopenblas.so.0");
    const std::string prefix = isFromPip ? "scipy_" : "";
    const auto find = [&]<class Function>(Function& function, const char* name) {
      return (function = reinterpret_cast<Function>(dlsym(library, (prefix + name).c_str()))) != nullptr;
    };
    const char* (*configuration)() = nullptr;
    if (library == nullptr || !find(gemm, "cblas_sgemm") || !find(gemv, "cblas_sgemv") ||
        !find(configuration, "openblas_get_config")) {
      failure = dlerror();
    } else if (std::strstr(configuration(), "USE_TLS") != nullptr) {
      // The thread-specific keys of two C libraries collide.
      failure = "a build with USE_TLS is not supported";
    } else {
      MapBuffers(library);
    }
  }

  void (*gemm)(Layout, Transpose, Transpose, int m, int n, int k, float alpha, const float* a, int lda, const float* b,
               int ldb, float beta, float* c, int ldc) = nullptr;
  void (*gemv)(Layout, Transpose, int m, int n, float alpha, const float* a, int lda, const float* x, int incx,
               float beta, float* y, int incy) = nullptr;
  sem_t freeBuffers;
  std::string failure;
};

OpenBlas& Library() {
  static auto& blas = *new OpenBlas;  // Other threads may still multiply while the process exits.
  if (blas.failure.empty()) return blas;
  throw std::runtime_error("matrix products need OpenBLAS (Debian's libopenblas0), which did not load: " +
                           blas.failure);
}

int Narrowed(int64_t value) {
  if (value <= INT_MAX) return static_cast<int>(value);
  throw std::runtime_error("a matrix's lengths and strides must be below 2^31, but one is " + std::to_string(value));
}

// A matrix in BLAS's words: a row-major array, and whether that is its transpose.
struct Stored {
  explicit Stored(const Matrix& matrix) : transpose(matrix.IsRowMajor() ? kAsItIs : kTransposed), data(matrix.data) {
    const Matrix array = transpose == kAsItIs ? matrix : matrix.Transposed();
    rows = Narrowed(array.rows);
    columns = Narrowed(array.columns);
    step = rows == 1 ? columns : Narrowed(array.rowStep);
  }
  // Between the elements of a single row or column.
  int Increment() const { return rows == 1 ? 1 : step; }

  Transpose transpose;
  float* data;
  int rows;
  int columns;
  int step;
};

}  // namespace

void Multiply(const Matrix& c, const Matrix& a, const Matrix& b, Product product) {
  if (c.rows == 0 || c.columns == 0) return;
  // gemm would first repack the whole matrix, which takes longer than its product with a vector.
  const bool isVector = c.rows == 1 || c.columns == 1;
  if (product == Product::Replaces && (isVector || a.columns == 0)) {
    for (int64_t row = 0; row < c.rows; ++row) std::fill_n(c.Row(row), c.columns, 0.0F);
  }
  if (a.columns == 0) return;

  const Stored result(c), left(isVector && c.rows == 1 ? b.Transposed() : a), right(isVector && c.rows == 1 ? a : b);
  OpenBlas& blas = Library();
  while (sem_wait(&blas.freeBuffers) != 0) continue;  // A signal came between.
  if (isVector) {
    blas.gemv(kRowMajor, left.transpose, left.rows, left.columns, 1, left.data, left.step, right.data,
              right.Increment(), 1, result.data, result.Increment());
  } else {
    blas.gemm(kRowMajor, left.transpose, right.transpose, result.rows, result.columns, static_cast<int>(a.columns), 1,
              left.data, left.step, right.data, right.step, product == Product::Adds ? 1 : 0, result.data, result.step);
  }
  sem_post(&blas.freeBuffers);
}

}  // namespace asctwin::simd
