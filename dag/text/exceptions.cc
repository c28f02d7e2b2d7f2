#include "exceptions.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace chaindag::text {
namespace {

std::string TypeText(SymbolId type, SymbolSpeller& symbols) {
  return type ? symbols(type) : "null";
}

std::string TypesText(const std::vector<SymbolId>& types, SymbolSpeller& symbols) {
  const auto append = [&](std::string* out, SymbolId type) { *out += TypeText(type, symbols); };
  return absl::StrCat("[", absl::StrJoin(types, ", ", append), "]");
}

SymbolId ReadType(Scanner& in, Declarations& declarations) {
  return in.AcceptWord("null") ? SymbolId() : declarations.ReadSymbol();
}

std::vector<SymbolId> ReadTypes(Scanner& in, Declarations& declarations) {
  std::vector<SymbolId> types;
  in.Expect("[");
  if (in.Accept("]")) return types;
  do {
    types.push_back(ReadType(in, declarations));
  } while (in.Accept(","));
  in.Expect("]");
  return types;
}

}  // namespace

std::string PersonalityLine(const ExceptionInfo& info, SymbolSpeller& symbols) {
  if (!info.personality) return "";
  const std::string head = absl::StrCat("personality ", symbols(info.personality));
  return absl::StrCat(head, " ", TypesText(info.types(), symbols), "\n");
}

std::string ClausesText(const Clauses& clauses, SymbolSpeller& symbols) {
  const auto append = [&](std::string* out, const Clause& clause) {
    *out += clause.kind == Clause::Kind::kCatch    ? "catch " + TypeText(clause.types[0], symbols)
            : clause.kind == Clause::Kind::kFilter ? "filter " + TypesText(clause.types, symbols)
                                                   : "cleanup";
  };
  return absl::StrCat("[", absl::StrJoin(clauses, ", ", append), "]");
}

bool ReadPersonalityLine(Scanner& in, Declarations& declarations, ExceptionInfo& info) {
  const Scanner::Place place = in.Here();
  if (!in.AcceptWord("personality") || in.Peek() != '@') {
    in.GoTo(place);
    return false;
  }
  if (info.personality) in.Fail(place, "the function has a personality already");
  info.personality = declarations.ReadSymbol(Symbol::Kind::kFunction);
  if (in.AtLineEnd()) return true;
  for (const SymbolId type : ReadTypes(in, declarations)) {
    if (const size_t next = info.types().size() + 1; info.AddType(type) != next)
      in.Fail(place, "one of these types has a number already");
  }
  return true;
}

Clauses ReadClauses(Scanner& in, Declarations& declarations) {
  Clauses clauses;
  in.Expect("[");
  do {
    if (in.AcceptWord("catch")) {
      clauses.push_back(Clause::Catch(ReadType(in, declarations)));
    } else if (in.AcceptWord("filter")) {
      clauses.push_back(Clause::Filter(ReadTypes(in, declarations)));
    } else if (in.AcceptWord("cleanup")) {
      clauses.push_back(Clause::Cleanup());
    } else {
      in.Expected("catch, filter or cleanup");
    }
  } while (in.Accept(","));
  in.Expect("]");
  return clauses;
}

}  // namespace chaindag::text
