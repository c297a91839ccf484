#include <algorithm>
#include <array>

#include "generate/shapes/shapes.hpp"

namespace echelon {
namespace {

constexpr auto kSiphtParameters = std::to_array<SpecParameter>({
    {"tasks", "1000", "tasks in all"},
    {"patsers", "18",
     "Patser tasks in one search, which has 12 other tasks; left-over tasks become Patser tasks"},
    kCcr,
    kHeterogeneity,
});

// The figures are those of Pegasus's WorkflowGenerator (Bharathi et al., 2008), with sizes rounded.
constexpr Program kPatser{"Patser", 1.27, 0.11};
constexpr Bytes kPatserOutput{92e3};

enum class Step : std::uint8_t {
  kConcatenate,
  kTransterm,
  kFindterm,
  kRnaMotif,
  kBlast,
  kSrna,
  kParse,
  kSynteny,
  kCandidate,
  kQrna,
  kParalogues,
  kAnnotate
};

constexpr auto kSiphtSteps = std::to_array<Program>({{"Patser_concate", 0.08, 0.01},
                                                     {"Transterm", 55.78, 2356.11},
                                                     {"Findterm", 1349.47, 635'206},
                                                     {"RNAMotif", 36.42, 78.15},
                                                     {"Blast", 2350.58, 1'033'835},
                                                     {"SRNA", 361.33, 117'451},
                                                     {"FFN_Parse", 1.64, 0.06},
                                                     {"Blast_synteny", 33, 0},
                                                     {"Blast_candidate", 5.18, 0.99},
                                                     {"Blast_QRNA", 1412.09, 9702.26},
                                                     {"Blast_paralogues", 4.99, 1.32},
                                                     {"SRNA_annotate", 1.68, 0.92}});

struct StepLink {
  Step parent;
  Step child;
  double bytes;
};

constexpr auto kSiphtLinks = std::to_array<StepLink>({{Step::kTransterm, Step::kSrna, 440e3},
                                                      {Step::kFindterm, Step::kSrna, 35e6},
                                                      {Step::kRnaMotif, Step::kSrna, 1.1e6},
                                                      {Step::kBlast, Step::kSrna, 5.3e6},
                                                      {Step::kSrna, Step::kParse, 84e3},
                                                      {Step::kSrna, Step::kSynteny, 84e3},
                                                      {Step::kSrna, Step::kCandidate, 84e3},
                                                      {Step::kSrna, Step::kQrna, 84e3},
                                                      {Step::kSrna, Step::kParalogues, 84e3},
                                                      {Step::kSrna, Step::kAnnotate, 420e3},
                                                      {Step::kParse, Step::kSynteny, 800e3},
                                                      {Step::kSynteny, Step::kAnnotate, 1.1e6},
                                                      {Step::kCandidate, Step::kAnnotate, 11e3},
                                                      {Step::kQrna, Step::kAnnotate, 180e3},
                                                      {Step::kParalogues, Step::kAnnotate, 690e3}});

Workflow make_sipht(const Spec& spec, std::uint64_t seed) {
  const std::size_t tasks = spec["tasks"].count(kSiphtSteps.size() + 1, kMaxTasks);
  const std::size_t searches =
      std::max<std::size_t>(1, tasks / (kSiphtSteps.size() + spec["patsers"].count(1, kMaxTasks)));
  const std::size_t all_patsers = tasks - (searches * kSiphtSteps.size());

  ShapeBuilder builder(seed);
  for (std::size_t search = 1, added = 0; search <= searches; ++search) {
    std::vector<TaskId> patsers;
    while (added < all_patsers * search / searches) {
      patsers.push_back(builder.add_task(kPatser, ++added));
    }
    IdVector<Step, TaskId> task_of;
    for (const Program& program : kSiphtSteps) {
      task_of.add(builder.add_task(program, search));
    }
    for (const TaskId patser : patsers) {
      builder.add_edge(patser, task_of[Step::kConcatenate], kPatserOutput);
    }
    builder.add_edge(task_of[Step::kConcatenate], task_of[Step::kAnnotate],
                     kPatserOutput * static_cast<double>(patsers.size()));
    for (const auto& [parent, child, bytes] : kSiphtLinks) {
      builder.add_edge(task_of[parent], task_of[child], Bytes(bytes));
    }
  }
  return std::move(builder).build();
}

}  // namespace

Shape sipht_shape() {
  return {{"sipht", "SIPHT: independent searches for small RNAs, with a few long BLAST tasks each",
           kSiphtParameters},
          nullptr,
          make_sipht};
}

}  // namespace echelon
