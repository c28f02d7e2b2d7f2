// The engine alone. The files here stand in for drivers that cannot be compiled for AVR as
// they are, and are only measured.

#include <duktape/duktape.c>
