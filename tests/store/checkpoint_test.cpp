#include "rung/store/checkpoint.hpp"

#include "rung/teach/bandit.hpp"
#include "rung/teach/learnability.hpp"
#include "support/state.hpp"
#include "support/teaching.hpp"

using namespace rung;
using namespace rung::test;

namespace {

struct Sample {
  std::uint32_t word = 0x04030201;
  float real = 1.0F;
  int index = -1;

  void fields(Archive& archive) {
    archive.field(word);
    archive.field(real);
    archive.field(index, -1, 3);
  }
};

struct Teachers {
  Learnability<Discrete<3>> taught;
  Learnability<Discrete<3>> fresh;

  Teachers() {
    REQUIRE_OK(taught.init({}));
    REQUIRE_OK(fresh.init({}));
    give(taught, 1, {1.0F, true});
  }
};

}  // namespace

TEST_CASE("the checksum is CRC-32", "[checkpoint]") {
  const Bytes digits{'1', '2', '3', '4', '5', '6', '7', '8', '9'};
  REQUIRE(crc32(digits) == 0xCBF43926);
}

TEST_CASE("values are stored little-endian after the headers", "[checkpoint]") {
  Sample sample;
  const Bytes bytes = saved(sample);
  REQUIRE(bytes.size() == 50);
  REQUIRE(Bytes(bytes.begin(), bytes.begin() + 8) == Bytes{'R', 'U', 'N', 'G', 2, 0, 0, 0});
  REQUIRE(Bytes(bytes.begin() + 34, bytes.begin() + 46) ==
          Bytes{1, 2, 3, 4, 0, 0, 0x80, 0x3F, 255, 255, 255, 255});
}

TEST_CASE("every truncation and flipped bit is refused, and changes nothing", "[checkpoint]") {
  Teachers both;
  const Bytes good = saved(both.taught);
  const Bytes before = saved(both.fresh);
  for (int size = 0; size < static_cast<int>(good.size()); ++size) {
    REQUIRE_SAYS(load(read_only_storage({good.data(), size}), both.fresh),
                 "the checkpoint is cut short");
  }
  for (std::size_t place = 0; place < 8 * good.size(); ++place) {
    Bytes bad = good;
    bad[place / 8] ^= 1U << (place % 8);
    REQUIRE(load(read_only_storage(bad), both.fresh).code() ==
            (place < 32 ? Code::wrong_format : Code::corrupt));
  }
  REQUIRE(same(saved(both.fresh), before));
  REQUIRE_OK(load(read_only_storage(good), both.fresh));
  REQUIRE(same(saved(both.fresh), good));
}

TEST_CASE("another shape, type or version is named as the cause", "[checkpoint]") {
  Teachers both;
  Bytes bytes = saved(both.taught);
  Bandit<Discrete<3>> other;
  REQUIRE(load(read_only_storage(bytes), other).code() == Code::not_initialised);
  REQUIRE_OK(other.init({}));
  REQUIRE(load_whole(read_only_storage(bytes), other).code() == Code::wrong_shape);
  bytes[4] = 3;
  reseal(bytes);
  REQUIRE_SAYS(load(read_only_storage(bytes), both.fresh),
               "the checkpoint was written by a newer rung");
}

TEST_CASE("a value out of its bounds is refused even under a right checksum", "[checkpoint]") {
  Sample sample;
  for (const auto& [place, byte] : {std::pair{41, 0x7F}, std::pair{42, 0xF0}}) {
    Bytes bytes = saved(sample);
    bytes[place] = byte;
    reseal(bytes);
    REQUIRE(load(read_only_storage(bytes), sample).code() == Code::wrong_shape);
  }
  sample.real = kNan;
  Bytes room(64, 7);
  REQUIRE(!save(buffer_storage(room), sample).ok());
  REQUIRE(room == Bytes(64, 7));
}

TEST_CASE("a failed read leaves the object as it was, or asks for init()", "[checkpoint]") {
  struct Failing {
    Bytes bytes;
    int reads_left;
  };
  int untouched = 0;
  int invalidated = 0;
  for (int reads = 0;; ++reads) {
    Teachers both;
    const Bytes before = saved(both.fresh);
    Failing source{saved(both.taught), reads};
    const auto read = [](void* context, std::uint32_t offset, void* data, std::uint32_t size) {
      Failing& from = *static_cast<Failing*>(context);
      std::memcpy(data, &from.bytes[offset], size);
      return from.reads_left-- > 0;
    };
    const Status status =
        load({&source, read, nullptr, static_cast<std::uint32_t>(source.bytes.size())}, both.fresh);
    if (status.ok()) break;
    REQUIRE_SAYS(status, "reading the checkpoint failed");
    if (both.fresh.initialised()) {
      REQUIRE(same(saved(both.fresh), before));
      ++untouched;
    } else {
      REQUIRE_SAYS(both.fresh.update({}), "the teacher is not initialised");
      REQUIRE_OK(both.fresh.init({}));
      ++invalidated;
    }
  }
  REQUIRE(untouched > 0);
  REQUIRE(invalidated > 0);
}

TEST_CASE("buffers may have any alignment", "[checkpoint]") {
  Teachers both;
  const Bytes expected = saved(both.taught);
  using Borrower = Borrowing<LearnabilityCore>;
  const TaskSpace space = TaskSpace::discrete(3);
  const std::size_t bytes = Borrower::memory_bytes(Borrower::default_size(space));
  for (int offset = 1; offset < 65; ++offset) {
    Bytes memory(offset + bytes);
    Bytes file(offset + expected.size());
    const Span<std::uint8_t> shifted(&file[offset], static_cast<int>(expected.size()));
    Borrower teacher;
    REQUIRE(teacher.init({}, space, Borrower::default_size(space), {&memory[offset], bytes - 1})
                .code() == Code::too_small);
    REQUIRE_OK(teacher.init({}, space, Borrower::default_size(space), {&memory[offset], bytes}));
    REQUIRE_OK(save(buffer_storage(shifted), both.taught));
    REQUIRE_OK(load(read_only_storage(shifted), teacher));
    REQUIRE(same(saved(teacher), expected));
  }
}

TEST_CASE("the checksum of floats is fixed, and tells signs, order and length", "[checkpoint]") {
  const std::array<float, 3> values{1.0F, -2.5F, 0.0F};
  REQUIRE(checksum_of(values) == 0x288740F4);
  for (const std::vector<float>& other :
       {std::vector<float>{-1.0F, 2.5F, 0.0F}, std::vector<float>{-2.5F, 1.0F, 0.0F},
        std::vector<float>{1.0F, -2.5F}})
    REQUIRE(checksum_of(other) != checksum_of(values));
}
