#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace vix {

// A failure names the line. A byte that is not UTF-8 becomes U+FFFD.
absl::StatusOr<nlohmann::json> ParseJson(std::string_view text);

// Any of a document's hundreds of fields can be wrong, so inside its reader a fault travels as an exception, as the
// JSON library's own do. None leaves a reader.
struct JsonFault : std::exception {
  explicit JsonFault(absl::Status cause) : status(std::move(cause)) {}

  absl::Status status;
};

// A place in a JSON document, where there may be no value. It knows its path, so a fault can name it. Each getter
// throws JsonFault if the value is of another type, or is absent and has no fallback.
class JsonField {
 public:
  explicit JsonField(const nlohmann::json& root) : value_(&root) {}

  explicit operator bool() const { return value_ != nullptr; }
  JsonField operator[](std::string_view key) const;
  JsonField operator[](int index) const;

  // An absent array or object is an empty one.
  int Size() const;
  std::vector<JsonField> Items() const;
  std::vector<std::string> Keys() const;

  // A misspelt key would otherwise give, in silence, what the user did not mean.
  void RefuseOtherKeys(const std::vector<std::string>& allowed) const;
  // Which of the choices the text is.
  int OneOf(std::span<const std::string_view> choices) const;

  bool IsObject() const;
  bool IsArray() const;
  bool IsText() const;

  bool Flag() const;              // False if absent.
  std::string_view Text() const;  // Empty if absent.
  double Number() const;
  double Number(double fallback) const { return *this ? Number() : fallback; }
  int64_t Count() const;  // A whole number that is not negative, and small enough to multiply by a stride.
  int64_t Count(int64_t fallback) const { return *this ? Count() : fallback; }
  int IndexInto(const JsonField& array) const;
  int OptionalIndexInto(const JsonField& array) const;  // kNone if absent.

  template <size_t N>
  std::array<double, N> Numbers(std::array<double, N> fallback) const {
    if (!*this) return fallback;
    if (Size() != N) Fail("it should have " + std::to_string(N) + " numbers");
    for (int i = 0; i < N; ++i) fallback[i] = (*this)[i].Number();
    return fallback;
  }

  const nlohmann::json* Value() const { return value_; }  // Null if absent.
  const std::string& Path() const { return path_; }
  [[noreturn]] void Fail(const std::string& cause) const;

 private:
  JsonField(const nlohmann::json* value, std::string path);
  void Require(bool met, const std::string& type) const;

  const nlohmann::json* value_;
  std::string path_;
};

// Reads one of Vix's own files as a user's editor saved it: one object, whose "version", if it has one, is at most
// `version`. Catches the faults of `read`. A failure's message is a sentence without its subject.
absl::Status ReadUserJson(std::string_view bytes, int version, absl::FunctionRef<void(const JsonField&)> read);

}  // namespace vix
