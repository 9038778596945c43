#include "worker/formats/ply/ply_pieces.h"

#include <algorithm>

#include "kernel/base/status_macros.h"
#include "worker/formats/ply/ply_records.h"

namespace vix {
namespace {

constexpr int64_t kRecordsInPiece = 1 << 15;

class BinaryStepper {
 public:
  BinaryStepper(std::string_view body, std::endian order) : unread_(body), order_(order) {}

  std::string_view Unread() const { return unread_; }
  static int64_t Lines() { return 0; }
  bool GoesOn() const { return TextCursor(unread_).NextLine(); }

  absl::Status StepOver(const PlyPiece& piece) {
    // A record is some lists, each after a gap of scalars, and then a last gap.
    struct List {
      int64_t gap;
      Scalar length_type;
      int length_size, item_size;
    };
    std::vector<List> lists;
    int64_t gap = 0;
    for (const auto& [name, type, length_type] : piece.element->properties) {
      if (length_type) lists.push_back({std::exchange(gap, 0), *length_type, SizeOf(*length_type), SizeOf(type)});
      if (!length_type) gap += SizeOf(type);
    }
    const int64_t size = std::ssize(unread_);
    int64_t at = 0;
    for (int64_t record = piece.first; record < piece.first + piece.count; ++record) {
      for (const List& list : lists) {
        at += list.gap + list.length_size;
        if (at > size) break;
        const double length = Load(list.length_type, &unread_[at - list.length_size], order_);
        if (!(length >= 0)) return FaultAt(RecordName(*piece.element, record), "a list's length is negative");
        at += static_cast<int64_t>(std::min(length, static_cast<double>(size))) * list.item_size;
      }
      at += gap;
      if (at > size) return Truncated("it ends in " + RecordName(*piece.element, record));
    }
    unread_.remove_prefix(at);
    return absl::OkStatus();
  }

 private:
  std::string_view unread_;
  std::endian order_;
};

class TextStepper {
 public:
  TextStepper(std::string_view body, int64_t lines_before) : cursor_(body, lines_before) {}

  std::string_view Unread() const { return cursor_.Unread(); }
  int64_t Lines() const { return cursor_.LineNumber(); }
  bool GoesOn() { return NextRecordLine(cursor_); }

  absl::Status StepOver(const PlyPiece& piece) {
    for (int64_t record = piece.first; record < piece.first + piece.count; ++record) {
      if (NextRecordLine(cursor_)) continue;
      return Truncated("it ends at line " + std::to_string(Lines()) + ", before " + RecordName(*piece.element, record));
    }
    return absl::OkStatus();
  }

 private:
  TextCursor cursor_;
};

template <typename Stepper>
absl::StatusOr<PlyPieces> Cut(const PlyHeader& header, Stepper stepper) {
  PlyPieces cut;
  for (const PlyElement& element : header.elements) {
    for (int64_t first = 0; first < element.count && !element.properties.empty(); first += kRecordsInPiece) {
      cut.pieces.push_back(
          {&element, first, std::min(kRecordsInPiece, element.count - first), stepper.Unread(), stepper.Lines()});
      VIX_RETURN_IF_ERROR(stepper.StepOver(cut.pieces.back()));
    }
  }
  cut.goes_on = stepper.GoesOn();
  return cut;
}

}  // namespace

absl::StatusOr<PlyPieces> CutIntoPieces(const PlyHeader& header) {
  if (header.byte_order) return Cut(header, BinaryStepper(header.body, *header.byte_order));
  return Cut(header, TextStepper(header.body, header.lines));
}

}  // namespace vix
