#include "os/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <vector>

#include "vkbench/error.hpp"
#include "vkbench/units.hpp"

namespace vkbench::os {
namespace {

using Length = std::uint64_t;  // It goes before each message

// An address that starts with a zero byte is in no folder, so a long TMPDIR cannot overflow it.
constexpr std::size_t before_address = offsetof(sockaddr_un, sun_path) + 1;

}  // namespace

Channel::~Channel() { close(socket_); }

std::unique_ptr<Channel> Channel::connect_to(const std::string& address) {
  auto channel = std::make_unique<Channel>(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un place{AF_UNIX, {}};
  const std::size_t length = address.copy(&place.sun_path[1], sizeof place.sun_path - 1);
  if (connect(channel->socket_, reinterpret_cast<sockaddr*>(&place),
              static_cast<socklen_t>(before_address + length)) != 0)
    return nullptr;
  return channel;
}

bool Channel::send(std::string_view message) const {
  const Length length = message.size();
  const std::string whole =
      std::string(reinterpret_cast<const char*>(&length), sizeof length).append(message);
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t count = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    rest.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return true;
}

Channel::Heard Channel::listen(const std::function<void(std::string_view)>& receive,
                               std::chrono::milliseconds longest_wait) {
  pollfd readable{socket_, POLLIN, 0};
  if (poll(&readable, 1, static_cast<int>(longest_wait.count())) <= 0) return Heard::nothing;
  std::vector<char> chunk(64 * KiB);
  const ssize_t count = read(socket_, chunk.data(), chunk.size());
  if (count <= 0) return Heard::end;
  unread_.append(chunk.data(), count);
  for (Length length = 0; unread_.size() >= sizeof length;) {
    std::memcpy(&length, unread_.data(), sizeof length);
    if (unread_.size() - sizeof length < length) break;
    receive(std::string_view(unread_).substr(sizeof length, length));
    unread_.erase(0, sizeof length + length);
  }
  return Heard::something;
}

Server::Server() : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
  sockaddr_un place{AF_UNIX, {}};
  auto* generic = reinterpret_cast<sockaddr*>(&place);
  socklen_t length = sizeof place;
  // With no address, the system chooses one.
  if (bind(socket_, generic, sizeof place.sun_family) != 0 || ::listen(socket_, SOMAXCONN) != 0 ||
      getsockname(socket_, generic, &length) != 0)
    throw UsageError(std::string("cannot open a local socket: ") + std::strerror(errno) +
                     "; raise `ulimit -n`, or allow such sockets");
  address_.assign(&place.sun_path[1], length - before_address);
}

void Server::accept_clients() {
  for (int accepted = 0; (accepted = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
    auto channel = std::make_unique<Channel>(accepted);
    ucred peer{};
    socklen_t length = sizeof peer;
    if (getsockopt(accepted, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 &&
        (peer.uid == geteuid() || peer.uid == 0))
      clients_[accepted] = std::move(channel);
  }
}

void Server::listen(const Receive& receive, std::chrono::milliseconds longest_wait) {
  std::vector<pollfd> sockets{{socket_, POLLIN, 0}};
  for (const auto& [number, client] : clients_) sockets.push_back({number, POLLIN, 0});
  poll(sockets.data(), sockets.size(), static_cast<int>(longest_wait.count()));
  for (const pollfd& each : sockets) {
    if (each.revents == 0) continue;
    if (each.fd == socket_) {
      accept_clients();
      continue;
    }
    Channel& client = *clients_.at(each.fd);
    const auto pass_on = [&](std::string_view message) { receive(message, client); };
    if (client.listen(pass_on, {}) == Channel::Heard::end) clients_.erase(each.fd);
  }
}

void Server::drain(const Receive& receive) {
  accept_clients();
  while (!clients_.empty()) {
    for (const auto& [number, client] : clients_) shutdown(number, SHUT_RD);
    listen(receive, {});
  }
}

}  // namespace vkbench::os
