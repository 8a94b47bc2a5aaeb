#pragma once

#include <dunlin/comm/request.hpp>
#include <dunlin/compute/background.hpp>
#include <dunlin/gossip/gossip.hpp>

#include "gossip/links.hpp"

#include <deque>

namespace dunlin {

/// Sends some 32-bit words to a round's destinations, in chunks, and takes in its sources'.
class Transfer {
 public:
  Transfer(Traffic& traffic, Background& background) : traffic_(traffic), background_(background) {}
  ~Transfer() { background_.remove(this); }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  /// `received` gets the sources' words end to end. Both buffers and the round must last until
  /// `wait`.
  void start(const Round& round, const void* sent, void* received, std::size_t words);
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

  Traffic& traffic_;
  Background& background_;
  std::deque<Chunk> chunks_;
  Range in_flight_;
};

}  // namespace dunlin
