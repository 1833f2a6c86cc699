// Addresses, and sockets that never block.
#ifndef ONEFLOW_CORE_COMM_NET_SOCKET_H_
#define ONEFLOW_CORE_COMM_NET_SOCKET_H_

#include <sys/socket.h>

#include <cerrno>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "oneflow/core/common/maybe.h"

// Returns an error unless the system call's result is at least 0. More text may be streamed in.
#define CHECK_SYSTEM_OR_RETURN(...)                                        \
  for (const int of_errno = (__VA_ARGS__) < 0 ? errno : 0; of_errno != 0;) \
  return ::oneflow::Error::RuntimeError().At(OF_STACK_FRAME(#__VA_ARGS__)) \
         << std::generic_category().message(of_errno)

namespace oneflow::comm {

// A forked child closes its copy at once. Otherwise it would keep a dead rank's connections open.
class FileDescriptor {
 public:
  FileDescriptor() = default;
  // Takes `fd`, which may be negative. It leaves errno as it is.
  explicit FileDescriptor(int fd);
  FileDescriptor(FileDescriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  FileDescriptor& operator=(FileDescriptor other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~FileDescriptor();

  int get() const { return fd_; }

 private:
  int fd_ = -1;
};

class Address {
 public:
  // It prefers IPv4.
  static Maybe<Address> Resolve(const std::string& host, int port);
  // A socket in this host's abstract namespace, which leaves no file behind.
  static Address Local(const std::string& name);
  static Maybe<Address> OfSocket(const FileDescriptor& socket);
  // None unless `bytes` came from bytes() of an IP address.
  static std::optional<Address> FromBytes(std::string_view bytes);

  std::string_view bytes() const { return {reinterpret_cast<const char*>(&storage_), size_}; }
  bool is_local() const { return storage_.ss_family == AF_UNIX; }
  // Whether only this host can reach it.
  bool is_private() const;
  // These three are for IP addresses.
  std::string host() const;
  int port() const;
  Address WithPort(int port) const;

  Maybe<FileDescriptor> Listen() const;
  // The connection is under way, or has been made. On failure the socket is negative, with errno
  // set.
  FileDescriptor StartConnecting() const;

 private:
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage_); }

  sockaddr_storage storage_{};
  socklen_t size_ = 0;
};

std::ostream& operator<<(std::ostream& out, const Address& address);

// Sends small messages at once, and says whether the other end may be talked to: a local socket has
// no permissions, so its user must be ours.
bool PrepareConnection(const FileDescriptor& socket);

// Lets the process open this many more files, as far as the hard limit allows.
void ReserveFileDescriptors(int count);

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_NET_SOCKET_H_
