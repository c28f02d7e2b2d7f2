// What the functions of one object file share: its symbols and its constant pool.

#ifndef CHAINDAG_DAG_MODULE_H_
#define CHAINDAG_DAG_MODULE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "chaindag/dag/debug_info.h"
#include "chaindag/dag/ids.h"

namespace chaindag {

struct Symbol {
  enum class Kind : uint8_t { kData, kFunction, kLabel };
  enum class Linkage : uint8_t {
    kExternal,
    kInternal,
    kPrivate,  // Internal, and absent from the object's symbol table.
    kWeak,     // As a declaration, its address may be null.
    kCommon,
  };
  enum class Visibility : uint8_t { kDefault, kHidden, kProtected };
  // The most general access that a thread-local variable needs.
  enum class Tls : uint8_t { kNone, kDynamic, kInitialExec, kLocalExec };

  std::string name;  // Empty for a private symbol that needs none.
  Kind kind = Kind::kData;
  Linkage linkage = Linkage::kExternal;
  Visibility visibility = Visibility::kDefault;
  Tls tls = Tls::kNone;
  bool dso_local = false;    // It resolves within the executable or library being linked.
  bool is_constant = false;  // Nothing writes it.
  bool is_alias = false;     // It may name memory that another symbol names too.
  bool address_is_insignificant = false;  // The linker may merge it with equal data.
  bool retained = false;                  // The linker keeps it even if nothing refers to it.
  uint32_t align = 1;
  uint64_t size = 0;  // 0 if unknown.
  std::string section;
  std::string comdat;  // The group, of which the linker keeps one copy.
  uint8_t address_space = 0;
  bool keeps_duplicates = false;  // The linker keeps each object's copy of the group after all.
  // It is defined as an alias of a resolver, which the loader calls for the function's address.
  bool is_ifunc = false;

  bool is_internal() const { return linkage == Linkage::kInternal || linkage == Linkage::kPrivate; }
  bool binds_locally() const { return dso_local || is_internal(); }
};

// The first value of a global variable. What it does not cover, up to the symbol's size, is zero.
struct Initializer {
  // `size` bytes at `offset` that hold plus - minus + addend, in the target's byte order.
  struct Relocation {
    uint64_t offset = 0;
    uint32_t size = 0;
    SymbolId plus;
    SymbolId minus;  // Optional.
    int64_t addend = 0;
    // `plus` is a function that is only called this way, so its entry in the PLT will do.
    bool may_use_plt = false;
  };
  // A stretch of literal bytes. Long runs of zeros need not be stored.
  struct Chunk {
    uint64_t offset = 0;
    std::string bytes;
  };

  // Each list is in order of offset, and no two entries of either overlap.
  std::vector<Chunk> chunks;
  std::vector<Relocation> relocations;
};

class Module {
 public:
  struct PoolEntry {
    SymbolId symbol;
    std::string bytes;
  };

  // References to symbols last until the next one is added.
  SymbolId Add(Symbol symbol);
  // A new assembler-local label, for a block or a table.
  SymbolId AddLabel();
  // The function of this name, declared now if the module has none.
  SymbolId LibraryFunction(absl::string_view name);
  // The read-only copy of these bytes, aligned to their size, which is a power of two.
  SymbolId PoolConstant(absl::string_view bytes);

  // The symbol of this name, or none. It does not find private ones.
  SymbolId Find(absl::string_view name) const;
  bool Contains(SymbolId id) const { return id.index() < symbols_.size(); }
  const Symbol& operator[](SymbolId id) const { return symbols_[id]; }
  IdRange<SymbolId> symbols() const { return symbols_.ids(); }
  const std::vector<PoolEntry>& pool() const { return pool_; }
  // The name, or a number if it has none. For dumps and messages.
  std::string DisplayName(SymbolId id) const;

  DebugInfo debug_info;

 private:
  IdVector<SymbolId, Symbol> symbols_;
  absl::flat_hash_map<std::string, SymbolId> by_name_;
  std::vector<PoolEntry> pool_;
  absl::flat_hash_map<std::string, SymbolId> by_bytes_;
};

}  // namespace chaindag

#endif  // CHAINDAG_DAG_MODULE_H_
