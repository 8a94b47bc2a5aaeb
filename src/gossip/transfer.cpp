#include "gossip/transfer.hpp"

#include "base/resources.hpp"
#include "comm/check.hpp"

#include <algorithm>
#include <thread>

namespace dunlin {
namespace {

constexpr std::size_t chunk_words = 1 << 20;

}  // namespace

Transfer::Transfer(Links& links, Traffic& traffic, Device& device, std::size_t elements)
    : unsent_(links.unsent()), traffic_(traffic), background_(device.background()) {
  if (elements == 0 || links.most_sources_anywhere() == 0) return;
  staging_ = device.make_staging(elements * element_size(device.precision()));
}

Transfer::~Transfer() {
  background_.remove(this);
  std::erase(unsent_, this);
}

// A rank without neighbours takes part too, as it must in any collective.
void Transfer::start(const Round& round, const void* sent, void* received, std::size_t words) {
  if (words == 0) return;
  message_ = {&round, sent, received, words};
  in_flight_ = {0, ceil_div(words, chunk_words)};
  traffic_.bytes_sent += static_cast<std::int64_t>(words * sizeof(std::uint32_t) *
                                                   round.neighbourhood.destinations.size());
  unsent_.push_back(this);
  send_those_ready();
  background_.add(this, [this] { advance(); });
}

void Transfer::start(const Round& round, const Vector& z, Vector& copies) {
  const std::size_t bytes = z.size() * element_size(z.device().precision());
  const std::size_t words = bytes / sizeof(std::uint32_t);
  if (!staging_ || words == 0) return start(round, z.data(), copies.data(), words);
  staging_->download(z);
  to_upload_ = copies.part({0, z.size() * round.neighbourhood.weights.size()});
  start(round, staging_->data(), staging_->data() + bytes, words);
}

void Transfer::wait() {
  const Stopwatch clock;
  background_.remove(this);
  for (send_those_ready(); !unsent_.empty(); send_those_ready()) std::this_thread::yield();
  for (Chunk& chunk : chunks_) chunk.request.wait();
  upload();
  if (staging_) staging_->join();
  traffic_.wait_seconds += clock.seconds();
  error_.rethrow();
}

void Transfer::send_those_ready() {
  while (!unsent_.empty()) {
    Transfer& next = *unsent_.front();
    if (next.staging_ && !next.staging_->ready()) return;
    unsent_.erase(unsent_.begin());
    next.error_.attempt([&] { next.send(); });
  }
}

void Transfer::send() {
  const Round& round = *message_.round;
  const std::size_t words = message_.words;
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
    check_mpi(MPI_Ineighbor_alltoallv(message_.sent, chunk.send_counts.data(),
                                      chunk.send_offsets.data(), MPI_UINT32_T, message_.received,
                                      chunk.receive_counts.data(), chunk.receive_offsets.data(),
                                      MPI_UINT32_T, round.comm, chunk.request.handle()));
  }
}

void Transfer::advance() {
  send_those_ready();
  if (std::ranges::contains(unsent_, this)) return;
  while (in_flight_.size > 0 && chunks_[in_flight_.first].request.advance()) {
    in_flight_ = {in_flight_.first + 1, in_flight_.size - 1};
  }
  if (in_flight_.size == 0) upload();
}

void Transfer::upload() {
  if (to_upload_) staging_->upload(static_cast<std::byte*>(message_.received), *to_upload_);
  to_upload_.reset();
}

}  // namespace dunlin
