#include "selection_timer.h"

#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "chaindag/dag/status.h"
#include "ir_source.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/FastISel.h"
#include "llvm/CodeGen/FunctionLoweringInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/StackProtector.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetLoweringObjectFile.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO.h"
#include "rehearsal.h"

namespace chaindag::bench {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::nanoseconds;

class CallbackPass : public llvm::FunctionPass {
 public:
  explicit CallbackPass(std::function<void(llvm::Function&)> call)
      : FunctionPass(id_), call_(std::move(call)) {}

  void getAnalysisUsage(llvm::AnalysisUsage& usage) const override { usage.setPreservesAll(); }
  bool runOnFunction(llvm::Function& function) override {
    if (!function.isDeclarationForLinker()) call_(function);
    return false;
  }

 private:
  static inline char id_ = 0;
  std::function<void(llvm::Function&)> call_;
};

// LLVM adds its passes over IR and its selector in one call. The selector's share begins with the
// stack protector. This makes the earlier passes finish the whole module, and then runs `between`.
class SplitPassManager : public llvm::legacy::PassManager {
 public:
  explicit SplitPassManager(std::unique_ptr<llvm::Pass> between) : between_(std::move(between)) {}

  void add(llvm::Pass* pass) override {
    if (pass->getPassID() == &llvm::StackProtector::ID && between_ != nullptr) {
      PassManager::add(llvm::createBarrierNoopPass());
      PassManager::add(between_.release());
    }
    PassManager::add(pass);
  }
  bool is_split() const { return between_ == nullptr; }

 private:
  std::unique_ptr<llvm::Pass> between_;
};

// What LLVM has reported of the function in hand.
struct Reports : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo& report) override {
    if (report.getKind() == llvm::DK_ISelFallback) whole_function_fell_back = true;
    const auto* remark = llvm::dyn_cast<llvm::OptimizationRemarkMissed>(&report);
    if (remark != nullptr && remark->getRemarkName() == "FastISelFailure")
      blocks_that_fell_back.insert(remark->getCodeRegion());
    if (report.getSeverity() == llvm::DS_Error && first_error.empty()) {
      llvm::raw_string_ostream stream(first_error);
      llvm::DiagnosticPrinterRawOStream printer(stream);
      report.print(printer);
    }
    return true;
  }

  bool whole_function_fell_back = false;
  llvm::SmallPtrSet<const llvm::BasicBlock*, 16> blocks_that_fell_back;
  std::string first_error;
};

// Where there is none, LLVM uses SelectionDAG throughout and reports nothing.
bool HasFastIsel(llvm::MachineFunction& code, const llvm::TargetLibraryInfo& library) {
  llvm::FunctionLoweringInfo lowering;
  lowering.Fn = &code.getFunction();
  lowering.MF = &code;
  const std::unique_ptr<llvm::FastISel> selector(
      code.getSubtarget().getTargetLowering()->createFastISel(lowering, &library));
  return selector != nullptr;
}

// One run of LLVM's passes over one module.
class Selection {
 public:
  // `counters` and `rehearsal` may be null.
  Selection(llvm::TargetMachine& machine, LlvmSelector selector, Counters* counters,
            const Rehearsal* rehearsal)
      : machine_(machine),
        selector_(selector),
        counters_(counters),
        rehearsal_(rehearsal),
        known_functions_(machine.getTargetTriple()) {}

  absl::StatusOr<nanoseconds> Run(llvm::Module& module) {
    auto reports = std::make_unique<Reports>();
    reports_ = reports.get();
    module.getContext().setDiagnosticHandler(std::move(reports));
    module.setDataLayout(machine_.createDataLayout());
    SplitPassManager passes(
        std::make_unique<CallbackPass>([this](llvm::Function& function) { Start(function); }));
    CHAINDAG_RETURN_IF_ERROR(AddPasses(passes));
    passes.run(module);
    if (reports_->first_error.empty()) return time_;
    return absl::InvalidArgumentError(absl::StrCat("LLVM refuses it: ", reports_->first_error));
  }

 private:
  absl::Status AddPasses(SplitPassManager& passes) {
    passes.add(new llvm::TargetLibraryInfoWrapperPass(known_functions_));
    llvm::TargetPassConfig* config = machine_.createPassConfig(passes);
    config->setDisableVerify(true);
    passes.add(config);
    auto* code = new llvm::MachineModuleInfoWrapperPass(&machine_);
    passes.add(code);
    code_ = &code->getMMI();
    machine_.getObjFileLowering()->Initialize(code_->getContext(), machine_);
    if (config->addISelPasses())
      return absl::UnimplementedError("LLVM has no such selector for this machine");
    if (!passes.is_split()) return absl::InternalError("cannot tell where LLVM's selector begins");
    config->setInitialized();
    passes.add(new CallbackPass([this](llvm::Function& function) { Stop(function); }));
    passes.add(llvm::createFreeMachineFunctionPass());
    return absl::OkStatus();
  }

  void Start(const llvm::Function& function) {
    using namespace std::chrono_literals;
    reports_->whole_function_fell_back = false;
    reports_->blocks_that_fell_back.clear();
    if (rehearsal_ != nullptr) {
      rehearsal_->Begin(function.getName().str());
      // That is dozens of times what it needs when it does finish.
      if (selector_ == LlvmSelector::kGlobalIsel)
        rehearsal_->Limit(1s + 500us * function.getInstructionCount());
    }
    start_ = Clock::now();
  }

  void Stop(const llvm::Function& function) {
    time_ += Clock::now() - start_;
    if (rehearsal_ != nullptr) rehearsal_->Limit({});
    if (counters_ != nullptr) Count(function, *counters_);
  }

  void Count(const llvm::Function& function, Counters& counters) const {
    llvm::MachineFunction& code = *code_->getMachineFunction(function);
    counters["functions"] += 1;
    counters["blocks"] += static_cast<double>(function.size());
    counters["instructions"] += code.getInstructionCount();
    if (selector_ == LlvmSelector::kSelectionDag) return;
    const bool is_whole = selector_ == LlvmSelector::kGlobalIsel
                              ? reports_->whole_function_fell_back
                              : !HasFastIsel(code, llvm::TargetLibraryInfo(known_functions_));
    const size_t blocks = is_whole ? function.size() : reports_->blocks_that_fell_back.size();
    counters["fallback_functions"] += blocks != 0 ? 1 : 0;
    counters["fallback_blocks"] += static_cast<double>(blocks);
  }

  llvm::TargetMachine& machine_;
  const LlvmSelector selector_;
  Counters* const counters_;
  const Rehearsal* const rehearsal_;
  const llvm::TargetLibraryInfoImpl known_functions_;
  Reports* reports_ = nullptr;
  llvm::MachineModuleInfo* code_ = nullptr;
  Clock::time_point start_;
  nanoseconds time_ = {};
};

class SelectionTimer {
 public:
  SelectionTimer(Input input, int64_t size, LlvmChoice choice)
      : input_(std::move(input)), choice_(std::move(choice)), ir_(input_, size) {}

  absl::StatusOr<nanoseconds> Run(Counters* counters) {
    const absl::StatusOr<IrModule> ir = ir_.Read();
    if (!ir.ok()) return ir.status();
    llvm::Module& module = *ir->module;
    if (machine_ == nullptr) {
      CHAINDAG_RETURN_IF_ERROR(MakeMachine(module.getTargetTriple()));
      // An error that LLVM survives will come again below.
      CHAINDAG_RETURN_IF_ERROR(Rehearsal::Run([&](const Rehearsal& rehearsal) {
        Selection(*machine_, choice_.selector, nullptr, &rehearsal).Run(module).IgnoreError();
      }));
    }
    return Selection(*machine_, choice_.selector, counters, nullptr).Run(module);
  }

 private:
  absl::Status MakeMachine(const llvm::Triple& triple) {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeAllTargets();
    llvm::InitializeAllTargetMCs();
    std::string error;
    const llvm::Target* target = llvm::TargetRegistry::lookupTarget(triple, error);
    if (target == nullptr)
      return absl::NotFoundError(absl::StrCat("LLVM has no back end for '", triple.str(), "'"));
    const bool is_fast = choice_.selector == LlvmSelector::kFastIsel;
    machine_.reset(target->createTargetMachine(
        triple, choice_.cpu, choice_.features, llvm::TargetOptions(),
        choice_.position_independent ? llvm::Reloc::PIC_ : llvm::Reloc::Static, std::nullopt,
        is_fast ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Default));
    // Some machines choose GlobalISel by themselves.
    machine_->setGlobalISel(choice_.selector == LlvmSelector::kGlobalIsel);
    machine_->setGlobalISelAbort(llvm::GlobalISelAbortMode::DisableWithDiag);
    return absl::OkStatus();
  }

  const Input input_;
  const LlvmChoice choice_;
  IrSource ir_;
  // It outlasts the runs, as our back end does, so the tables of its CPUs are made only once.
  std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace

Timer MakeSelectionTimer(const Input& ir, int64_t size, const LlvmChoice& choice) {
  return [timer = std::make_shared<SelectionTimer>(ir, size, choice)](Counters* counters) {
    return timer->Run(counters);
  };
}

}  // namespace chaindag::bench
