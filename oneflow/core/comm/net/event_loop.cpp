#include "oneflow/core/comm/net/event_loop.h"

#include <sys/epoll.h>

#include <algorithm>

#include "oneflow/core/comm/net/wire_format.h"
#include "oneflow/core/common/background_thread.h"
#include "oneflow/core/common/catch_exceptions.h"

namespace oneflow::comm {
namespace {

constexpr EventLoop::Id kListener = 0;
constexpr size_t kMaxHandshakeBytes = 2 << 10;
constexpr size_t kMaxMessageBytes = 32 << 20;
// Beyond this many unauthenticated connections, the oldest is dropped. A real rank sends its
// handshake at once, so the oldest is the least likely to be one.
constexpr size_t kMaxUnauthenticated = 256;
constexpr auto kHandshakeTimeout = std::chrono::seconds(20);

}  // namespace

Maybe<void> EventLoop::Start(const char* name) {
  epoll_ = FileDescriptor(epoll_create1(EPOLL_CLOEXEC));
  CHECK_SYSTEM_OR_RETURN(epoll_.get());
  return StartBackgroundThread(name, [this] { Run(); });
}

void EventLoop::Run() {
  for (Clock::time_point next_tick;;) {
    epoll_event events[64];
    const int count = epoll_wait(epoll_.get(), events, std::size(events), kTick.count());
    const std::lock_guard lock(mutex_);
    // If a handler runs out of memory, its message is lost and the rank that needs it times out.
    std::ignore = CatchExceptions([&] {
      for (int i = 0; i < count; ++i) {
        events[i].data.u64 == kListener ? AcceptAll()
                                        : HandleEvents(events[i].data.u64, events[i].events);
      }
      if (const auto now = Clock::now(); now >= next_tick) {
        next_tick = now + kTick / 2;
        while (!unauthenticated_.empty() &&
               now - unauthenticated_.begin()->second > kHandshakeTimeout)
          Drop(unauthenticated_.begin()->first, ETIMEDOUT);
        for (const auto& [id, error] : std::exchange(failed_connects_, {})) OnClosed(id, error);
        OnTick();
      }
      return Ok();
    });
  }
}

Maybe<void> EventLoop::StartAccepting(FileDescriptor listener) {
  // The listener is edge-triggered, so that the thread does not spin when descriptors run out.
  epoll_event event{EPOLLIN | EPOLLET, {.u64 = kListener}};
  CHECK_SYSTEM_OR_RETURN(epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, listener.get(), &event));
  listener_ = std::move(listener);
  return Ok();
}

void EventLoop::AcceptAll() {
  while (true) {
    FileDescriptor socket(accept4(listener_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (socket.get() < 0 && errno == ECONNABORTED) continue;
    if (socket.get() < 0 && (errno == EAGAIN || unauthenticated_.empty())) return;
    if (socket.get() < 0 || unauthenticated_.size() >= kMaxUnauthenticated) {
      const Id oldest = unauthenticated_.begin()->first;
      Receive(oldest);
      if (unauthenticated_.contains(oldest)) Drop(oldest, ENOBUFS);
    }
    if (socket.get() >= 0 && PrepareConnection(socket))
      unauthenticated_[Add(std::move(socket), false)] = Clock::now();
  }
}

EventLoop::Id EventLoop::Connect(const Address& address) {
  FileDescriptor socket = address.StartConnecting();
  if (socket.get() >= 0 && PrepareConnection(socket)) return Add(std::move(socket), true);
  failed_connects_.emplace_back(++last_id_, socket.get() < 0 ? errno : EACCES);
  return last_id_;
}

EventLoop::Id EventLoop::Add(FileDescriptor socket, bool is_connecting) {
  Connection& connection = connections_[++last_id_];
  connection.socket = std::move(socket);
  connection.is_connecting = is_connecting;
  UpdateEpoll(last_id_, connection, EPOLL_CTL_ADD);
  return last_id_;
}

void EventLoop::UpdateEpoll(Id id, const Connection& connection, int operation) {
  const bool writes = connection.is_connecting || !connection.unsent.empty();
  epoll_event event{writes ? EPOLLIN | EPOLLOUT : EPOLLIN, {.u64 = id}};
  epoll_ctl(epoll_.get(), operation, connection.socket.get(), &event);
}

void EventLoop::HandleEvents(Id id, uint32_t events) {
  const auto found = connections_.find(id);
  if (found == connections_.end()) return;
  Connection& connection = found->second;
  if (connection.is_connecting) {
    int error = 0;
    socklen_t size = sizeof(error);
    getsockopt(connection.socket.get(), SOL_SOCKET, SO_ERROR, &error, &size);
    if (error != 0) return Drop(id, error);
    connection.is_connecting = false;
    UpdateEpoll(id, connection, EPOLL_CTL_MOD);
    return OnConnected(id);
  }
  if ((events & EPOLLOUT) != 0) {
    Flush(connection);
    if (connection.unsent.empty()) UpdateEpoll(id, connection, EPOLL_CTL_MOD);
  }
  if ((events & ~EPOLLOUT) != 0) Receive(id);
}

void EventLoop::Receive(Id id) {
  char bytes[16 << 10];
  Connection& connection = connections_.at(id);
  const ssize_t count = recv(connection.socket.get(), bytes, sizeof(bytes), 0);
  if (count < 0 && errno == EAGAIN) return;
  if (count <= 0) return Drop(id, count == 0 ? 0 : errno);
  // A handler may close the connection.
  std::string received = std::move(connection.received.append(bytes, count));
  std::string_view rest = received;
  while (rest.size() >= sizeof(uint32_t)) {
    const auto size = Decoder(rest).Read<uint32_t>();
    if (size > (connection.is_authenticated ? kMaxMessageBytes : kMaxHandshakeBytes))
      return Drop(id, EPROTO);
    if (rest.size() < sizeof(size) + size) break;
    OnMessage(id, rest.substr(sizeof(size), size));
    if (!connections_.contains(id)) return;
    rest.remove_prefix(sizeof(size) + size);
  }
  connection.received = std::move(received.erase(0, received.size() - rest.size()));
}

void EventLoop::Send(Id id, std::string_view message) {
  const auto found = connections_.find(id);
  if (found == connections_.end()) return;
  Connection& connection = found->second;
  const bool was_idle = connection.unsent.empty() && !connection.is_connecting;
  AppendField(connection.unsent, message);
  if (!was_idle) return;
  Flush(connection);
  if (!connection.unsent.empty()) UpdateEpoll(id, connection, EPOLL_CTL_MOD);
}

// Errors are ignored here. A failed connection is dropped when reading from it fails, so the
// messages that it has already received are still delivered.
void EventLoop::Flush(Connection& connection) {
  const ssize_t count = send(connection.socket.get(), connection.unsent.data(),
                             connection.unsent.size(), MSG_NOSIGNAL);
  if (count >= 0 || errno != EAGAIN)
    connection.unsent.erase(0, count >= 0 ? count : std::string::npos);
}

void EventLoop::MarkAuthenticated(Id id) {
  unauthenticated_.erase(id);
  connections_.at(id).is_authenticated = true;
}

void EventLoop::Close(Id id) {
  const auto found = connections_.find(id);
  if (found == connections_.end()) return;
  // A child process between fork and exec may still hold the socket, in which case closing it would
  // not remove it from the epoll set.
  epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, found->second.socket.get(), nullptr);
  connections_.erase(found);
  unauthenticated_.erase(id);
}

void EventLoop::Drop(Id id, int error) {
  Close(id);
  OnClosed(id, error);
}

Maybe<Address> EventLoop::LocalAddressOf(Id id) const {
  return Address::OfSocket(connections_.at(id).socket);
}

bool EventLoop::HasUnsentBytes() const {
  return std::any_of(connections_.begin(), connections_.end(),
                     [](const auto& entry) { return !entry.second.unsent.empty(); });
}

}  // namespace oneflow::comm
