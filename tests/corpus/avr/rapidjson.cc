// The driver, less what needs a 32-bit int: large chunks, and the schemas' regular expressions.

#define RAPIDJSON_ALLOCATOR_DEFAULT_CHUNK_CAPACITY 1024
#define RAPIDJSON_SCHEMA_USE_INTERNALREGEX 0
#define RAPIDJSON_SCHEMA_USE_STDREGEX 0

#include "../rapidjson.cc"
