#include "core/distributed/ranks.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <ranges>

#include "core/run/device.h"
#include "kernels/error.h"
#include "kernels/loader.h"

namespace carl {
namespace {

/// Each launcher has its own name for it: Open MPI's, MPICH's and Slurm's srun. A plain batch script has
/// none.
int launchers_number(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name)) return static_cast<int>(std::strtol(value, nullptr, 10));
  }
  return 0;
}

/// The ranks of a machine take its visible cards in turn. A scheduler may have given each one already.
void show_one_gpu(int place) {
  std::string card = std::to_string(place);
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    std::vector<std::string> cards;
    for (const auto name : std::views::split(std::string_view(visible), ','))
      cards.emplace_back(name.begin(), name.end());
    const int own = cards.size() == 1 ? 0 : place;
    card = own < std::ssize(cards) ? cards[own] : "";
  }
  setenv("CUDA_VISIBLE_DEVICES", card.c_str(), 1);
}

struct Seat {
  std::array<char, 256> machine{};
  cpu_set_t cores{};
};

}  // namespace

std::unique_ptr<Ranks> Ranks::join() {
  const int launched = launchers_number({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
  if (launched < 2) return nullptr;
  if (!has_module("mpi"))
    throw InputError(fmt::format(
        "this is one of {} ranks, and this build of CARL has no module for MPI. To train together, build it "
        "from source where MPI is installed; for a model from each rank, give --alone",
        launched));
  // First, as MPI may start CUDA.
  show_one_gpu(launchers_number({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}));
  auto ranks = std::make_unique<Ranks>(load_collectives("mpi"));
  if (ranks->size() != launched)
    throw InputError(
        fmt::format("the launcher started {} ranks, and MPI finds {}. To train together, use the mpirun of "
                    "the MPI that CARL was built with, or srun --mpi=pmix; otherwise give --alone",
                    launched, ranks->size()));
  return ranks;
}

Ranks::Ranks(std::unique_ptr<Collectives> host) : host_(std::move(host)) {
  Seat own;
  gethostname(own.machine.data(), own.machine.size() - 1);
  sched_getaffinity(0, sizeof(own.cores), &own.cores);
  int on_these_cores = neighbours_ = 0;
  for (const Seat& seat : gather(own)) {
    if (seat.machine != own.machine) continue;
    ++neighbours_;
    CPU_OR(&cores_, &cores_, &seat.cores);
    on_these_cores += CPU_EQUAL(&seat.cores, &own.cores) ? 1 : 0;
  }
  threads_ = std::clamp(CPU_COUNT(&own.cores) / on_these_cores, 1, available_threads());
}

int Ranks::borrow_cores() {
  return sched_setaffinity(0, sizeof(cores_), &cores_) == 0 ? CPU_COUNT(&cores_) : 1;
}

Ranks::~Ranks() {
  if (!is_root() || in_command_) return;
  try {
    direct({}, [this] { leave(); });
  } catch (const std::exception&) {
    return;  // the launcher ends the others
  }
}

void Ranks::leave() {
  if (device_) device_->leave();
  host_->leave();
}

void Ranks::transfer(Collectives& transport, const std::vector<Parcel>& parcels) {
  std::vector<Span<const std::byte>> to;
  std::vector<Span<std::byte>> from;
  for (const Parcel& parcel : parcels) {
    const auto add_pieces = [&]<class Byte>(Byte* next, std::span<const Index> counts,
                                            std::vector<Span<Byte>>& pieces) {
      for (const Index count : counts)
        next += pieces.emplace_back(Span<Byte>{next, count * parcel.item_bytes}).size;
    };
    add_pieces(static_cast<const std::byte*>(parcel.sent), parcel.to, to);
    add_pieces(static_cast<std::byte*>(parcel.received), parcel.from, from);
  }
  transport.exchange(to, from);
}

template <class T>
std::vector<T> Ranks::broadcast(std::span<const T> values, Index count) {
  std::vector<T> received(count);
  const Index bytes = count * Index{sizeof(T)};
  const std::vector<Span<const std::byte>> to(size(), {std::as_bytes(values).data(), is_root() ? bytes : 0});
  std::vector<Span<std::byte>> from(size());
  from[0] = {reinterpret_cast<std::byte*>(received.data()), bytes};
  host_->exchange(to, from);
  return received;
}

std::string Ranks::broadcast(const std::string& text) {
  const std::vector<char> letters = broadcast<char>(text, gather(std::ssize(text)).front());
  return {letters.begin(), letters.end()};
}

void Ranks::direct(const Command& command, const std::function<void()>& part) {
  in_command_ = true;
  broadcast<Command>({&command, 1}, 1);
  part();
  in_command_ = false;
}

std::optional<Command> Ranks::await() {
  const Command command = broadcast<Command>({}, 1).front();
  if (command.kind != 0) return command;
  leave();
  return {};
}

std::string Ranks::connect(Backend& backend) {
  backend_ = &backend;
  const std::vector<int> on_cpu = gather(backend.is_host() ? 1 : 0);
  if (const auto odd = std::ranges::find(on_cpu, 1 - on_cpu.front()); odd != on_cpu.end()) {
    throw InputError(fmt::format(
        "rank 0 has {} working GPU and rank {} has {}; start one rank for each GPU, or give --device cpu",
        *odd == 1 ? "a" : "no", odd - on_cpu.begin(), *odd == 1 ? "none" : "one"));
  }
  if (backend.is_host()) return "MPI";
  const bool on_card = module_file(backend).stem() == "cuda";  // and not on the emulator
  const std::vector<int> has_nccl = gather(on_card && module_error("nccl").empty() ? 1 : 0);
  if (const auto lacking = std::ranges::find(has_nccl, 0); lacking != has_nccl.end())
    return fmt::format("MPI, through the host's memory, as rank {} has no NCCL", lacking - has_nccl.begin());
  if (!device_) device_ = load_collectives("nccl", host_.get());
  return "NCCL";
}

void Ranks::exchange_on_device(const std::vector<Parcel>& parcels) {
  if (device_ || backend_->is_host()) {
    backend_->wait(backend_->mark());
    return transfer(device_ ? *device_ : *host_, parcels);
  }
  std::vector<std::vector<std::byte>> leaving;
  std::vector<std::vector<std::byte>> arriving;
  std::vector<Parcel> on_host = parcels;
  for (Parcel& parcel : on_host) {
    const auto bytes_of = [&](std::span<const Index> counts) {
      return std::reduce(counts.begin(), counts.end()) * parcel.item_bytes;
    };
    std::vector<std::byte>& sent = leaving.emplace_back(bytes_of(parcel.to));
    backend_->download(sent.data(), parcel.sent, sent.size());
    parcel.sent = sent.data();
    parcel.received = arriving.emplace_back(bytes_of(parcel.from)).data();
  }
  transfer(*host_, on_host);
  for (std::size_t i = 0; i < parcels.size(); ++i)
    backend_->upload(parcels[i].received, arriving[i].data(), arriving[i].size());
}

}  // namespace carl
