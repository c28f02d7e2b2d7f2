// JITLink reads an object into a graph of blocks and symbols, and calls back as it goes:
//
//     Prepare     before it makes the GOT, and the stubs for calls that leave the module
//     Pages       gives each block its address
//     lookup      gives each undefined symbol its address
//     Describe    after it has applied the relocations
//
// Its interface is asynchronous, but every answer here is immediate, so all is done on return.

#include "link.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "chaindag/dag/status.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ExecutionEngine/JITLink/ELF_x86_64.h"
#include "llvm/ExecutionEngine/JITLink/JITLink.h"
#include "llvm/Support/MemoryBuffer.h"
#include "object_checks.h"
#include "relocations.h"

namespace chaindag::jit {
namespace {

namespace jitlink = llvm::jitlink;
using jitlink::Block;
using jitlink::LinkGraph;
using llvm::orc::ExecutorAddr;
using llvm::orc::MemProt;
LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

absl::string_view View(const llvm::orc::SymbolStringPtr& name) {
  return {(*name).data(), (*name).size()};
}

absl::Status LinkerError(llvm::Error error) {
  return absl::InvalidArgumentError(
      absl::StrCat("cannot link the object: ", llvm::toString(std::move(error))));
}

// As in a shared library, a hidden symbol is the module's own.
std::vector<jitlink::Symbol*> Exports(LinkGraph& graph) {
  const auto is_exported = [](const jitlink::Symbol* symbol) {
    return symbol->hasName() && symbol->getScope() == jitlink::Scope::Default;
  };
  std::vector<jitlink::Symbol*> exports;
  llvm::copy_if(graph.defined_symbols(), std::back_inserter(exports), is_exported);
  llvm::copy_if(graph.absolute_symbols(), std::back_inserter(exports), is_exported);
  return exports;
}

// JITLink would drop a block that has no symbol, such as an array of constructors.
void KeepAllBlocks(LinkGraph& graph) {
  for (Block* block : graph.blocks()) {
    if (block->getSize() != 0)
      graph.addAnonymousSymbol(*block, 0, 0, /*IsCallable=*/false, /*IsLive=*/true);
  }
}

// The blocks of the sections `array` and `array`.PRIORITY, in order of priority and then of their
// places in the file.
std::vector<const Block*> FindArray(LinkGraph& graph, llvm::StringRef array) {
  std::vector<std::tuple<uint32_t, const char*, const Block*>> found;
  for (jitlink::Section& section : graph.sections()) {
    llvm::StringRef suffix = section.getName();
    if (!suffix.consume_front(array) || !(suffix.empty() || suffix.consume_front("."))) continue;
    uint32_t priority = 0;
    if (!llvm::to_integer(suffix, priority, /*Base=*/10)) priority = UINT32_MAX;
    for (const Block* block : section.blocks()) {
      if (block->isZeroFill() || block->getSize() == 0) continue;
      found.emplace_back(priority, block->getContent().data(), block);
    }
  }
  std::ranges::sort(found);
  std::vector<const Block*> blocks;
  blocks.reserve(found.size());
  for (const auto& [priority, place, block] : found) blocks.push_back(block);
  return blocks;
}

std::vector<LoadedModule::Function> ReadArray(const std::vector<const Block*>& blocks) {
  std::vector<LoadedModule::Function> functions;
  for (const Block* block : blocks) {
    constexpr size_t kSize = sizeof(LoadedModule::Function);
    for (size_t offset = 0; offset + kSize <= block->getSize(); offset += kSize)
      std::memcpy(&functions.emplace_back(), &block->getContent()[offset], kSize);
  }
  return functions;
}

// Gives the module the byte that a shared library gets from the C runtime, if it refers to that.
const jitlink::Symbol* DefineHandle(LinkGraph& graph) {
  jitlink::Symbol* handle = graph.findExternalSymbolByName(graph.intern("__dso_handle"));
  if (handle == nullptr) return nullptr;
  jitlink::Section& section = graph.createSection("$__HANDLE", MemProt::Read | MemProt::Write);
  graph.makeDefined(*handle, graph.createZeroFillBlock(section, 1, ExecutorAddr(), 1, 0), 0, 1,
                    jitlink::Linkage::Strong, jitlink::Scope::Local, /*IsLive=*/true);
  return handle;
}

class Context final : public jitlink::JITLinkContext {
 public:
  // It fills `module`, or else `status`.
  Context(const SymbolTable& known, LoadedModule& module, absl::Status& status)
      : JITLinkContext(nullptr), known_(known), module_(module), status_(status) {}

  jitlink::JITLinkMemoryManager& getMemoryManager() override { return module_.pages; }

  llvm::Error modifyPassConfig(LinkGraph& /*graph*/, jitlink::PassConfiguration& passes) override {
    passes.PrePrunePasses.emplace_back([this](LinkGraph& graph) { return Keep(Prepare(graph)); });
    passes.PreFixupPasses.emplace_back(
        [this](LinkGraph& graph) { return Keep(CheckReach(graph)); });
    passes.PostFixupPasses.emplace_back([this](LinkGraph& graph) {
      Describe(graph);
      return llvm::Error::success();
    });
    return llvm::Error::success();
  }

  void lookup(const LookupMap& wanted,
              std::unique_ptr<jitlink::JITLinkAsyncLookupContinuation> next) override {
    jitlink::AsyncLookupResult found;
    std::vector<std::string> missing;
    for (const auto& [name, need] : wanted) {
      if (const ExecutorAddr address = Resolve(std::string(View(name)))) {
        found[name] = {address, llvm::JITSymbolFlags::Exported};
      } else if (need == jitlink::SymbolLookupFlags::RequiredSymbol) {
        missing.push_back(absl::StrCat("@", View(name)));
      }
    }
    if (missing.empty()) return next->run(std::move(found));
    std::ranges::sort(missing);
    next->run(Keep(absl::NotFoundError(
        absl::StrCat(absl::StrJoin(missing, ", "), missing.size() == 1 ? " is" : " are",
                     " not defined by an earlier module, by Define or by the process"))));
  }

  llvm::Error notifyResolved(LinkGraph& /*graph*/) override { return llvm::Error::success(); }
  void notifyFinalized(Pages::FinalizedAlloc allocation) override { allocation.release(); }
  void notifyFailed(llvm::Error error) override { status_.Update(LinkerError(std::move(error))); }

 private:
  // An error of ours stops the linker, and reaches the caller as it is.
  llvm::Error Keep(const absl::Status& status) {
    status_.Update(status);
    return status.ok() ? llvm::Error::success() : llvm::createStringError("stopped");
  }

  absl::Status Prepare(LinkGraph& graph) {
    for (jitlink::Symbol* symbol : Exports(graph)) {
      const absl::string_view name = View(symbol->getName());
      if (!known_.contains(name)) continue;
      if (symbol->getLinkage() != jitlink::Linkage::Weak)
        return absl::AlreadyExistsError(absl::StrCat("@", name, " is defined already"));
      graph.makeExternal(*symbol);
    }
    KeepAllBlocks(graph);
    constructors_ = FindArray(graph, ".init_array");
    destructors_ = FindArray(graph, ".fini_array");
    handle_ = DefineHandle(graph);
    KeepGotAccesses(graph);
    return absl::OkStatus();
  }

  ExecutorAddr Resolve(const std::string& name) {
    const auto found = known_.find(name);
    if (found == known_.end()) return ExecutorAddr::fromPtr(dlsym(RTLD_DEFAULT, name.c_str()));
    module_.imports.push_back(name);
    return found->second.address;
  }

  void Describe(LinkGraph& graph) {
    for (const jitlink::Symbol* symbol : Exports(graph)) {
      const bool is_code = symbol->isDefined() &&
                           (symbol->getSection().getMemProt() & MemProt::Exec) != MemProt::None;
      module_.exports.emplace_back(View(symbol->getName()),
                                   Definition{symbol->getAddress(), is_code});
    }
    module_.constructors = ReadArray(constructors_);
    module_.destructors = ReadArray(destructors_);
    if (handle_ != nullptr) module_.handle = handle_->getAddress().toPtr<void*>();
    if (const jitlink::Section* tables = graph.findSectionByName(".eh_frame"))
      module_.unwind_tables = jitlink::SectionRange(*tables).getRange();
  }

  const SymbolTable& known_;
  LoadedModule& module_;
  absl::Status& status_;
  std::vector<const Block*> constructors_;
  std::vector<const Block*> destructors_;
  const jitlink::Symbol* handle_ = nullptr;
};

}  // namespace

absl::StatusOr<std::unique_ptr<LoadedModule>> Link(absl::string_view object,
                                                   const SymbolTable& known) {
  const auto aligned =
      llvm::MemoryBuffer::getMemBufferCopy({object.data(), object.size()}, "module");
  CHAINDAG_RETURN_IF_ERROR(CheckObject(aligned->getBuffer()));
  const auto names = std::make_shared<llvm::orc::SymbolStringPool>();
  auto graph = jitlink::createLinkGraphFromELFObject_x86_64(*aligned, names);
  if (!graph) return LinkerError(graph.takeError());
  auto module = std::make_unique<LoadedModule>();
  absl::Status status;
  jitlink::link_ELF_x86_64(std::move(*graph), std::make_unique<Context>(known, *module, status));
  CHAINDAG_RETURN_IF_ERROR(status);
  return module;
}

}  // namespace chaindag::jit
