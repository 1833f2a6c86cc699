#include "oneflow/core/device/generator.h"

#include <pthread.h>

#include <atomic>
#include <random>

namespace oneflow {
namespace {

constexpr std::string_view kGeneratorMagic = "OFRG";
constexpr uint32_t kGeneratorFormatVersion = 1;

thread_local DrawTransaction* outermost_draw_transaction = nullptr;

template <typename Int>
void AppendLittleEndian(std::string& bytes, Int value) {
  for (size_t i = 0; i < sizeof(Int); ++i) bytes.push_back(static_cast<char>(value >> 8 * i));
}

// Removes the value from the front of `bytes`, which must be long enough.
template <typename Int>
Int TakeLittleEndian(std::string_view& bytes) {
  Int value = 0;
  for (size_t i = 0; i < sizeof(Int); ++i) value |= Int{static_cast<uint8_t>(bytes[i])} << 8 * i;
  bytes.remove_prefix(sizeof(Int));
  return value;
}

// The CRC-32 of zlib.
uint32_t Crc32(std::string_view bytes) {
  uint32_t crc = ~uint32_t{0};
  for (const char byte : bytes) {
    crc ^= static_cast<uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) != 0 ? 0xEDB88320 : 0);
  }
  return ~crc;
}

}  // namespace

// It has no mutex, because a forked child could inherit one that is locked.
struct Generator::State {
  Device device;
  std::atomic<uint64_t> seed{kDefaultSeed};
  std::atomic<uint64_t> calls{0};
  std::atomic<bool> is_seeded{false};
};

Generator::Generator(Device device) : state_(std::make_shared<State>()) { state_->device = device; }

const Generator& Generator::Default() {
  static const Generator& generator = *new Generator([] {
    Generator made;
    made.state_->seed = UnpredictableSeed();
    static State& state = *made.state_;
    pthread_atfork(nullptr, nullptr, [] {
      if (!state.is_seeded) state.seed = UnpredictableSeed();
    });
    return made;
  }());
  return generator;
}

uint64_t Generator::UnpredictableSeed() {
  std::random_device entropy;
  return uint64_t{entropy()} << 32 | entropy();
}

Device Generator::device() const { return state_->device; }

Generator::Position Generator::position() const { return {state_->seed, state_->calls}; }

void Generator::MoveTo(Position position) const {
  state_->is_seeded = true;
  state_->seed = position.seed;
  state_->calls = position.call;
}

Generator::Position Generator::Advance() const {
  DrawTransaction* const transaction = outermost_draw_transaction;
  // The record comes first, since making it may throw.
  if (transaction != nullptr) transaction->draws_.push_back({*this, {}});
  const Position taken{state_->seed, state_->calls++};
  if (transaction != nullptr) transaction->draws_.back().position = taken;
  return taken;
}

Generator Generator::Clone() const {
  Generator clone(device());
  clone.MoveTo(position());
  return clone;
}

std::string Generator::SaveState() const {
  const auto [seed, call] = position();
  std::string bytes(kGeneratorMagic);
  AppendLittleEndian(bytes, kGeneratorFormatVersion);
  AppendLittleEndian(bytes, seed);
  AppendLittleEndian(bytes, call);
  AppendLittleEndian(bytes, Crc32(bytes));
  return bytes;
}

Maybe<void> Generator::LoadState(std::string_view bytes) const {
  CHECK_OR_RETURN(bytes.starts_with(kGeneratorMagic) &&
                  bytes.size() >= kGeneratorMagic.size() + sizeof(uint32_t))
      << "these " << bytes.size()
      << " bytes are not a generator's state from get_state(); the states of PyTorch and NumPy "
         "cannot be loaded";
  std::string_view rest = bytes.substr(kGeneratorMagic.size());
  const auto version = TakeLittleEndian<uint32_t>(rest);
  CHECK_EQ_OR_RETURN(version, kGeneratorFormatVersion)
      << "the generator's state is damaged or from a later release: its format version is "
      << version << ", and this release reads version " << kGeneratorFormatVersion;
  CHECK_EQ_OR_RETURN(bytes.size(), kSavedSize)
      << "the generator's state is damaged: it has " << bytes.size() << " bytes instead of "
      << kSavedSize;
  const auto seed = TakeLittleEndian<uint64_t>(rest);
  const auto call = TakeLittleEndian<uint64_t>(rest);
  const auto checksum = TakeLittleEndian<uint32_t>(rest);
  CHECK_EQ_OR_RETURN(checksum, Crc32(bytes.substr(0, kSavedSize - sizeof(checksum))))
      << "the generator's state is damaged: its checksum does not match";
  MoveTo({seed, call});
  return Ok();
}

DrawTransaction::DrawTransaction() {
  if (outermost_draw_transaction == nullptr) outermost_draw_transaction = this;
  earlier_draws_ = outermost_draw_transaction->draws_.size();
}

DrawTransaction::~DrawTransaction() {
  auto& draws = outermost_draw_transaction->draws_;
  for (; !is_committed_ && draws.size() > earlier_draws_; draws.pop_back()) {
    const auto& [generator, position] = draws.back();
    uint64_t next = position.call + 1;
    if (generator.state_->seed == position.seed)
      generator.state_->calls.compare_exchange_strong(next, position.call);
  }
  if (outermost_draw_transaction == this) outermost_draw_transaction = nullptr;
}

}  // namespace oneflow
