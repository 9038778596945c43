#include "platform/message_socket.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace vix {
namespace {

struct alignas(cmsghdr) Rights {
  std::array<char, CMSG_SPACE(MessageSocket::kMostFiles * sizeof(int))> bytes = {};
};

}  // namespace

absl::StatusOr<std::pair<MessageSocket, MessageSocket>> MessageSocket::Pair() {
  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return SystemError("make", "a socket");
  return std::pair(MessageSocket(File(ends[0], "a socket")), MessageSocket(File(ends[1], "a socket")));
}

bool MessageSocket::Send(std::string_view bytes, std::span<const File* const> files) const {
  if (files.size() > kMostFiles) return false;
  iovec data = {const_cast<char*>(bytes.data()), std::min(bytes.size(), kMostBytes)};
  msghdr header = {.msg_iov = &data, .msg_iovlen = 1};
  Rights rights;
  if (!files.empty()) {
    header.msg_control = rights.bytes.data();
    header.msg_controllen = CMSG_SPACE(files.size() * sizeof(int));
    cmsghdr* list = CMSG_FIRSTHDR(&header);
    list->cmsg_len = CMSG_LEN(files.size() * sizeof(int));
    list->cmsg_level = SOL_SOCKET;
    list->cmsg_type = SCM_RIGHTS;
    for (size_t i = 0; i < files.size(); ++i) {
      const int descriptor = files[i]->descriptor();
      std::memcpy(CMSG_DATA(list) + i * sizeof(int), &descriptor, sizeof(int));
    }
  }
  return TEMP_FAILURE_RETRY(sendmsg(file_.descriptor(), &header, MSG_NOSIGNAL)) > 0;
}

bool MessageSocket::Await(std::chrono::milliseconds patience) const {
  pollfd ready = {.fd = file_.descriptor(), .events = POLLIN};
  return poll(&ready, 1, static_cast<int>(patience.count())) > 0;
}

std::optional<MessageSocket::Message> MessageSocket::Receive() const {
  std::array<char, kMostBytes> bytes = {};
  iovec data = {bytes.data(), bytes.size()};
  Rights rights;
  msghdr header = {
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = rights.bytes.data(), .msg_controllen = rights.bytes.size()};
  const ssize_t count = TEMP_FAILURE_RETRY(recvmsg(file_.descriptor(), &header, MSG_CMSG_CLOEXEC));
  if (count <= 0) return std::nullopt;

  Message message = {.bytes = std::string(bytes.data(), count)};
  if (const cmsghdr* list = CMSG_FIRSTHDR(&header); list != nullptr && list->cmsg_type == SCM_RIGHTS) {
    for (size_t at = 0; CMSG_LEN(at) < list->cmsg_len; at += sizeof(int)) {
      int descriptor = -1;
      std::memcpy(&descriptor, CMSG_DATA(list) + at, sizeof(int));
      message.files.emplace_back(descriptor, "a handed file");
    }
  }
  if ((header.msg_flags & (MSG_TRUNC | MSG_CTRUNC)) != 0) return std::nullopt;
  return message;
}

}  // namespace vix
