#include "known_requests.h"

#include <array>
#include <initializer_list>

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace chaindag::importer {
namespace {

using enum Verdict;

struct Group {
  Verdict verdict;
  llvm::StringRef names;  // With spaces between them.
};
using List = llvm::StringMap<Verdict>;

List MakeList(std::initializer_list<Group> groups) {
  List list;
  for (const auto& [verdict, names] : groups) {
    for (const llvm::StringRef name : llvm::split(names, ' ')) list[name] = verdict;
  }
  return list;
}

List Attributes() {
  return MakeList({
      {kImplemented,
       "align byval elementtype memory minsize naked nocf_check nomerge nonlazybind noredzone "
       "nosync nounwind optnone optsize returns_twice signext sret ssp sspreq sspstrong strictfp "
       "uwtable willreturn zeroext"},
      // These are promises. Code that does not rely on one is right too.
      {kHarmless,
       "allocalign allockind allocptr allocsize byref captures dead_on_return dead_on_unwind "
       "dereferenceable dereferenceable_or_null immarg initializes mustprogress noalias nocallback "
       "nocreateundeforpoison noext nofpclass nofree nonnull norecurse noreturn noundef range "
       "readnone readonly returned speculatable vscale_range writable writeonly"},
      // These steer the optimiser, which has run, or advise on speed.
      {kHarmless,
       "alwaysinline builtin cold coro_elide_safe coro_only_destroy_when_complete hot inlinehint "
       "jumptable nobuiltin noinline optdebug optforfuzzing"},
      // These forbid what we never do: we assume nothing of null, and threads here do not converge.
      {kHarmless, "convergent nodivergencesource noduplicate null_pointer_is_valid"},
      // These steer instrumentation, which is already in the IR.
      {kHarmless,
       "disable_sanitizer_instrumentation noprofile nosanitize_bounds nosanitize_coverage "
       "sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory "
       "sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread "
       "sanitize_type skipprofile"},
      // On a parameter, alignstack is implemented.
      {kRefused,
       "alignstack fn_ret_thunk_extern hybrid_patchable inalloca inreg nest noimplicitfloat "
       "preallocated presplitcoroutine safestack sanitize_memtag shadowcallstack "
       "speculative_load_hardening swiftasync swifterror swiftself"},
  });
}

// Those that LLVM's code generator reads, for any of our machines.
List StringAttributes() {
  return MakeList({
      {kImplemented,
       "disable-tail-calls dontcall-error dontcall-warn frame-pointer no-jump-tables "
       "stack-protector-buffer-size target-cpu target-features trap-func-name warn-stack-size"},
      // Some values of these are refused where they are read.
      {kImplemented, "fentry-call instrument-function-entry-inlined probe-stack stack-probe-size"},
      // These allow less exact arithmetic. Ours stays exact.
      {kHarmless,
       "approx-func-fp-math denormal-fp-math denormal-fp-math-f32 less-precise-fpmad "
       "no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math no-trapping-math "
       "reciprocal-estimates unsafe-fp-math"},
      // These steer the optimiser, which has run, or advise on speed.
      {kHarmless,
       "min-legal-vector-width no-builtins no-inline-line-tables prefer-vector-width "
       "profile-sample-accurate tune-cpu use-sample-profile"},
      // These forbid what we never do.
      {kHarmless, "indirect-tls-seg-refs no-realign-stack no-stack-arg-probe nooutline"},
      // These only adjust something that is refused.
      {kHarmless,
       "patchable-function-entry-section sign-return-address-key xray-ignore-loops "
       "xray-log-args xray-skip-entry xray-skip-exit"},
      {kRefused,
       "allow_direct_access_in_hot_patch_function backchain branch-protection-pauth-lr "
       "branch-target-enforcement bss-section cmse_nonsecure_call cmse_nonsecure_entry "
       "data-section function-instrument guarded-control-stack implicit-section-name "
       "instrument-function-entry instrument-function-exit "
       "instrument-function-exit-inlined interrupt loader-replaceable "
       "marked_for_windows_hot_patching mnop-mcount mrecord-mcount no_callee_saved_registers "
       "no_caller_saved_registers packed-stack patchable-function patchable-function-entry "
       "patchable-function-prefix relro-section rodata-section save-fp "
       "sign-return-address split-stack stackrealign thunk use-soft-float "
       "xray-instruction-threshold zero-call-used-regs"},
  });
}

}  // namespace

Verdict VerdictOnAttribute(llvm::Attribute::AttrKind kind) {
  static const auto kVerdicts = [] {
    std::array<Verdict, llvm::Attribute::EndAttrKinds> verdicts = {};
    for (const auto& [name, verdict] : Attributes())
      verdicts[llvm::Attribute::getAttrKindFromName(name)] = verdict;
    return verdicts;
  }();
  return kVerdicts[kind];
}

Verdict VerdictOnStringAttribute(llvm::StringRef name) {
  static const List kList = StringAttributes();
  return kList.lookup(name);
}

Verdict VerdictOnAttachment(llvm::StringRef kind) {
  static const List kList = MakeList({
      {kImplemented, "associated dbg exclude func_sanitize"},
      // These inform the optimiser, which has run, or name a place for its messages.
      {kHarmless,
       "PGOFuncName PGOName annotation callback nosanitize prof srcloc thinlto_src_file "
       "thinlto_src_module type unsafe-stack-size vcall_visibility"},
      // It advises on which code and data are hot.
      {kHarmless, "section_prefix"},
      {kRefused, "absolute_symbol implicit.ref kcfi_type pcsections"},
  });
  return kList.lookup(kind);
}

Verdict VerdictOnNamedMetadata(llvm::StringRef name) {
  static const List kList = MakeList({
      {kImplemented, "llvm.commandline llvm.dbg.cu llvm.module.flags"},
      // These inform the optimiser or instrumentation, which have run.
      {kHarmless, "llvm.asan.globals llvm.debugify llvm.errno.tbaa llvm.gcov llvm.mir.debugify"},
      // It lists globals that have their sections already.
      {kHarmless, "llvm.embedded.objects"},
      // It names the front end, in a comment.
      {kHarmless, "llvm.ident"},
      {kRefused, "llvm.dependent-libraries llvm.linker.options llvm.pseudo_probe_desc llvm.stats"},
  });
  // An operand of llvm.read_register is judged where it is used.
  if (!name.starts_with("llvm.") || name.starts_with("llvm.named.register.")) return kHarmless;
  return kList.lookup(name);
}

Verdict VerdictOnModuleFlag(llvm::StringRef name) {
  static const List kList = [] {
    List list = MakeList({
        {kImplemented, "RtLibUseGOT cf-protection-branch cf-protection-return"},
        // A back end whose linker checks these has taken them already.
        {kHarmless, "min_enum_size wchar_size"},
        // These repeat what the triple, or each function or global, says for itself.
        {kHarmless,
         "SemanticInterposition direct-access-external-data frame-pointer probe-stack "
         "stack-probe-size target-abi uwtable"},
        // So does this. It also reaches back ends that only borrow the triple, as the tutorial's
        // does.
        {kHarmless, "riscv-isa"},
        // These allow what we never do.
        {kHarmless, "MaxTLSAlign SkipRaxSetup SmallDataLimit"},
        // These steer the optimiser, link-time optimisation or instrumentation.
        {kHarmless,
         "CSProfileSummary EnableSplitLTOUnit EnableValueProfiling LTOPostLink "
         "MemProfProfileFilename ProfileSummary StrictVTablePointers "
         "StrictVTablePointersRequirement ThinLTO UnifiedLTO alloc-token-extended "
         "alloc-token-fast-abi alloc-token-max alloc-token-mode cfi-normalize-integers "
         "debug-info-assignment-tracking nosanitize_address nosanitize_dataflow "
         "nosanitize_hwaddress nosanitize_memory nosanitize_thread openmp openmp-device"},
        {kRefused,
         "CodeView CodeViewGHash DWARF64 NumRegisterParameters branch-protection-pauth-lr "
         "branch-target-enforcement cfguard ehcontguard "
         "exception-model function_return_thunk_extern guarded-control-stack "
         "indirect_branch_cs_prefix kcfi kcfi-arity kcfi-hash kcfi-offset override-stack-alignment "
         "sign-return-address sign-return-address-all sign-return-address-with-bkey "
         "stack-protector-guard stack-protector-guard-offset stack-protector-guard-reg "
         "stack-protector-guard-symbol"},
    });
    for (const char* flag :
         {"Code Model", "Debug Info Version", "Dwarf Version", "PIC Level", "PIE Level"})
      list[flag] = kImplemented;
    // These steer link-time optimisation, or advise the linker on the order of functions.
    for (const char* flag : {"CFI Canonical Jump Tables", "CG Profile", "Cross-DSO CFI",
                             "Unique Source File Identifier", "Virtual Function Elim"})
      list[flag] = kHarmless;
    list["Large Data Threshold"] = kHarmless;  // It adjusts code models that are refused.
    return list;
  }();
  return kList.lookup(name);
}

Verdict VerdictOnSpecialGlobal(llvm::StringRef name) {
  static const List kList = MakeList({
      {kImplemented,
       "llvm.cmdline llvm.embedded.module llvm.embedded.object llvm.global_ctors llvm.global_dtors "
       "llvm.used"},
      // These inform the optimiser, which has run.
      {kHarmless, "llvm.compiler.used llvm.global.annotations"},
  });
  // LLVM numbers the second of one name.
  const auto [stem, suffix] = name.rsplit('.');
  return kList.lookup(llvm::all_of(suffix, llvm::isDigit) ? stem : name);
}

}  // namespace chaindag::importer
