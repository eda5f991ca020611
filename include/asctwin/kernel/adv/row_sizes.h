// The temporary memory of the high-level APIs that work on rows, from the same source as lane_sizes.h.
#pragma once

#include "asctwin/kernel/adv/lane_sizes.h"

namespace asctwin::tmp_size {

struct Matrix {
  constexpr uint64_t Count() const { return rows * width; }
  constexpr bool OfFloats() const { return typeBytes == kFloat; }
  constexpr uint64_t PerBlock() const { return Larger(kBlock / Larger(typeBytes, 1), 1); }

  uint64_t rows;
  uint64_t width;
  uint64_t typeBytes;
  bool reusesSource = false;
};

constexpr uint64_t kFloatsPerRepeat = kRepeat / kFloat;

// In registers, an API picks one of several ways by its shape, and only some of those use their buffer.
constexpr TemporarySizes UpperBoundInRegisters(const Architecture& chip, const TemporarySizes& sizes) {
  return chip.runsHighLevelInRegisters ? sizes.SurelyUsing(0) : sizes;
}
constexpr TemporarySizes Floats(const Architecture& chip, uint64_t least, uint64_t most) {
  return UpperBoundInRegisters(chip, {kFloat * least, kFloat * Larger(least, most)});
}

// ---- SoftMax and its kin. The matrix has the type of the sums and maxima.

constexpr uint64_t SoftMaxRowFloats(const Matrix& m) { return m.PerBlock() + m.width + kFloatsPerRepeat; }
// In registers, all rows are worked on at once.
constexpr uint64_t SoftMaxLeastInRegisters(const Matrix& m, uint64_t totalsPerRow = 8) {
  return Larger(m.rows * (totalsPerRow + m.width) + 4 * kFloatsPerRepeat + Padded(m.rows, 8),
                m.rows * (m.PerBlock() + m.width));
}

// Also for LogSoftMax and SimpleSoftMax.
constexpr TemporarySizes SoftMax(const Architecture& chip, const Matrix& m) {
  const uint64_t least = chip.runsHighLevelInRegisters ? SoftMaxLeastInRegisters(m) : SoftMaxRowFloats(m);
  return Floats(chip, least, m.rows * SoftMaxRowFloats(m));
}

constexpr TemporarySizes SoftmaxGrad(const Architecture& chip, const Matrix& m, bool isFront) {
  const uint64_t row = SoftMaxRowFloats(m) + (!m.OfFloats() ? m.PerBlock() + 2 * m.width : isFront ? 0 : m.PerBlock());
  const uint64_t totals = (isFront ? 1 : 2) * Padded(m.rows, kFloatsPerRepeat);
  return Floats(chip, chip.runsHighLevelInRegisters ? totals : row, m.rows * row);
}

struct FlashForm {
  bool ofHalves;
  bool isUpdate;
  bool isBasicBlock;
  bool packsTotals;  // SOFTMAX_OUTPUT_WITHOUT_BRC
};
constexpr uint64_t FlashRowFloats(const Matrix& m, FlashForm form, bool inBasicBlocks) {
  return m.PerBlock() + kFloatsPerRepeat + (!form.ofHalves ? 0 : m.width + (inBasicBlocks ? 0 : m.PerBlock()));
}
constexpr TemporarySizes SoftmaxFlashV2InRegisters(const Architecture& chip, const Matrix& m, FlashForm form) {
  if (!form.isUpdate) {
    return Floats(chip, SoftMaxLeastInRegisters(m, form.isBasicBlock ? 4 : 8), SoftMax(chip, m).most / kFloat);
  }
  const uint64_t row = 2 * m.PerBlock() + (!form.ofHalves ? 0 : m.width + (m.OfFloats() ? m.PerBlock() : 0));
  const uint64_t least = (form.ofHalves ? 2 : 1) * Padded(m.rows, kFloatsPerRepeat) + m.rows * row;
  const bool inBasicBlocks = form.isBasicBlock && m.width % 64 == 0 && m.rows % 8 == 0;
  return Floats(chip, least, m.rows <= 2 ? least : m.rows * FlashRowFloats(m, form, inBasicBlocks));
}
constexpr TemporarySizes SoftmaxFlashV2(const Architecture& chip, const Matrix& m, FlashForm form) {
  if (chip.runsHighLevelInRegisters) return SoftmaxFlashV2InRegisters(chip, m, form);
  const bool hasBasicRows = form.isBasicBlock && m.width % 64 == 0;
  const uint64_t plainRow = FlashRowFloats(m, form, false);
  const uint64_t basicRow = FlashRowFloats(m, form, true) + (m.width == 1024 ? kFloatsPerRepeat : 0);
  const uint64_t fewestRows = form.packsTotals ? Smaller(form.ofHalves ? 16 : 8, m.rows) : hasBasicRows ? 8 : 1;
  const uint64_t least = fewestRows * (hasBasicRows ? basicRow : plainRow);
  if (!hasBasicRows || m.rows % 8 != 0) return Floats(chip, least, m.rows * plainRow);
  uint64_t mostRows = m.rows;
  while (mostRows * m.width >= 16384) mostRows /= 2;
  return Floats(chip, least, mostRows * basicRow);
}

constexpr TemporarySizes SoftmaxFlashV3(const Architecture& chip, const Matrix& m, bool isUpdate) {
  if (chip.runsHighLevelInRegisters)
    return Floats(chip, m.rows * (kFloatsPerRepeat + m.width + (isUpdate ? m.PerBlock() : 0)), 0);
  const uint64_t row = 5 * m.PerBlock() + 2 * m.width + kFloatsPerRepeat;
  return Floats(chip, row, m.rows * row);
}

// ---- Normalisation

constexpr TemporarySizes RmsNorm(const Architecture& chip, const Matrix& m) {
  const uint64_t row = (m.OfFloats() ? 1 : 2) * m.width;
  return Floats(chip, row + 8, m.rows * row + Padded(m.rows, m.PerBlock()));
}

// The form of [B, S, H].
constexpr TemporarySizes LayerNorm(const Architecture& chip, const Matrix& m) {
  const uint64_t copies = m.reusesSource && m.OfFloats() ? 2 : 3;
  const uint64_t totals = 2 * Padded(m.rows, 8);
  return Floats(chip, copies * Padded(m.width, 8) + totals, copies * Padded(m.Count(), 8) + totals);
}
constexpr TemporarySizes DeepNorm(const Architecture& chip, const Matrix& m) {
  return LayerNorm(chip, m).UnusedIf(chip.runsHighLevelInRegisters);
}

// A row is one group of one sample.
constexpr TemporarySizes GroupNorm(const Architecture& chip, const Matrix& m) { return LayerNorm(chip, m); }

// The minimum is an estimate: three copies of one block of columns, beside the means and variances.
constexpr TemporarySizes BatchNorm(const Architecture& chip, const Matrix& m) {
  const uint64_t totals = 2 * m.width;
  return Floats(chip, 3 * m.rows * Smaller(m.width, m.PerBlock()) + totals, 3 * m.Count() + totals).SurelyUsing(0);
}

constexpr TemporarySizes Normalize(const Architecture& chip, const Matrix& m, uint64_t gammaBytes) {
  if (chip.runsHighLevelInRegisters) return {};
  const uint64_t row = Padded(m.width, m.PerBlock());
  const uint64_t rows = Padded(m.rows, 8);
  return Floats(chip, Larger(rows, (gammaBytes == kFloat ? 2 : 4) * row), 2 * row * (1 + rows));
}

// The form of [A, R].
constexpr TemporarySizes LayerNormOfRows(const Architecture& chip, const Matrix& m, bool givesRstd) {
  if (chip.runsHighLevelInRegisters)
    return Floats(chip, Padded(Pieces(m.width, kFloatsPerRepeat), 128) + (givesRstd ? 1 : 2) * m.rows, 0);
  const TemporarySizes last = Normalize(chip, m, m.typeBytes);
  const uint64_t totals = kFloat * Padded(m.rows, 8);
  return {last.least + totals, last.most + totals};
}

constexpr TemporarySizes LayerNormGrad(const Architecture& chip, const Matrix& m) {
  const bool borrows = m.reusesSource && m.OfFloats();
  if (chip.runsHighLevelInRegisters) return Floats(chip, borrows ? 0 : 2 * Padded(m.width, 8), 0);
  const uint64_t row = (!m.OfFloats() ? 9 : borrows ? 4 : 6) * m.width * m.typeBytes;
  return {row * Smaller(m.rows, m.width), row * Larger(m.rows, m.width), row};
}

constexpr TemporarySizes LayerNormGradBeta(const Architecture& chip, const Matrix& m) {
  const uint64_t row = (m.OfFloats() ? 2 : 4) * m.width;
  return Floats(chip, row, m.rows * row).UnusedIf(chip.runsHighLevelInRegisters);
}

// ---- Reductions

enum class Fold { Sum, Product, Extreme, Logical };

// The length after the first fold: a power of two, which is below `length` too if the query `halves` it.
constexpr uint64_t FoldedLength(uint64_t length, bool halves) {
  uint64_t power = 1;
  while (2 * power <= length) power *= 2;
  return power == length && halves ? power / 2 : power;
}
constexpr uint64_t ColumnFoldBytes(const Matrix& m, Fold fold) {
  const uint64_t rowBytes = Padded(m.width * (fold == Fold::Sum ? kFloat : m.typeBytes), kBlock);
  return m.reusesSource ? 0 : FoldedLength(m.rows, m.rows > 1) * rowBytes;
}
constexpr uint64_t RowFoldBytes(const Matrix& m, Fold fold) {
  if (fold == Fold::Logical && m.typeBytes == 1) return 2 * Padded(m.width, kBlock) + m.rows * kBlock;
  const uint64_t folded = FoldedLength(m.width, m.rows > 1);
  if (fold == Fold::Product) return kRepeat + (m.reusesSource ? 0 : kFloat * Larger(folded, 8) + m.rows * kBlock);
  if (m.reusesSource) return 0;
  if (fold == Fold::Sum) return m.width <= kFloatsPerRepeat ? 0 : m.rows * folded * kFloat;
  const uint64_t rowBytes = m.width * m.typeBytes;
  return m.rows * (rowBytes <= kBlock ? 0 : rowBytes < kRepeat ? kBlock : kRepeat);
}
// The queries take every type but half, float and int32 to have one byte, so the matrix must say the same.
constexpr TemporarySizes Reduce(const Architecture& chip, const Matrix& m, Fold fold, bool byColumn) {
  const uint64_t bytes = byColumn ? ColumnFoldBytes(m, fold) : RowFoldBytes(m, fold);
  // For one row, the query leaves out the first fold.
  return UpperBoundInRegisters(chip, TemporarySizes{bytes}.SurelyUsing(m.rows == 1 ? bytes / 2 : bytes));
}

// A row that fits a repeat has no partial sums.
constexpr TemporarySizes Sum(const Architecture& chip, const Matrix& m) {
  const uint64_t repeats = Pieces(m.width * m.typeBytes, kRepeat);
  return UpperBoundInRegisters(chip, {Padded(repeats * m.typeBytes, kBlock)}).UnusedIf(repeats == 1);
}
constexpr TemporarySizes Mean(const Architecture& chip, const Matrix& m, uint64_t totalBytes) {
  const bool widens = !m.OfFloats() && totalBytes == kFloat;
  const uint64_t repeats = Pieces(m.width * (widens ? kFloat : m.typeBytes), kRepeat);
  const uint64_t widened = widens ? kFloat * Padded(m.width, m.PerBlock()) : 0;
  return UpperBoundInRegisters(chip, {Padded(repeats, kBlock) + widened}).UnusedIf(repeats == 1 && !widens);
}

// Sums along a row transpose 16 rows at a time.
constexpr TemporarySizes CumSum(const Architecture& chip, const Matrix& m, bool byColumn) {
  if (byColumn) return Floats(chip, m.OfFloats() ? 0 : m.Count(), 0);
  const uint64_t row = m.width * m.typeBytes * (m.OfFloats() ? 2 : 3);
  return UpperBoundInRegisters(chip, {16 * row, Padded(m.rows, 16) * row});
}

// ---- Sorting

struct SortForm {
  bool isRadix;
  bool hasSrcIndex;
  bool hasDstIndex;
  uint64_t indexBytes;
};
constexpr TemporarySizes Sort(const Elements& elements, SortForm form) {
  if (!form.isRadix) return {8 * elements.count};
  const bool numbers = form.hasDstIndex && !form.hasSrcIndex;
  uint64_t each = 7;
  if (elements.typeBytes == 1) {
    each -= numbers ? 2 : 0;
  } else {
    each += numbers ? 4 : 0;
    if (!elements.reusesSource) each += elements.typeBytes + (form.hasSrcIndex ? form.indexBytes : 0);
  }
  return {512 + each * Padded(elements.count, 32)};
}

struct TopKForm {
  bool isSmall;
  bool hasIndices;
  bool isLargest;
};
constexpr uint64_t TopKIndexBytes(const Matrix& m, TopKForm form) {
  return form.hasIndices ? 0 : 4 * (form.isSmall ? m.Count() : m.width);
}
constexpr TemporarySizes TopKByMerging(const Architecture& chip, const Matrix& m, TopKForm form) {
  if (!form.isSmall) return {16 * m.width + TopKIndexBytes(m, form)};
  const uint64_t extra = chip.runsHighLevelInRegisters ? 0 : 64 + (form.isLargest ? 0 : 4 * m.Count());
  return {8 * m.Count() + extra + TopKIndexBytes(m, form)};
}
// `sortedCount` is k, or 0 if the results may come in any order.
constexpr TemporarySizes TopKByRadix(const Matrix& m, TopKForm form, bool isUnsigned, uint64_t sortedCount) {
  const uint64_t work = m.typeBytes * Larger(m.width, m.typeBytes == 8 ? 256 : 0) + Larger(4 * m.width, 512);
  const uint64_t keys = m.reusesSource || (isUnsigned && form.isLargest) ? 0 : m.typeBytes * m.width;
  const uint64_t sort = sortedCount == 0 ? 0 : Sort({sortedCount, m.typeBytes}, {true, true, true, 4}).least;
  return TemporarySizes{work + keys + TopKIndexBytes(m, form) + sort}.SurelyUsing(work);
}

// ---- Arrangement

// Bytes are broadcast as halves.
constexpr TemporarySizes Broadcast(const Architecture& chip, const Matrix& dst, uint64_t srcCount, bool spreadsRows) {
  if (chip.runsHighLevelInRegisters) return {};
  const uint64_t casts = dst.typeBytes == 1 ? 2 * (Padded(srcCount, 16) + Padded(dst.Count(), 16)) : 0;
  if (srcCount == dst.Count() || srcCount == 1) return {casts == 0 ? 0 : casts + kBlock};
  if (!spreadsRows) return {casts + kBlock};
  const uint64_t paddedRow = dst.width % dst.PerBlock() == 0 ? 0 : Padded(dst.width * dst.typeBytes, kBlock);
  const uint64_t least = casts + dst.PerBlock() * (kBlock + paddedRow);
  const uint64_t most = casts + Padded(dst.rows, 8) * kBlock + dst.rows * paddedRow;
  return {least, Larger(least, most), Smaller(least, most)};
}

// `maskCopyBytes` is 0 unless a mask with longer rows must be kept.
constexpr TemporarySizes Select(const Architecture& chip, uint64_t count, uint64_t maskCopyBytes) {
  const auto bytesFor = [=](uint64_t batch) {
    return Larger(1024, 2 * Padded(batch, 32) + 512) + Padded(maskCopyBytes, kBlock);
  };
  return TemporarySizes{bytesFor(Smaller(count, 4096)), bytesFor(count), 1024}.UnusedIf(chip.runsHighLevelInRegisters);
}

constexpr TemporarySizes Pad(const Architecture& chip, const Matrix& m) {
  return TemporarySizes{1024, 64 * Padded(Larger(m.Count(), 1), 16)}.UnusedIf(chip.runsHighLevelInRegisters ||
                                                                              m.width % m.PerBlock() == 0);
}

// `type` is the number of a TransposeType, and the matrix is the last two axes.
constexpr TemporarySizes Transpose(const Architecture& chip, const Matrix& m, uint32_t type) {
  if (type == 0 || type > 6) return {};
  const uint64_t fractal = 256 * m.typeBytes;
  const uint64_t least = type <= 2 ? fractal : 2 * fractal;
  return UpperBoundInRegisters(chip, {least, type <= 2 ? Larger(Pieces(m.rows, 16), 1) * fractal : least});
}

struct Volume {
  uint64_t batch;
  uint64_t channels;
  uint64_t depth;
  uint64_t plane;
};
constexpr TemporarySizes TransData(const Architecture& chip, const Volume& v, bool packs, bool isFractal) {
  const uint64_t channel = 2 * v.depth * Padded(v.plane, 16);
  const uint64_t sample = Padded(v.channels, 16) * channel;
  const uint64_t all = Padded(v.batch, 16) * sample;
  const uint64_t zeros = Larger(v.channels * channel, 2 * v.depth * v.plane * Padded(v.batch, 16));
  const bool isWhole = v.batch % 16 == 0 && v.channels % 16 == 0;
  const uint64_t bytes = !isFractal ? sample + (packs ? channel : 512) : all + (packs ? zeros : isWhole ? 0 : all);
  return UpperBoundInRegisters(chip, TemporarySizes{bytes}.SurelyUsing(isFractal ? all : sample));
}

// ---- Quantisation

// Also for Dequantize. Results that are floats need room only for the scales.
constexpr TemporarySizes AscendDequant(const Architecture& chip, const Matrix& m) {
  const uint64_t scales = m.width + 8 + kFloatsPerRepeat;
  return Floats(chip, scales + m.width, scales + m.Count())
      .SurelyUsing(kFloat * m.width)
      .UnusedIf(chip.runsHighLevelInRegisters);
}

struct AntiQuantForm {
  uint64_t scales;
  bool isTranspose;
  bool fromFloat4;
  bool toHalves;
};
constexpr TemporarySizes AscendAntiQuant(const Architecture& chip, const Matrix& m, AntiQuantForm form) {
  if (form.fromFloat4) return {form.isTranspose ? 2 * Padded(form.scales, 32) : 0};
  if (form.toHalves) return {};
  const uint64_t perChannel = form.isTranspose ? 80 * form.scales : 2 * form.scales + kFloatsPerRepeat * m.rows;
  const TemporarySizes sizes = form.scales == 1 ? Floats(chip, 256, m.Count()) : Floats(chip, perChannel, 0);
  return sizes.SurelyUsing(Smaller(kFloat * m.Count(), 1024)).UnusedIf(chip.runsHighLevelInRegisters);
}

}  // namespace asctwin::tmp_size
