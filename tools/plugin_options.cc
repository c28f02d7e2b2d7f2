// Each field of llvm::TargetOptions and llvm::MCTargetOptions is named in this file, which a test
// confirms. Those that CheckHostOptions does not refuse are these.
//
// Implemented:
//   by the compiler    DataSections FunctionSections DisableIntegratedAS MCNoExecStack
//                      StackUsageOutput EnableTLSDESC (on x86-64; elsewhere it advises on speed)
//   by the assembler,  MCOptions: AsSecureLogFile CompressDebugSections Crel IASSearchPaths
//   which gets them    ImplicitMapSyms MCFatalWarnings MCNoDeprecatedWarn MCNoWarn MCSaveTempLabels
//                      X86RelaxRelocations X86Sse2Avx
//
// Harmless, because they:
//   allow what we never do       AllowFPOpFusion NoInfsFPMath NoNaNsFPMath NoSignedZerosFPMath
//                                NoTrappingFPMath ThreadModel VecLib
//   forbid what we never do      EABIVersion HonorSignDependentRoundingFPMathOption
//   advise on speed or size      EmitAddrsig EnableIPRA EnableMachineFunctionSplitter
//                                EnableMachineOutliner EnableStaticDataPartitioning LoopAlignment
//                                MCRelaxAll StackSymbolOrdering SupportsDefaultOutlining
//   steer LLVM's own passes      EnableCFIFixup EnableFastISel EnableGlobalISel GlobalISelAbort
//                                MisExpect VerifyArgABICompliance
//   tune debug information       DebuggerTuning DwarfVersion EmitCallSiteInfo
//                                EnableDebugEntryValues MCUseDwarfDirectory
//                                SupportsDebugEntryValues ValueTrackingVariableLocations
//   only style assembly text     AsmVerbose BinutilsVersion InstPrinterOptions PreserveAsmComments
//                                ShowMCEncoding ShowMCInst
//   adjust what is refused       BBSectionsFuncListBuf Dwarf64 NoTrapAfterNoreturn
//                                UniqueBasicBlockSectionNames XRayFunctionIndex
//   concern other machines       Argv0 AssemblyLanguage CommandlineArgs
//   EmitCompactUnwindNonCanonical or formats                   EmitDwarfUnwind
//   EnableAIXExtendedAltivecABI IgnoreXCOFFVisibility
//                                MCIncrementalLinkerCompatible MCNoTypeCheck ObjectFilenameForDebug
//                                PPCGenScalarMASSEntries PPCUseFullRegisterNames
//                                SwiftAsyncFramePointer TLSSize XCOFFReadOnlyPointers
//                                XCOFFTracebackTable

#include "plugin_options.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace chaindag {
namespace {

bool HasUsualExceptions(const llvm::TargetMachine& host) {
  const llvm::ExceptionHandling model = host.Options.ExceptionModel;
  return model == llvm::ExceptionHandling::None ||
         model == host.getTargetTriple().getDefaultExceptionHandling();
}

}  // namespace

absl::Status CheckHostOptions(const llvm::TargetMachine& host, const llvm::Module& module,
                              const Backend& backend, bool emit_object) {
  const llvm::TargetOptions& options = host.Options;
  const llvm::MCTargetOptions& assembler = options.MCOptions;
  const llvm::Reloc::Model relocation = host.getRelocationModel();
  const bool has_debug_info = !module.debug_compile_units().empty();
  const bool has_named_sections =
      llvm::any_of(module.global_objects(), [](const auto& global) { return global.hasSection(); });
  const bool writes_intel = assembler.OutputAsmVariant.value_or(0) != 0 &&
                            (!emit_object || !module.getModuleInlineAsm().empty());
  const std::pair<bool, const char*> requests[] = {
      // The ABI
      {relocation != llvm::Reloc::Static && relocation != llvm::Reloc::PIC_,
       "a relocation model other than static and pic"},
      {host.getCodeModel() != module.getCodeModel().value_or(llvm::CodeModel::Small),
       "a code model other than small"},
      {host.getTargetTriple().isArmMClass() && (options.FloatABIType == llvm::FloatABI::Hard) !=
                                                   host.getTargetTriple().isHardFloatABI(),
       "a -mfloat-abi that the triple does not name"},
      {!llvm::is_contained({"", "aapcs", "aapcs-linux"}, assembler.ABIName) &&
           module.getModuleFlag("target-abi") == nullptr,
       "this -mabi"},
      {assembler.FDPIC, "FDPIC"},
      {options.GuaranteedTailCallOpt, "-tailcallopt"},
      {!HasUsualExceptions(host), "another model of exceptions than the target's"},
      {options.EmulatedTLS, "-femulated-tls"},
      // Code
      {options.TrapUnreachable, "-trap-unreachable"},
      {options.Hotpatch, "-fms-hotpatch"},
      {options.JMCInstrument, "-fjmc"},
      {writes_intel, "-masm=intel"},
      // Sections
      {!options.UseInitArray && backend.emission().HasInitArrays(), "-fno-use-init-array"},
      {options.NoZerosInBSS, "-fno-zero-initialized-in-bss"},
      {!options.UniqueSectionNames && (options.FunctionSections || options.DataSections),
       "-fno-unique-section-names"},
      {options.SeparateNamedSections && has_named_sections, "-fseparate-named-sections"},
      {options.BBSections != llvm::BasicBlockSection::None, "-fbasic-block-sections"},
      // Reports and tables
      {options.EmitStackSizeSection, "-fstack-size-section"},
      {options.BBAddrMap, "-fbasic-block-address-map"},
      {options.EmitCallGraphSection, "-fexperimental-call-graph-section"},
      {options.ForceDwarfFrameSection, "-fforce-dwarf-frame"},
      {assembler.EmitSFrameUnwind, "-Wa,--gsframe"},
      {!assembler.SplitDwarfFile.empty(), "-gsplit-dwarf"},
      {options.DebugStrictDwarf && has_debug_info, "-gstrict-dwarf"}};
  for (const auto& [is_made, name] : requests) {
    if (is_made) return absl::UnimplementedError(absl::StrCat("unsupported: ", name));
  }
  return absl::OkStatus();
}

}  // namespace chaindag
