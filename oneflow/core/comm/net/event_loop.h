// A thread that carries whole messages over many connections, and waits for none of them.
#ifndef ONEFLOW_CORE_COMM_NET_EVENT_LOOP_H_
#define ONEFLOW_CORE_COMM_NET_EVENT_LOOP_H_

#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "oneflow/core/comm/net/socket.h"

namespace oneflow::comm {

using Clock = std::chrono::steady_clock;

// How often the thread, and a rank that waits, look up from their work.
inline constexpr auto kTick = std::chrono::milliseconds(25);

// Once started, it lasts until the process ends. All its functions need mutex(), which is held
// while a handler runs.
class EventLoop {
 public:
  using Id = uint64_t;  // Of a connection. Never 0, and never used again.

  std::mutex& mutex() { return mutex_; }

 protected:
  EventLoop() = default;
  ~EventLoop() = default;

  // Call it once, without the mutex.
  Maybe<void> Start(const char* name);

  Maybe<void> StartAccepting(FileDescriptor listener);
  // A failure arrives as OnClosed.
  Id Connect(const Address& address);
  // Until then a connection may send only short messages, and one that came to us is soon dropped.
  void MarkAuthenticated(Id id);
  // On a connection that has gone, these do nothing. Close calls no handler.
  void Send(Id id, std::string_view message);
  void Close(Id id);
  Maybe<Address> LocalAddressOf(Id id) const;
  bool HasUnsentBytes() const;

  virtual void OnConnected(Id /*id*/) {}
  virtual void OnMessage(Id id, std::string_view message) = 0;
  // `error` is an errno, or 0 for an orderly end.
  virtual void OnClosed(Id id, int error) = 0;
  virtual void OnTick() {}

 private:
  struct Connection {
    FileDescriptor socket;
    bool is_connecting = false;
    bool is_authenticated = false;
    std::string received;
    std::string unsent;
  };

  void Run();
  Id Add(FileDescriptor socket, bool is_connecting);
  void UpdateEpoll(Id id, const Connection& connection, int operation);
  void AcceptAll();
  void HandleEvents(Id id, uint32_t events);
  static void Flush(Connection& connection);
  void Receive(Id id);
  void Drop(Id id, int error);

  std::mutex mutex_;
  FileDescriptor epoll_;
  FileDescriptor listener_;
  Id last_id_ = 0;
  std::map<Id, Connection> connections_;
  std::map<Id, Clock::time_point> unauthenticated_;  // When each came.
  std::vector<std::pair<Id, int>> failed_connects_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_NET_EVENT_LOOP_H_
