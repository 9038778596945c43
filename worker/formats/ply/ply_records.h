// The two encodings of a PLY body, behind one call that reads a record.
#pragma once

#include <bit>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "worker/formats/binary.h"
#include "worker/formats/faults.h"
#include "worker/formats/ply/ply_pieces.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/wording.h"

namespace vix {

inline std::string RecordName(const PlyElement& element, int64_t record) {
  return Quoted(element.name) + " record " + Grouped(record + 1) + " of " + Grouped(element.count);
}

// Moves past any comments, which people add though the format allows none here.
inline bool NextRecordLine(TextCursor& cursor) {
  while (cursor.NextLine()) {
    const std::string_view line = cursor.Rest();
    if (!line.starts_with('#') && !line.starts_with("comment")) return true;
  }
  return false;
}

// Reads the records of a piece in turn.
class PlyRecords {
 public:
  PlyRecords(const PlyPiece& piece, std::optional<std::endian> byte_order)
      : element_(*piece.element),
        byte_order_(byte_order),
        record_(piece.first - 1),
        next_byte_(piece.bytes.data()),
        cursor_(piece.bytes, piece.lines_before),
        scalars_(element_.properties.size()),
        lists_(element_.properties.size()) {}

  absl::Status Next() {
    ++record_;
    if (!byte_order_) return ReadText();
    *byte_order_ == std::endian::little ? ReadBinary<std::endian::little>() : ReadBinary<std::endian::big>();
    return absl::OkStatus();
  }

  // The values of the latest record, by property. One that is not finite may be anything that is not InRange.
  double ScalarAt(int property) const { return scalars_[property]; }
  const std::vector<double>& ListAt(int property) const { return lists_[property]; }

  absl::Status Fault(const std::string& cause) const {
    return FaultAt(byte_order_ ? RecordName(element_, record_) : "line " + std::to_string(cursor_.LineNumber()), cause);
  }

 private:
  template <std::endian kOrder>
  void Take(Scalar type, size_t count, double* values) {
    VisitScalar(type, [&]<typename T>(T) {
      for (size_t i = 0; i < count; ++i, next_byte_ += sizeof(T)) values[i] = Load<T>(next_byte_, kOrder);
    });
  }

  template <std::endian kOrder>
  void ReadBinary() {
    for (size_t i = 0; i < scalars_.size(); ++i) {
      const PlyProperty& property = element_.properties[i];
      Take<kOrder>(property.length_type.value_or(property.type), 1, &scalars_[i]);
      if (!property.length_type) continue;
      lists_[i].resize(static_cast<size_t>(scalars_[i]));
      Take<kOrder>(property.type, lists_[i].size(), lists_[i].data());
    }
  }

  // Scanners write NaN for a normal or a quality that they lack. Whoever uses the value checks it.
  bool TakeText(Scalar type, double& value) {
    if (cursor_.TakeNumber(value)) return true;
    value = kInfinity;
    TextCursor ahead = cursor_;
    if (IsInteger(type) || !SpellsNonFinite(ahead.Word())) return false;
    cursor_ = ahead;
    return true;
  }

  // One record a line. Holding to that finds a missing value where it is, and does not shift all that follows.
  absl::Status ReadText() {
    NextRecordLine(cursor_);
    const auto no_number = [&] { return cursor_.Unexpected(cursor_.Word(), "a number"); };
    for (size_t i = 0; i < scalars_.size(); ++i) {
      const PlyProperty& property = element_.properties[i];
      lists_[i].clear();
      // Some exporters declare a list for the vertices, and write none.
      if (property.length_type && cursor_.AtLineEnd() && element_.name == "vertex") continue;
      if (!TakeText(property.length_type.value_or(property.type), scalars_[i])) return no_number();
      // The list grows as it is read, so a wild length runs into the end of the line and allocates nothing.
      while (property.length_type && static_cast<double>(lists_[i].size()) < scalars_[i]) {
        if (!TakeText(property.type, lists_[i].emplace_back())) return no_number();
      }
    }
    if (cursor_.AtLineEnd() || cursor_.Rest().starts_with('#')) return absl::OkStatus();
    return Fault("it has more values than the header gives " + RecordName(element_, record_));
  }

  const PlyElement& element_;
  std::optional<std::endian> byte_order_;
  int64_t record_;
  const char* next_byte_;
  TextCursor cursor_;
  std::vector<double> scalars_;
  std::vector<std::vector<double>> lists_;
};

inline float FiniteOr(float fallback, double value) { return InRange(value) ? static_cast<float>(value) : fallback; }

// The value of white in a colour of this type. Colours in wider integers than 16 bits are bytes all the same.
inline std::optional<double> WhiteOf(Scalar type) {
  return IsInteger(type) ? std::optional(type == Scalar::kUint16 ? 65535.0 : 255.0) : std::nullopt;
}

}  // namespace vix
