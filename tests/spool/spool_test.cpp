// The records that a collector holds back, and what becomes of them when its process ends.
#include "spool/spool.h"

#include "base/process.h"
#include "support.h"

namespace warpscope::test {
namespace {

class Spool : public testing::Test {
 protected:
  void launch(LaunchId count) {
    for (LaunchId done = 0; done < count; ++done) writer_.emit(record::Launched{launched_++, "kernel"});
  }

  // The launches that have come since the last call.
  std::vector<LaunchId> read(bool is_writer_gone) {
    std::vector<LaunchId> ids;
    const auto consume = [&](std::string_view frame) {
      const Record record = spool::decode_record(frame).value_or(record::Stopped{});
      if (const auto* launched = std::get_if<record::Launched>(&record)) ids.push_back(launched->id);
    };
    reader_.read_new(consume);
    if (is_writer_gone) reader_.read_held_back(consume);
    return ids;
  }

  [[nodiscard]] const std::filesystem::path& path() const { return reader_.path(); }
  void emit_another_record() { writer_.emit(record::Stopped{}); }

 private:
  TemporaryFolder folder_;
  spool::FrameReader reader_{folder_.path() / "process.spool"};
  spool::RecordWriter writer_{reader_.path(), [](int) { ADD_FAILURE(); }};
  LaunchId launched_ = 0;
};

TEST_F(Spool, WritesLaunchesOutWithTheNextOtherRecord) {
  launch(3);
  EXPECT_THAT(read(false), IsEmpty());
  emit_another_record();
  EXPECT_THAT(read(false), ElementsAre(0, 1, 2));
  EXPECT_THAT(read(true), IsEmpty());
}

TEST_F(Spool, HasEveryLaunchOnceAfterACrash) {
  constexpr LaunchId kLaunches = 5000;
  launch(kLaunches);
  const std::vector<LaunchId> ids = read(true);
  ASSERT_THAT(ids, SizeIs(kLaunches));
  for (LaunchId id = 0; id < kLaunches; ++id) ASSERT_EQ(ids[id], id);
}

TEST_F(Spool, HasEveryLaunchOnceAfterACrashInTheMiddleOfAWrite) {
  launch(10);
  const std::filesystem::path held = std::filesystem::path(path()).replace_extension("held");
  const std::string held_before_write = read_file(held);
  const std::uintmax_t size_before_write = file_size(path());
  emit_another_record();
  resize_file(path(), (size_before_write + file_size(path())) / 2);
  write_file(held, held_before_write);
  EXPECT_THAT(read(true), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
}

TEST(Frames, AreNotWrittenFromOneThatIsTooLargeOn) {
  const TemporaryFolder folder;
  spool::FrameWriter writer(folder.path() / "frames");
  EXPECT_FALSE(writer.append_frames("huge", spool::kLargestFrameBytes + 1));
  EXPECT_FALSE(writer.append("small"));
  EXPECT_EQ(read_file(folder.path() / "frames"), "");
}

}  // namespace
}  // namespace warpscope::test
