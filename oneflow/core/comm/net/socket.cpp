#include "oneflow/core/comm/net/socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <set>

namespace oneflow::comm {
namespace {

struct OpenFiles {
  std::mutex mutex;
  std::set<int> fds;
};

OpenFiles& Registry() {
  static OpenFiles* const files = [] {
    pthread_atfork([] { Registry().mutex.lock(); }, [] { Registry().mutex.unlock(); },
                   [] {
                     for (const int fd : std::exchange(Registry().fds, {})) close(fd);
                     Registry().mutex.unlock();
                   });
    return new OpenFiles;
  }();
  return *files;
}

FileDescriptor NewSocket(int family) {
  return FileDescriptor(socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}

}  // namespace

FileDescriptor::FileDescriptor(int fd) : fd_(fd) {
  if (fd < 0) return;
  const std::lock_guard lock(Registry().mutex);
  Registry().fds.insert(fd);
}

FileDescriptor::~FileDescriptor() {
  if (fd_ < 0) return;
  const int saved = errno;
  const std::lock_guard lock(Registry().mutex);
  if (Registry().fds.erase(fd_) > 0) close(fd_);
  errno = saved;
}

Maybe<Address> Address::Resolve(const std::string& host, int port) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  const int status = getaddrinfo(host.c_str(), nullptr, &hints, &found);
  CHECK_EQ_OR_RETURN(status, 0) << "cannot resolve '" << host << "': " << gai_strerror(status);
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  const addrinfo* best = found;
  while (best != nullptr && best->ai_family != AF_INET) best = best->ai_next;
  if (best == nullptr) best = found;
  Address address;
  std::memcpy(&address.storage_, best->ai_addr, address.size_ = best->ai_addrlen);
  return address.WithPort(port);
}

Address Address::Local(const std::string& name) {
  Address address;
  auto& local = reinterpret_cast<sockaddr_un&>(address.storage_);
  local.sun_family = AF_UNIX;
  address.size_ = offsetof(sockaddr_un, sun_path) + 1 +
                  name.copy(local.sun_path + 1, sizeof(local.sun_path) - 1);
  return address;
}

Maybe<Address> Address::OfSocket(const FileDescriptor& socket) {
  Address address;
  address.size_ = sizeof(storage_);
  CHECK_SYSTEM_OR_RETURN(
      getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address.storage_), &address.size_));
  return address;
}

std::optional<Address> Address::FromBytes(std::string_view bytes) {
  if (bytes.size() != sizeof(sockaddr_in) && bytes.size() != sizeof(sockaddr_in6))
    return std::nullopt;
  Address address;
  std::memcpy(&address.storage_, bytes.data(), address.size_ = bytes.size());
  if (address.storage_.ss_family != (bytes.size() == sizeof(sockaddr_in) ? AF_INET : AF_INET6))
    return std::nullopt;
  return address;
}

bool Address::is_private() const {
  return is_local() || host().starts_with("127.") || host() == "::1";
}

std::string Address::host() const {
  char text[NI_MAXHOST] = "";
  getnameinfo(get(), size_, text, sizeof(text), nullptr, 0, NI_NUMERICHOST);
  return text;
}

// Both families keep the port in the same place.
static_assert(offsetof(sockaddr_in, sin_port) == offsetof(sockaddr_in6, sin6_port));

int Address::port() const {
  sockaddr_in ip{};
  std::memcpy(&ip, &storage_, sizeof(ip));
  return ntohs(ip.sin_port);
}

Address Address::WithPort(int port) const {
  Address address = *this;
  const uint16_t bytes = htons(port);
  std::memcpy(reinterpret_cast<char*>(&address.storage_) + offsetof(sockaddr_in, sin_port), &bytes,
              sizeof(bytes));
  return address;
}

Maybe<FileDescriptor> Address::Listen() const {
  FileDescriptor listener = NewSocket(storage_.ss_family);
  const int on = 1;
  CHECK_SYSTEM_OR_RETURN(listener.get());
  CHECK_SYSTEM_OR_RETURN(setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)));
  CHECK_SYSTEM_OR_RETURN(bind(listener.get(), get(), size_)) << ": cannot listen on " << *this;
  CHECK_SYSTEM_OR_RETURN(listen(listener.get(), SOMAXCONN)) << ": cannot listen on " << *this;
  return listener;
}

FileDescriptor Address::StartConnecting() const {
  FileDescriptor connection = NewSocket(storage_.ss_family);
  // The system may give this socket the port that a listener is about to use. SO_REUSEADDR lets
  // that listener still bind.
  const int on = 1;
  if (connection.get() < 0 ||
      setsockopt(connection.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) != 0)
    return {};
  if (connect(connection.get(), get(), size_) != 0 && errno != EINPROGRESS) return {};
  return connection;
}

std::ostream& operator<<(std::ostream& out, const Address& address) {
  if (address.is_local()) return out << "this host's socket for the job";
  return out << address.host() << " port " << address.port();
}

bool PrepareConnection(const FileDescriptor& socket) {
  const int on = 1;
  if (setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)) == 0) return true;
  ucred peer{};
  socklen_t size = sizeof(peer);
  return getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == geteuid();
}

void ReserveFileDescriptors(int count) {
  constexpr rlim_t kUsual = 1024;
  rlimit limit{};
  if (count < 256 || getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, kUsual + count));
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace oneflow::comm
