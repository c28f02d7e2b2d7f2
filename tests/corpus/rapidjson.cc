// Writes a JSON document, parses it, validates it against a schema, edits it and transcodes it.

#include <rapidjson/document.h>
#include <rapidjson/pointer.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/schema.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include "driver.h"

// On a board there is no C++ run-time library.
#ifndef __linux__
void* operator new(size_t size) { return malloc(size); }
void operator delete(void* memory) noexcept { free(memory); }
void operator delete(void* memory, size_t) noexcept { free(memory); }
extern "C" void __cxa_pure_virtual() { abort(); }
#endif

namespace {

using rapidjson::Document;
using rapidjson::StringBuffer;

constexpr int kOrders = 200;

constexpr char kSchema[] = R"({
  "type": "array",
  "minItems": 1,
  "items": {
    "type": "object",
    "required": ["id", "customer", "price"],
    "additionalProperties": false,
    "properties": {
      "id": {"type": "integer", "minimum": 0},
      "customer": {"type": "string", "maxLength": 40, "pattern": "^[A-Z].*[a-z]$"},
      "price": {"type": "number", "minimum": 0, "maximum": 20000},
      "paid": {"oneOf": [{"type": "boolean"}, {"type": "null"}]},
      "parts": {"type": "array", "uniqueItems": true, "items": {"type": "integer"}}
    }
  }
})";

void WriteOrders(StringBuffer& text, uint32_t* random) {
  static const char* const kCustomers[] = {"North mill", "Caf\u00e9 \"Z\u00fcrich\" east",
                                           "Dock\t7\\b", "Tea \U0001F375 house"};
  rapidjson::PrettyWriter<StringBuffer> writer(text);
  writer.StartArray();
  for (int order = 0; order < kOrders; ++order) {
    writer.StartObject();
    writer.Key("id");
    writer.Uint64(uint64_t{NextRandom(random)} << (order % 32));
    writer.Key("customer");
    writer.String(kCustomers[NextRandom(random) % 4]);
    writer.Key("price");
    writer.Double(NextRandom(random) / 997.0);
    writer.Key("paid");
    order % 7 == 0 ? writer.Null() : writer.Bool(order % 3 == 0);
    writer.Key("parts");
    writer.StartArray();
    for (int part = 0; part < order % 9; ++part) writer.Int(part * 1009 - order);
    writer.EndArray();
    writer.EndObject();
  }
  writer.EndArray();
}

uint32_t MixDocument(uint32_t checksum, const Document& document) {
  StringBuffer text;
  rapidjson::Writer<StringBuffer> writer(text);
  document.Accept(writer);
  return MixBytes(checksum, text.GetString(), text.GetSize());
}

void Edit(Document& orders) {
  for (int order = 0; order < kOrders; order += 3) {
    char path[32];
    snprintf(path, sizeof path, "/%d/delivery/days/-", order);
    rapidjson::Pointer(path).Set(orders, order % 5);
    orders[order].RemoveMember("paid");
  }
  orders.Erase(orders.Begin() + 10, orders.Begin() + 20);
}

uint32_t Transcode(uint32_t checksum, const char* json) {
  using Wide = rapidjson::UTF16<char16_t>;
  rapidjson::GenericStringBuffer<Wide> text;
  rapidjson::Writer<decltype(text), rapidjson::UTF8<>, Wide> writer(text);
  rapidjson::StringStream input(json);
  rapidjson::Reader reader;
  reader.Parse<rapidjson::kParseIterativeFlag | rapidjson::kParseValidateEncodingFlag>(input,
                                                                                       writer);
  Require(!reader.HasParseError(), "transcoding");
  return MixBytes(checksum, text.GetString(), text.GetSize());
}

}  // namespace

int main(int argc, char** argv) {
  Document schema_source;
  Require(!schema_source.Parse(kSchema).HasParseError(), "parsing the schema");
  const rapidjson::SchemaDocument schema(schema_source);

  uint32_t random = 1, parsed = 0, edited = 0, transcoded = 0;
  for (int round = Scale(argc, argv); round > 0; --round) {
    StringBuffer text;
    WriteOrders(text, &random);
    Document orders;
    orders.Parse<rapidjson::kParseFullPrecisionFlag>(text.GetString());
    Require(!orders.HasParseError(), "parsing");
    parsed = MixDocument(parsed, orders);

    rapidjson::SchemaValidator validator(schema);
    Require(orders.Accept(validator), "validating");
    Edit(orders);
    validator.Reset();
    Require(!orders.Accept(validator), "rejecting the edited orders");
    edited = MixDocument(edited, orders);
    transcoded = Transcode(transcoded, text.GetString());
  }
  Report("parsed", parsed);
  Report("edited", edited);
  Report("transcoded", transcoded);
  return 0;
}
