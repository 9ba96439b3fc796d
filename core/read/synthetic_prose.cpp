#include "core/read/synthetic_prose.h"

#include <fmt/format.h>

#include <array>

namespace carl {
namespace {

struct Discipline {
  std::string_view name;
  std::array<std::string_view, 6> subjects;
  std::array<std::string_view, 5> tools, settings;
};

constexpr std::array<Discipline, kProseTopics> kDisciplines{{
    {"Databases",
     {"query plans", "join orders", "transaction conflicts", "index size", "cache misses", "replication lag"},
     {"learned cost models", "write-ahead logs", "sampled histograms", "bloom filters", "workload traces"},
     {"column stores", "distributed databases", "graph databases", "data warehouses", "key-value storage"}},
    {"Astronomy",
     {"galaxy redshift", "dust halos", "supernova luminosity", "planet orbits", "star formation",
      "quasar jets"},
     {"a radio telescope", "infrared spectra", "gravitational lensing", "sky surveys", "light curves"},
     {"distant clusters", "the early universe", "spiral arms", "dwarf galaxies", "the outer nebula"}},
    {"Genetics",
     {"gene expression", "protein folding", "mutation rates", "enzyme activity", "receptor binding",
      "chromosome repair"},
     {"single-cell sequencing", "genome editing", "mass spectrometry", "knockout screens",
      "fluorescent markers"},
     {"liver tissue", "stem cells", "yeast", "tumours", "fruit flies"}},
    {"Climate",
     {"glacier retreat", "monsoon rainfall", "ocean warming", "drought risk", "cloud cover", "carbon uptake"},
     {"ice cores", "satellite radar", "weather stations", "tree rings", "drifting buoys"},
     {"the Arctic", "tropical forests", "coastal cities", "high mountains", "dry grassland"}},
    {"Economics",
     {"price inflation", "wage growth", "credit demand", "tax evasion", "auction revenue", "trade tariffs"},
     {"household panels", "bank records", "natural experiments", "customs receipts", "equilibrium theory"},
     {"small firms", "emerging markets", "recessions", "the housing market", "rural regions"}},
    {"Robotics",
     {"grasp stability", "walking gait", "motion plans", "joint torque", "navigation errors", "sensor drift"},
     {"lidar scans", "tactile feedback", "predictive control", "stereo cameras", "soft actuators"},
     {"legged robots", "drone swarms", "cluttered warehouses", "surgical arms", "underwater vehicles"}},
    {"Linguistics",
     {"translation quality", "word order", "dialect change", "speech rhythm", "sentence structure",
      "dialogue turns"},
     {"a parallel corpus", "dependency parsers", "field recordings", "phoneme alignment", "eye tracking"},
     {"rare languages", "bilingual children", "spoken news", "medieval letters", "online chat"}},
    {"Physics",
     {"qubit coherence", "photon entanglement", "electron spin", "tunnelling currents", "phase transitions",
      "quantum noise"},
     {"laser pulses", "microwave cavities", "magnetic traps", "neutron scattering", "interferometers"},
     {"cold atoms", "superconductors", "optical lattices", "diamond defects", "thin films"}},
}};

// In these, {0} is the subject, {1} the tool, {2} the setting and {3} a second subject.
constexpr auto kHeadings = std::to_array<std::string_view>(
    {"Measuring {0} in {2} with {1}", "Predicting {0} from {1}", "On {0} and {3} in {2}",
     "What we learn about {0} from {1}", "A survey of {0} in {2}", "Explaining {0} in {2} through {3}"});
constexpr auto kOpenings = std::to_array<std::string_view>({"Little is known about {0} in {2}.",
                                                            "Earlier work on {0} has left out {2}.",
                                                            "Accounts of {0} in {2} disagree."});
constexpr auto kApproaches =
    std::to_array<std::string_view>({"We measure {0} with {1}.", "This study relies on {1}.",
                                     "We propose a new method that is based on {1}."});
constexpr auto kFindings = std::to_array<std::string_view>(
    {"The results link {0} to {3}.", "We find no effect on {3}.", "The approach also applies to {3}."});

}  // namespace

std::string_view field_of(int topic) {
  return kDisciplines.at(topic).name;
}

void write_prose(int topic, int school, Random& random, Paper& paper) {
  constexpr float kLoyalty = 0.8F;
  const auto any = [&](const auto& items) { return items[random.below(items.size())]; };
  const Discipline& field = kDisciplines.at(topic);
  const auto subjects = static_cast<std::uint32_t>(field.subjects.size());
  const std::uint32_t first = random.uniform() < kLoyalty ? school % subjects : random.below(subjects);
  const std::uint32_t second = (first + 1 + random.below(subjects - 1)) % subjects;
  const std::string_view tool = any(field.tools);
  const std::string_view setting = any(field.settings);
  const auto sentence = [&](const auto& patterns) {
    return fmt::format(fmt::runtime(any(patterns)), field.subjects[first], tool, setting,
                       field.subjects[second]);
  };
  paper.title = fmt::format("{} ({})", sentence(kHeadings), paper.id);
  paper.abstract = sentence(kOpenings);
  paper.abstract += ' ';
  paper.abstract += sentence(kApproaches);
  paper.abstract += ' ';
  paper.abstract += sentence(kFindings);
}

}  // namespace carl
