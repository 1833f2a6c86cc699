// Socket addresses, owned file descriptors and non-blocking sockets.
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

// Returns an error if the system call's result is negative. More text may be streamed into it.
#define CHECK_SYSTEM_OR_RETURN(...)                                        \
  for (const int of_errno = (__VA_ARGS__) < 0 ? errno : 0; of_errno != 0;) \
  return ::oneflow::Error::RuntimeError().At(OF_STACK_FRAME(#__VA_ARGS__)) \
         << std::generic_category().message(of_errno)

namespace oneflow::comm {

// Owns a file descriptor. A forked child closes its copy immediately, because it would otherwise
// keep the connections of a dead rank open.
class FileDescriptor {
 public:
  FileDescriptor() = default;
  // Takes ownership of `fd`, which may be negative. It does not change errno.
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

// An IPv4, IPv6 or Unix domain socket address.
class Address {
 public:
  // Resolves a host name, and prefers an IPv4 address.
  static Maybe<Address> Resolve(const std::string& host, int port);
  // Returns a Unix domain address in the abstract namespace, which leaves no file behind.
  static Address Local(const std::string& name);
  static Maybe<Address> OfSocket(const FileDescriptor& socket);
  // Returns nullopt unless `bytes` is what bytes() returns for an IP address.
  static std::optional<Address> FromBytes(std::string_view bytes);

  std::string_view bytes() const { return {reinterpret_cast<const char*>(&storage_), size_}; }
  bool is_local() const { return storage_.ss_family == AF_UNIX; }
  // Whether only this host can reach the address.
  bool is_private() const;
  // These three functions require an IP address.
  std::string host() const;
  int port() const;
  Address WithPort(int port) const;

  Maybe<FileDescriptor> Listen() const;
  // Returns a socket that is connected or still connecting. On failure, its descriptor is negative
  // and errno is set.
  FileDescriptor StartConnecting() const;

 private:
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage_); }

  sockaddr_storage storage_{};
  socklen_t size_ = 0;
};

std::ostream& operator<<(std::ostream& out, const Address& address);

// Sets TCP_NODELAY on a TCP socket, and returns whether the connection may be used. An abstract
// Unix domain socket has no file permissions, so its peer must belong to the same user.
bool PrepareConnection(const FileDescriptor& socket);

// Raises the soft limit on open files to make room for `count` more, up to the hard limit.
void ReserveFileDescriptors(int count);

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_NET_SOCKET_H_
