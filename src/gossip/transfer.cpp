#include "gossip/transfer.hpp"

#include "base/resources.hpp"
#include "comm/check.hpp"

namespace dunlin {

void Transfer::start(const Round& round, const void* sent, void* received, std::size_t words) {
  constexpr std::size_t chunk_words = 1 << 20;
  if (words == 0 || (round.source_places.empty() && round.destination_places.empty())) return;
  in_flight_ = {0, ceil_div(words, chunk_words)};
  while (chunks_.size() < in_flight_.size) chunks_.emplace_back();
  for (std::size_t index = 0; index < in_flight_.size; ++index) {
    const Range piece = Range{0, words}.piece(index * chunk_words, chunk_words);
    const auto lay_out = [&](const std::vector<int>& places, std::size_t pitch,
                             std::vector<int>& counts, std::vector<int>& offsets) {
      counts.assign(places.size() + 1, 0);
      offsets.assign(places.size() + 1, 0);
      for (std::size_t i = 0; i < places.size(); ++i) {
        if (places[i] == Round::absent) continue;
        counts[i] = mpi_count(piece.size);
        offsets[i] = mpi_count(places[i] * pitch + piece.first);
      }
    };
    Chunk& chunk = chunks_[index];
    lay_out(round.destination_places, 0, chunk.send_counts, chunk.send_offsets);
    lay_out(round.source_places, words, chunk.receive_counts, chunk.receive_offsets);
    check_mpi(MPI_Ineighbor_alltoallv(sent, chunk.send_counts.data(), chunk.send_offsets.data(),
                                      MPI_UINT32_T, received, chunk.receive_counts.data(),
                                      chunk.receive_offsets.data(), MPI_UINT32_T, round.comm,
                                      chunk.request.handle()));
  }
  traffic_.bytes_sent += static_cast<std::int64_t>(words * sizeof(std::uint32_t) *
                                                   round.neighbourhood.destinations.size());
  background_.add(this, [this] {
    while (in_flight_.size > 0 && chunks_[in_flight_.first].request.advance()) {
      in_flight_ = {in_flight_.first + 1, in_flight_.size - 1};
    }
  });
}

void Transfer::wait() {
  const Stopwatch clock;
  background_.remove(this);
  for (Chunk& chunk : chunks_) chunk.request.wait();
  traffic_.wait_seconds += clock.seconds();
}

}  // namespace dunlin
