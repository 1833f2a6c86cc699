// An epoll event loop on a background thread. It sends and receives length-prefixed messages over
// many connections, and never blocks on any of them.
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

// The polling interval. The event loop runs its periodic work this often, and a waiting rank checks
// for failures this often.
inline constexpr auto kTick = std::chrono::milliseconds(25);

// A subclass handles the events. Once started, the loop runs until the process ends. Every function
// but Start requires mutex(), which the loop holds while it runs a handler.
class EventLoop {
 public:
  using Id = uint64_t;  // Identifies a connection. It is never 0 and never reused.

  std::mutex& mutex() { return mutex_; }

 protected:
  EventLoop() = default;
  ~EventLoop() = default;

  // Starts the thread and gives it `name`. Call it once.
  Maybe<void> Start(const char* name);

  // Accepts connections on `listener` from now on.
  Maybe<void> StartAccepting(FileDescriptor listener);
  // Starts to connect. The result is reported through OnConnected or OnClosed.
  Id Connect(const Address& address);
  // Records that the connection has passed the handshake. Until then it may send only short
  // messages, and an incoming connection is dropped if it takes too long.
  void MarkAuthenticated(Id id);
  // Send and Close do nothing if the connection is already closed. Close does not call OnClosed.
  void Send(Id id, std::string_view message);
  void Close(Id id);
  Maybe<Address> LocalAddressOf(Id id) const;
  bool HasUnsentBytes() const;

  virtual void OnConnected(Id /*id*/) {}
  virtual void OnMessage(Id id, std::string_view message) = 0;
  // `error` is an errno value, or 0 if the other side closed the connection normally.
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
  // The time at which each incoming connection that has yet to pass the handshake was accepted.
  std::map<Id, Clock::time_point> unauthenticated_;
  std::vector<std::pair<Id, int>> failed_connects_;
};

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_NET_EVENT_LOOP_H_
