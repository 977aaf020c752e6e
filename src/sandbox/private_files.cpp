#include "sandbox/private_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <mntent.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <memory>
#include <set>

#include "base/error.h"
#include "base/files.h"
#include "sandbox/protocol.h"

namespace warpscope::sandbox {
namespace {
namespace fs = std::filesystem;

void check(int result, const std::string& action) {
  if (result != 0) throw Error("cannot " + action + ": " + system_reason());
}

bool is_below(const fs::path& path, const fs::path& folder) {
  const auto [in_folder, in_path] = std::mismatch(folder.begin(), folder.end(), path.begin(), path.end());
  return in_folder == folder.end() && in_path != path.end();
}

std::set<fs::path> mount_points() {
  const std::unique_ptr<FILE, int (*)(FILE*)> table(setmntent("/proc/self/mounts", "r"), endmntent);
  if (!table) throw Error("cannot read /proc/self/mounts: " + system_reason());
  std::set<fs::path> points;
  while (const mntent* entry = getmntent(table.get())) points.insert(entry->mnt_dir);
  return points;
}

// The outermost folder above `path` from which everything down to it belongs to this user.
fs::path outermost_own_folder(fs::path path) {
  struct stat parent {};
  while (path.has_relative_path() && stat(path.parent_path().c_str(), &parent) == 0 && parent.st_uid == geteuid() &&
         parent.st_gid == getegid())
    path = path.parent_path();
  return path;
}

// Builds the view as a second tree. That tree, and all that is written to it, lie in one tmpfs.
class FileView {
 public:
  explicit FileView(const fs::path& store) : mounts_(mount_points()), store_(store), root_(store / "root") {
    check(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "keep the sandbox's mounts to itself");
    fs::create_directory(store_);
    check(mount("tmpfs", store_.c_str(), "tmpfs", 0, "mode=0700"), "mount a tmpfs");
    fs::create_directory(root_);
  }

  // Adds a path, with all below it. What this user cannot reach is left out.
  void add(const fs::path& path) {
    std::error_code unreachable;
    const fs::file_status status = fs::symlink_status(path, unreachable);
    if (is_symlink(status)) {
      if (!is_symlink(in_view(path))) fs::copy_symlink(path, in_view(path));
    } else if (is_regular_file(status)) {
      const FileDescriptor mount_point(open(in_view(path).c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0600));
      bind_read_only(path);
    } else if (is_directory(status)) {
      fs::create_directory(in_view(path));
      add_folder(path);
    }
  }

  // In a user namespace, other users' folders cannot be copied on write, and so nothing below one can be written. An
  // overlay that starts below the last of them needs no such copy.
  void add_own_folders_around(const fs::path& place) {
    std::error_code missing;
    const fs::path top = outermost_own_folder(fs::canonical(place, missing));
    if (!missing && !overlaid_.contains(top) && mounts_below(top).empty()) overlay(top);
  }

  void bind(const fs::path& source, const fs::path& place, unsigned long flags = 0) const {
    check(mount(source.c_str(), in_view(place).c_str(), nullptr, MS_BIND | flags, nullptr), "mount " + place.string());
  }

  [[nodiscard]] bool is_writable(const fs::path& folder) const { return access(in_view(folder).c_str(), W_OK) == 0; }
  [[nodiscard]] const std::string& why_read_only() const { return why_read_only_; }

  void enter(const fs::path& working_folder) const {
    check(chroot(root_.c_str()), "enter the sandbox");
    check(chdir(working_folder.c_str()), "enter " + working_folder.string());
  }

 private:
  [[nodiscard]] fs::path in_view(const fs::path& path) const { return root_ / path.relative_path(); }

  // Only the outermost ones.
  [[nodiscard]] std::vector<fs::path> mounts_below(const fs::path& folder) const {
    std::vector<fs::path> found;
    for (const fs::path& point : mounts_) {
      if (is_below(point, folder) && (found.empty() || !is_below(point, found.back()))) found.push_back(point);
    }
    return found;
  }

  void add_folder(const fs::path& folder) {
    if (folder == "/dev" || folder == "/proc" || folder == "/sys") {
      bind(folder, folder, MS_REC);
      if (folder == "/dev") add_shared_memory();
      return;
    }
    const std::vector<fs::path> inner = mounts_below(folder);
    if (overlay(folder)) {
      for (const fs::path& point : inner) add(point);
    } else if (inner.empty()) {
      bind_read_only(folder);
    } else {
      add_each_entry(folder, inner);
    }
  }

  // People keep data there.
  void add_shared_memory() {
    if (is_directory(fs::symlink_status("/dev/shm"))) add_folder("/dev/shm");
  }

  // A user namespace refuses an overlay of a folder that has mounts in it. A folder that cannot be listed still leads
  // to its mounts.
  void add_each_entry(const fs::path& folder, const std::vector<fs::path>& inner_mounts) {
    std::set<fs::path> entries;
    for (const fs::path& point : inner_mounts) entries.insert(folder / *point.lexically_relative(folder).begin());
    std::error_code unreadable;
    for (fs::directory_iterator entry(folder, unreadable), end; entry != end; entry.increment(unreadable))
      entries.insert(entry->path());
    for (const fs::path& entry : entries) add(entry);
  }

  bool overlay(const fs::path& folder) {
    const fs::path layer = store_ / std::to_string(layers_++);
    fs::create_directories(layer / "upper");
    fs::create_directory(layer / "work");
    fs::permissions(layer / "upper", fs::status(folder).permissions());
    // Paths may hold commas and colons, which have a meaning among the options.
    const FileDescriptor lower(open(folder.c_str(), O_PATH | O_CLOEXEC));
    const FileDescriptor ours(open(layer.c_str(), O_PATH | O_CLOEXEC));
    const std::string options = fmt::format("lowerdir={0}{1},upperdir={0}{2}/upper,workdir={0}{2}/work,userxattr",
                                            "/proc/self/fd/", lower.get(), ours.get());
    if (mount("overlay", in_view(folder).c_str(), "overlay", 0, options.c_str()) != 0) {
      why_read_only_ = system_reason();
      return false;
    }
    overlaid_.insert(folder);
    return true;
  }

  void bind_read_only(const fs::path& path) const {
    bind(path, path);
    // A user namespace may not clear these flags.
    struct statvfs now {};
    check(statvfs(in_view(path).c_str(), &now), "look at " + path.string());
    bind(path, path, MS_REMOUNT | MS_RDONLY | (now.f_flag & (ST_NOSUID | ST_NODEV | ST_NOEXEC)));
  }

  std::set<fs::path> mounts_;  // The real ones.
  fs::path store_;
  fs::path root_;
  std::set<fs::path> overlaid_;
  std::size_t layers_ = 0;
  std::string why_read_only_;
};

}  // namespace

void make_files_private(const fs::path& shared) {
  const fs::path working_folder = fs::current_path();
  FileView view(shared / "view");
  view.add("/");
  if (geteuid() != 0) {
    for (const fs::path& place : {fs::path(environment("HOME")), shared.parent_path(), working_folder})
      view.add_own_folders_around(place);
  }
  if (!view.is_writable(shared.parent_path()))
    throw Error("cannot mount an overlay, which needs Linux 5.11 or later: " + view.why_read_only());
  view.bind(shared, shared);
  if (const fs::path edited = shared / kEditedFiles; exists(edited)) {
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(edited)) {
      if (file.is_regular_file()) view.bind(file, "/" / file.path().lexically_relative(edited));
    }
  }
  view.enter(working_folder);
}

}  // namespace warpscope::sandbox
