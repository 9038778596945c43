// The two encodings of a PLY body, behind one set of calls. After a fault, Next gives zeros until Close reports it, so
// that the loop over a record's values needs no checks.
#pragma once

#include <bit>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "worker/formats/binary.h"
#include "worker/formats/faults.h"
#include "worker/formats/ply/ply_header.h"
#include "worker/formats/text_cursor.h"
#include "worker/formats/wording.h"

namespace vix {

class PlyRecords {
 protected:
  std::string Place() const {
    return Quoted(element_->name) + " record " + Grouped(record_ + 1) + " of " + Grouped(element_->count);
  }

  const PlyElement* element_ = nullptr;
  int64_t record_ = 0;
  absl::Status status_;
};

class BinaryPlyRecords : PlyRecords {
 public:
  BinaryPlyRecords(std::string_view body, std::endian order) : unread_(body), order_(order) {}

  void Open(const PlyElement& element, int64_t record) {
    element_ = &element;
    record_ = record;
  }

  double Next(Scalar type) {
    const int size = SizeOf(type);
    if (unread_.size() < size) return RunOut();
    const double value = Load(type, unread_.data(), order_);
    unread_.remove_prefix(size);
    return value;
  }

  const absl::Status& Close() const { return status_; }
  bool Failed() const { return !status_.ok(); }
  absl::Status Fault(const std::string& cause) const { return FaultAt(Place(), cause); }
  bool HasMore() const { return TextCursor(unread_).NextLine(); }

 private:
  double RunOut() {
    status_.Update(Truncated("it ends in " + Place()));
    return 0;
  }

  std::string_view unread_;
  std::endian order_;
};

// One record a line. Holding to that finds a missing value where it is, and does not shift all that follows.
class TextPlyRecords : PlyRecords {
 public:
  TextPlyRecords(std::string_view body, int64_t lines_before) : cursor_(body, lines_before) {}

  void Open(const PlyElement& element, int64_t record) {
    element_ = &element;
    record_ = record;
    if (!cursor_.NextLine()) status_.Update(Truncated("it ends before " + Place()));
  }

  double Next(Scalar type) {
    const std::string_view word = cursor_.Word();
    if (const std::optional<double> number = ParseNumber(word)) return *number;
    // Scanners write these for a normal or a quality that they lack. Whoever uses the value checks it.
    if (!IsInteger(type) && (IsKeyword(word, "nan") || IsKeyword(word, "-nan") || IsKeyword(word, "inf"))) {
      return kInfinity;
    }
    status_.Update(cursor_.Unexpected(word, "a number"));
    return 0;
  }

  const absl::Status& Close() {
    if (!cursor_.Rest().empty()) status_.Update(Fault("it has more values than the header gives " + Place()));
    return status_;
  }
  bool Failed() const { return !status_.ok(); }
  absl::Status Fault(const std::string& cause) const {
    return FaultAt("line " + std::to_string(cursor_.LineNumber()), cause);
  }
  bool HasMore() const { return TextCursor(cursor_.Unread()).NextLine(); }

 private:
  TextCursor cursor_;
};

}  // namespace vix
