// Walks LLVM's own lists, so that what a new release adds shows up as a gap in ours.

#include "known_requests.h"

#include "gtest/gtest.h"

namespace chaindag::importer {
namespace {

using llvm::Attribute;

TEST(KnownRequestsTest, EveryAttributeHasAVerdict) {
  for (int number = Attribute::None + 1; number < Attribute::EndAttrKinds; ++number) {
    const auto kind = static_cast<Attribute::AttrKind>(number);
    EXPECT_NE(VerdictOnAttribute(kind), Verdict::kUnknown)
        << Attribute::getNameFromAttrKind(kind).str();
  }
}

TEST(KnownRequestsTest, EveryStringAttributeThatLlvmDeclaresHasAVerdict) {
  const char* const names[] = {
#define GET_ATTR_NAMES
#define ATTRIBUTE_ALL(name, spelling)
#define ATTRIBUTE_STRBOOL(name, spelling) #spelling,
#define ATTRIBUTE_COMPLEXSTR(name, spelling) #spelling,
#include "llvm/IR/Attributes.inc"
  };
  for (const char* name : names)
    EXPECT_NE(VerdictOnStringAttribute(name), Verdict::kUnknown) << name;
}

TEST(KnownRequestsTest, WhatIsOnNoListIsNotAccepted) {
  EXPECT_FALSE(IsAccepted(VerdictOnAttachment("novel")));
  EXPECT_FALSE(IsAccepted(VerdictOnModuleFlag("novel")));
  EXPECT_FALSE(IsAccepted(VerdictOnNamedMetadata("llvm.novel")));
  EXPECT_FALSE(IsAccepted(VerdictOnSpecialGlobal("llvm.novel")));
  EXPECT_FALSE(IsAccepted(VerdictOnSpecialGlobal("llvm.used.too")));
}

TEST(KnownRequestsTest, ASecondEmbeddedObjectIsLikeTheFirst) {
  EXPECT_EQ(VerdictOnSpecialGlobal("llvm.embedded.object.1"), Verdict::kImplemented);
}

}  // namespace
}  // namespace chaindag::importer
