#pragma once

#include <dunlin/comm/request.hpp>
#include <dunlin/compute/background.hpp>
#include <dunlin/gossip/gossip.hpp>

#include "base/deferred.hpp"
#include "gossip/links.hpp"

#include <deque>
#include <optional>

namespace dunlin {

/// Sends some 32-bit words to a round's destinations, in chunks, and takes in its sources'.
class Transfer {
 public:
  /// `elements` bounds the vectors of one round, sent and received together.
  Transfer(Links& links, Traffic& traffic, Device& device, std::size_t elements = 0);
  ~Transfer();
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  /// `received` gets the sources' words end to end. Both buffers and the round must last until
  /// `wait`.
  void start(const Round& round, const void* sent, void* received, std::size_t words);

  /// The same for vectors. Where the host may not use their memory, the copy out, the messages and
  /// the copy in follow one another while the device computes.
  void start(const Round& round, const Vector& z, Vector& copies);

  void wait();

 private:
  /// MPI reads these arrays until the chunk has arrived.
  struct Chunk {
    std::vector<int> send_counts;
    std::vector<int> send_offsets;
    std::vector<int> receive_counts;
    std::vector<int> receive_offsets;
    Request request;
  };

  struct Message {
    const Round* round = nullptr;
    const void* sent = nullptr;
    void* received = nullptr;
    std::size_t words = 0;
  };

  void send_those_ready();
  void send();
  void advance();
  void upload();

  std::vector<Transfer*>& unsent_;
  Traffic& traffic_;
  Background& background_;
  std::unique_ptr<Staging> staging_;
  std::optional<Vector> to_upload_;
  Message message_;
  DeferredError error_;
  std::deque<Chunk> chunks_;
  Range in_flight_;
};

}  // namespace dunlin
