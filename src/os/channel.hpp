#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace vkbench::os {

/// One end of a socket that carries whole messages.
class Channel {
 public:
  enum class Heard : std::uint8_t { something, nothing, end };

  explicit Channel(int socket) : socket_(socket) {}
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  /// Null if no Server has that address.
  static std::unique_ptr<Channel> connect_to(const std::string& address);

  /// False if the other end has gone.
  bool send(std::string_view message) const;
  /// Hands `receive` each message that is now whole.
  Heard listen(const std::function<void(std::string_view)>& receive,
               std::chrono::milliseconds longest_wait);

 private:
  int socket_;
  std::string unread_;
};

/// Takes messages from any number of this user's processes, on this machine only.
class Server {
 public:
  /// It is given the channel on which to answer.
  using Receive = std::function<void(std::string_view message, const Channel&)>;

  /// Throws UsageError.
  Server();

  const std::string& address() const { return address_; }
  /// Returns once something has been heard, or after `longest_wait`.
  void listen(const Receive& receive, std::chrono::milliseconds longest_wait);
  /// Receives all that has been sent so far, and lets nobody send more.
  void drain(const Receive& receive);

 private:
  void accept_clients();

  int socket_;
  Channel closes_socket_{socket_};
  std::string address_;
  std::map<int, std::unique_ptr<Channel>> clients_;  ///< By socket
};

}  // namespace vkbench::os
