// Encodes and decodes the messages between ranks. Integers are little-endian, and a string is
// preceded by its 32-bit length.
#ifndef ONEFLOW_CORE_COMM_NET_WIRE_FORMAT_H_
#define ONEFLOW_CORE_COMM_NET_WIRE_FORMAT_H_

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace oneflow::comm {

static_assert(std::endian::native == std::endian::little);

template <typename T>
concept WireNumber = (std::integral<T> && !std::same_as<T, bool>) || std::is_enum_v<T>;

inline void AppendField(std::string& bytes, WireNumber auto number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof(number));
}

inline void AppendField(std::string& bytes, std::string_view text) {
  AppendField(bytes, static_cast<uint32_t>(text.size()));
  bytes += text;
}

template <typename... Fields>
std::string Encode(const Fields&... fields) {
  std::string bytes;
  (AppendField(bytes, fields), ...);
  return bytes;
}

// Reads the fields of a message in order. It never reads past the end: once a field is incomplete,
// that field and all later ones are 0 or empty, and ok() is false.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  template <WireNumber T>
  T Read() {
    T number{};
    if (const std::string_view bytes = Take(sizeof(T)); ok_)
      std::memcpy(&number, bytes.data(), sizeof(T));
    return number;
  }

  std::string_view ReadText() { return Take(Read<uint32_t>()); }

  bool ok() const { return ok_; }
  bool HasMore() const { return ok_ && !rest_.empty(); }

 private:
  std::string_view Take(size_t size) {
    ok_ = ok_ && size <= rest_.size();
    if (!ok_) return {};
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_NET_WIRE_FORMAT_H_
